import { truncateSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fileModuleTests } from '../support/file-behaviour.ts';
import { testHosts } from '../support/hosts.ts';
import { runModule } from '../support/modules.ts';
import { writeProject } from '../support/project.ts';
import { startTarget } from '../support/target.ts';

function useTarget(kind) {
  const hosts = testHosts();
  let target;
  beforeAll(async () => {
    target = await startTarget(kind);
  });
  afterAll(async () => {
    await hosts.close();
    await target.stop();
  });
  return (request) => hosts.open(target.variables, request);
}

describe('the file modules under busybox', () => {
  const open = useTarget('busybox');
  fileModuleTests(open);

  test('accounts are found without getent', async () => {
    const args = { path: '/root/owned', state: 'directory', owner: 'sshd', group: 'root' };
    expect(await runModule(open(), 'file', args)).toMatchObject({ changed: true, uid: 100, gid: 0 });
  });
});

describe('the file modules on Debian', () => {
  const open = useTarget('debian');
  const root = () => open({ keywords: { become: true } });
  const shell = async (script) => {
    const { rc, stdout, stderr } = await root().run(`set -e; ${script}`);
    expect(rc, stderr.toString()).toBe(0);
    return stdout.toString();
  };

  test('a replaced file keeps its owner, mode and access list', async () => {
    await shell(
      'mkdir /srv/kept; cd /srv/kept; echo old | tee a b c; chown admin:deploy *; chmod 4750 *; setfacl -m u:nobody:r *',
    );
    const before = await shell('getfacl -p /srv/kept/*');
    await runModule(root(), 'copy', { dest: '/srv/kept/a', content: 'new\n' });
    await runModule(root(), 'lineinfile', { path: '/srv/kept/b', regexp: 'old', line: 'new' });
    await runModule(
      root(),
      'copy',
      { dest: '/srv/kept', src: 'tree/' },
      { directory: writeProject({ 'tree/c': 'new\n' }) },
    );
    expect(await shell('cat /srv/kept/*; getfacl -p /srv/kept/*')).toBe(`new\nnew\nnew\n${before}`);
  });

  test('a recursive change of owner reaches links and what they lead to', async () => {
    await shell('mkdir /srv/tree; touch /srv/far; ln -s ../far /srv/tree/link');
    await runModule(root(), 'file', { path: '/srv/tree', recurse: true, owner: 'admin' });
    expect(await shell('stat -c %U /srv/far /srv/tree/link')).toBe('admin\nadmin\n');
  });

  test('an unprivileged user is told what is denied', async () => {
    await shell('mkdir -m 700 /srv/closed; echo old >/srv/shared; chmod 666 /srv/shared');
    const denied = [
      ['stat', { path: '/srv/closed/f' }],
      ['file', { path: '/srv/closed/f', state: 'absent' }],
      ['slurp', { path: '/etc/shadow' }],
      ['copy', { dest: '/srv/shared', content: 'new' }],
    ];
    for (const [name, args] of denied) await expect(runModule(open(), name, args)).rejects.toThrow('Permission denied');
    await runModule(open(), 'copy', { dest: '/srv/shared', content: 'new', unsafe_writes: true });
    expect(await shell('cat /srv/shared; find /tmp /srv -name ".playhead*"')).toBe('new');
  });

  test('a file that touch cannot give away is removed again, and find names the folder that it cannot read', async () => {
    await expect(runModule(open(), 'file', { path: '~/stamp', state: 'touch', owner: 'root' })).rejects.toThrow(
      'not permitted',
    );
    expect((await runModule(open(), 'stat', { path: '~/stamp' })).stat.exists).toBe(false);
    await shell('mkdir /srv/site; mkdir -m 0 /srv/site/closed; touch /srv/site/page');
    const { matched, skipped_paths } = await runModule(open(), 'find', { paths: '/srv/site', recurse: true });
    expect([matched, Object.keys(skipped_paths)]).toEqual([1, ['/srv/site/closed']]);
  });

  test('an unprivileged user unpacks read-only folders', async () => {
    await shell('mkdir -p /srv/ro/d; echo x >/srv/ro/d/f; chmod 555 /srv/ro/d; tar -C /srv/ro -cf /srv/ro.tar d');
    const unpack = async () =>
      (await runModule(open(), 'unarchive', { src: '/srv/ro.tar', dest: '~', remote_src: true })).changed;
    expect([await unpack(), await unpack()]).toEqual([true, false]);
    expect(await shell('stat -c %U:%a ~deploy/d; find ~deploy -name ".playhead*"')).toBe('deploy:555\n');
  });

  test('an unprivileged user unpacks a file that nobody may read', async () => {
    await shell('cd /srv; echo x >shadow; chmod 0 shadow; tar -cf shadow.tar shadow');
    await runModule(open(), 'unarchive', { src: '/srv/shadow.tar', dest: '~', remote_src: true });
    expect(await shell('stat -c %U:%a ~deploy/shadow; cat ~deploy/shadow')).toBe('deploy:0\nx\n');
  });

  test('a write in place also sets the mode, or fails', async () => {
    await shell('mkdir /srv/fixed; cd /srv/fixed; echo old | tee own other; chown deploy own; chmod 666 *');
    const write = (dest) => runModule(open(), 'copy', { dest, content: 'new', mode: '0400', unsafe_writes: true });
    await write('/srv/fixed/own');
    expect(await shell('stat -c %a /srv/fixed/own')).toBe('400\n');
    await expect(write('/srv/fixed/other')).rejects.toThrow('not permitted');
  });

  test('what a user may not read or write is not passed over', async () => {
    await shell('cd /srv; mkdir -p half/shut; touch half/shut/f; chmod 644 half/shut; ln -s half/shut/f behind');
    await shell('install -o deploy -m 444 /dev/null ~deploy/kept');
    const refused = [
      ['stat', { path: '/srv/behind', follow: true }, 'Permission denied'],
      ['copy', { src: '/srv/half', dest: '~', remote_src: true }, 'Permission denied'],
      ['get_url', { url: 'file:///etc/passwd', dest: '~/kept' }, 'is not writable'],
    ];
    for (const [name, args, cause] of refused) await expect(runModule(open(), name, args)).rejects.toThrow(cause);
  });

  test('a new folder whose mode lacks the setgid bit hands no group on', async () => {
    await shell('install -d -g deploy -m 2775 /srv/team');
    await runModule(root(), 'file', { path: '/srv/team/a/b', state: 'directory', mode: '0755' });
    const directory = writeProject({ 'tree/f': '', 'tree/g': '' });
    await runModule(root(), 'copy', { src: 'tree', dest: '/srv/team', directory_mode: '0755' }, { directory });
    expect(await shell('cd /srv/team; stat -c %G a a/b tree tree/f')).toBe('deploy\nroot\ndeploy\nroot\n');
  });

  test('a program from an archive that is downloaded without curl loses setuid with its owner', async () => {
    await shell('cd /srv; mkdir kit opened; install -o deploy -m 4755 /dev/null kit/tool; tar -cf kit.tar kit');
    const args = { src: 'file:///srv/kit.tar', dest: '/srv/opened', remote_src: true, owner: 'root' };
    await runModule(root(), 'unarchive', args);
    expect(await shell('stat -c %U:%a /srv/opened/kit/tool')).toBe('root:755\n');
  });

  test('a full or read-only file system leaves the old file and nothing else', async () => {
    await shell('mkdir /srv/small; mount -t tmpfs -o size=64k none /srv/small; echo old >/srv/small/f');
    const directory = writeProject({ big: '', 'tree/f': 'x'.repeat(100_000) });
    truncateSync(`${directory}/big`, 5_000_000);
    const attempts = [
      ['copy', { dest: '/srv/small/f', src: 'big' }],
      ['copy', { dest: '/srv/small', src: 'tree/' }],
      ['lineinfile', { path: '/srv/small/f', line: 'x'.repeat(64_000) }],
      ['unarchive', { dest: '/srv/small', src: 'big' }],
    ];
    for (const [name, args] of attempts)
      await expect(runModule(root(), name, args, { directory })).rejects.toThrow('No space left');
    await shell('mount -o remount,ro /srv/small');
    for (const [name, args] of attempts.slice(0, 3))
      await expect(runModule(root(), name, args, { directory })).rejects.toThrow('Read-only');
    expect(await shell('ls -A /srv/small; cat /srv/small/f')).toBe('f\nold\n');
  });

  test('flags of chattr are set and cleared once', async () => {
    const changes = [];
    for (const attributes of ['+d', '+d', '-d', '-d']) {
      changes.push((await runModule(root(), 'copy', { dest: '/srv/flagged', content: 'x', attributes })).changed);
    }
    expect(changes).toEqual([true, false, true, false]);
  });
});
