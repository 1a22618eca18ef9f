import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ANSIBLE_PYTHON } from '../support/ansible.ts';
import { lacks } from '../support/programs.ts';
import { sideBySide } from '../support/side-by-side.ts';
import { compareSteps } from './compare-steps.ts';

/** Each file of steps/ runs on what the ones before have left. */
const FILES = ['accounts', 'services', 'corners', 'apt', 'signing', 'pip', 'dnf', 'settings', 'edges', 'jobs'];

const SHARED_EDITS = `
- hosts: target
  gather_facts: false
  tasks: [{ add_host: { name: 'twin{{ item }}', groups: twins }, loop: [1, 2, 3, 4, 5, 6] }]
- hosts: twins
  gather_facts: false
  become: true
  tasks:
    - delegate_to: target
      block:
        - cron: { name: '{{ inventory_hostname }}', job: '{{ inventory_hostname }}', user: daemon }
        - sysctl: { name: 'shared.{{ inventory_hostname }}', value: 1, sysctl_file: /etc/sysctl.d/shared.conf, reload: false }
        - apt_repository: { repo: 'deb file:/srv/none {{ inventory_hostname }} main', filename: shared, update_cache: false }
`;

const DELEGATED_PACKAGE = `
- hosts: target
  gather_facts: false
  tasks: [{ add_host: { name: other, ansible_package_use: none_such } }]
- hosts: other
  gather_facts: false
  become: true
  tasks:
    - { package: { name: cron }, delegate_to: target }
    - { set_fact: { pkg_mgr: unknown, cacheable: true }, delegate_to: target, delegate_facts: true }
    - { package: { name: cron }, delegate_to: target, register: told, failed_when: told is not failed }
    - { package: { name: cron }, delegate_to: target, vars: { ansible_package_use: apt } }
`;

const OPENRC = `
- hosts: target
  gather_facts: false
  become: true
  tasks:
    - apt: { name: openrc, install_recommends: false }
    - copy:
        dest: /etc/init.d/{{ item.key }}
        mode: '0755'
        content: |
          #!/sbin/openrc-run
          depend() { {{ item.value }}; }
          start() { echo start $RC_SVCNAME >>/run/turns; }
          stop() { echo stop $RC_SVCNAME >>/run/turns; }
      with_dict: { base: ':', top: need base }
    - shell: mkdir -p /run/openrc; touch /run/openrc/softlevel; mv /run/systemd/system /run/systemd/hidden; rc-update -u
    - service: { name: top, state: started, use: service }
    - service: { name: base, state: restarted, use: service }
    - shell: mv /run/systemd/hidden /run/systemd/system
`;

describe.skipIf(lacks('Ansible', ANSIBLE_PYTHON))('the modules that change a system', () => {
  const onBoth = sideBySide('dnf rpm createrepo-c python3-pip python3-venv python3-debian openrc');

  test.each(FILES)('answer the steps of %s as Ansible does', { timeout: 900_000 }, async (name) => {
    await compareSteps(onBoth, name);
  });

  test('hosts that are one machine keep every edit of a crontab, of sysctl.conf and of a list of sources', async () => {
    const { playhead } = await onBoth(async ({ engine, directory, play, ssh }) => {
      if (engine !== 'playhead') return undefined;
      const playbook = join(directory, 'shared.yml');
      writeFileSync(playbook, SHARED_EDITS);
      await play(playbook);
      return ssh(
        'sudo crontab -u daemon -l; cat /etc/sysctl.d/shared.conf /etc/apt/sources.list.d/shared.list; sudo rm /etc/apt/sources.list.d/shared.list',
      );
    });
    for (const line of [/^\* .* twin\d$/gm, /^shared\.twin\d=1$/gm, /^deb .* twin\d main$/gm]) {
      expect(playhead.match(line)).toHaveLength(6);
    }
  });

  test("a delegate's package manager comes from its facts or the task's vars, and not from the task's host", async () => {
    const { playhead } = await onBoth(async ({ engine, directory, play }) => {
      if (engine !== 'playhead') return undefined;
      writeFileSync(join(directory, 'delegated.yml'), DELEGATED_PACKAGE);
      return play(join(directory, 'delegated.yml'));
    });
    expect(playhead).toMatch(/^other +: ok=4 +changed=0 +unreachable=0 +failed=0/m);
  });

  test('apt fetches the lists where a fresh image has none', async () => {
    const { playhead } = await onBoth(async ({ engine, directory, play, ssh }) => {
      if (engine !== 'playhead') return undefined;
      await ssh('sudo rm /var/lib/apt/lists/*_*');
      writeFileSync(join(directory, 'fresh.yml'), '- { hosts: all, become: true, tasks: [apt: name=logrotate] }');
      return play(join(directory, 'fresh.yml'));
    });
    expect(playhead).toContain('changed=1');
  });

  test('a restart under OpenRC brings back the services that depend on it', async () => {
    const { playhead } = await onBoth(async ({ engine, directory, play, ssh }) => {
      if (engine !== 'playhead') return undefined;
      writeFileSync(join(directory, 'openrc.yml'), OPENRC);
      await play(join(directory, 'openrc.yml'));
      return ssh('cat /run/turns');
    });
    expect(playhead.trim().split('\n').slice(2)).toEqual(['stop top', 'stop base', 'start base', 'start top']);
  });
});
