import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ANSIBLE_PYTHON } from '../support/ansible.ts';
import { lacks } from '../support/programs.ts';
import { sideBySide } from '../support/side-by-side.ts';

const SITE = join(import.meta.dirname, 'site/site.yml');

/** Each target has keys, a machine id and a salt for `admin` of its own. */
const OWN = String.raw`ssh_host_|snakeoil|/etc/ssl/certs/[0-9a-f]*\.0|machine-id|shadow-?$|/home/(deploy|admin)|ld\.so\.cache|\.pyc$`;

const STATE = String.raw`cd /; export LC_ALL=C
find /etc /home /srv/shop /var/spool/cron -printf '%u %g %m %y %l %p\n' | grep -vE '${OWN}' | sort
find /etc /home /srv/shop -type f | grep -vE '${OWN}' | sort | xargs sha1sum
grep -v ^admin: /etc/shadow | cut -d: -f1,2,4-
crontab -l -u postgres
dpkg-query -W; apt-mark showauto
systemctl list-unit-files --type service --no-legend
systemctl list-units --type service --state running --no-legend --plain | grep -v user@ | cut -d' ' -f1
runuser -u postgres -- psql -At -c '\l' -c 'show max_connections'`;

/** The banners, each host's status under them, and the recap. */
function outline(output: string): string[] {
  return [
    ...output.matchAll(/^(?:(?:TASK|RUNNING HANDLER) \[.*\]|(?:ok|changed|skipping): \[target\]|target +: .*)/gm),
  ].map(([line]) => line.trim());
}

describe.skipIf(lacks('Ansible', ANSIBLE_PYTHON))(
  'a site with nginx, PostgreSQL, users and hardening',
  { timeout: 900_000 },
  () => {
    const onBoth = sideBySide();

    test('converges task for task as under Ansible', async () => {
      const { ansible, playhead } = await onBoth(({ play }) => play(SITE));
      expect(outline(playhead)).toEqual(outline(ansible));
      expect(playhead).toMatch(/ changed=[1-9]\d .* failed=0 /);
    });

    test('leaves the same files, users, packages and services', async () => {
      const { ansible, playhead } = await onBoth(({ ssh }) => ssh(`sudo sh -e <<'END'\n${STATE}\nEND`));
      expect(playhead.split('\n')).toEqual(ansible.split('\n'));
      expect(playhead).toMatch(/^nginx\.service$/m);
    });

    test.each([[[]], [['--check', '--diff']]])('changes nothing when it runs again %j', async (flags) => {
      const { ansible, playhead } = await onBoth(({ play }) => play(SITE, ...flags));
      expect(outline(playhead)).toEqual(outline(ansible));
      expect(playhead).toMatch(/ changed=0 .* failed=0 /);
    });
  },
);
