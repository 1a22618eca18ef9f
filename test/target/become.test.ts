import { randomBytes } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { BecomeError } from '../../server/transport/types.ts';
import { testHosts } from '../support/hosts.ts';
import { runModule } from '../support/modules.ts';
import { startTarget } from '../support/target.ts';

let target, hosts;
beforeAll(async () => {
  target = await startTarget();
  await target.ssh(`sudo sh -c 'useradd -m app; useradd -m strict -p x; echo "root:r00t pass" | chpasswd
    echo strict:secret | chpasswd; echo app:app-secret | chpasswd
    printf "Defaults:strict requiretty\\nstrict ALL=(ALL) ALL\\n" >/etc/sudoers.d/strict
    printf "Match User strict\\nKbdInteractiveAuthentication yes\\nPasswordAuthentication no\\n" >>/etc/ssh/sshd_config
    sed -i "s/^KbdInteractiveAuthentication no/KbdInteractiveAuthentication yes/" /etc/ssh/sshd_config
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq opendoas
    printf "permit nopass deploy\\npermit admin\\n" >/etc/doas.conf
    systemctl restart ssh'`);
});
afterAll(() => target.stop());
beforeEach(() => {
  hosts = testHosts();
});
afterEach(() => hosts.close());

const open = (variables, request) => hosts.open({ ...target.variables, ...variables }, request);
const whoami = async (variables) => (await open(variables).run('id -un')).stdout.toString().trim();
const sudo = { ansible_become: true };
const admin = { ...sudo, ansible_user: 'admin', ansible_become_password: 'secret' };
const su = { ...sudo, ansible_become_method: 'su', ansible_become_password: 'r00t pass' };
const doas = { ...sudo, ansible_become_method: 'doas' };
const strict = { ...admin, ansible_user: 'strict', ansible_password: 'secret' };

describe('become', () => {
  test.each([
    ['sudo', sudo, 'root'],
    ['sudo with a password that is not needed', { ...sudo, ansible_become_password: 'touch /tmp/ran' }, 'root'],
    ['sudo with a password', admin, 'root'],
    ['sudo to an unprivileged user', { ...admin, ansible_become_user: 'app' }, 'app'],
    ['sudo to a user without a shell or home', { ...sudo, ansible_become_user: 'nobody' }, 'nobody'],
    ['sudo -i', { ...sudo, ansible_become_user: 'app', ansible_become_flags: '-i' }, 'app'],
    ['sudo with requiretty', strict, 'root'],
    ['su', su, 'root'],
    ['su to an unprivileged user', { ...su, ansible_become_user: 'app', ansible_su_pass: 'app-secret' }, 'app'],
    ['doas', doas, 'root'],
    ['doas to an unprivileged user', { ...doas, ansible_become_user: 'app' }, 'app'],
    ['sudo su -', { ...sudo, ansible_become_method: 'su', ansible_become_exe: 'sudo su -' }, 'root'],
  ])('%s', async (_name, variables, user) => {
    const stdin = randomBytes(300_000);
    const result = await open(variables).run('id -un >/dev/stderr; cat; ls /tmp/ran 2>/dev/null', {
      stdin,
      isolated: true,
    });
    expect(result.stderr.toString()).toBe(`${user}\n`);
    expect(result.stdout.equals(stdin)).toBe(true);
  });

  test.each([
    [{ ...admin, ansible_become_password: 'wrong' }, 'Incorrect sudo password'],
    [{ ...admin, ansible_become_password: null }, 'Missing sudo password'],
    [{ ...su, ansible_become_password: 'wrong' }, 'Incorrect su password'],
    [{ ...su, ansible_become_password: null }, 'Missing su password'],
    [{ ...doas, ansible_user: 'admin' }, 'Missing doas password'],
    [{ ...sudo, ansible_become_user: 'ghost' }, 'unknown user'],
    [{ ...sudo, ansible_become_exe: 'no-sudo' }, 'not found'],
  ])('%j fails with its cause', async (variables, cause) => {
    const error = await whoami(variables).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(BecomeError);
    expect(error.message).toContain(cause);
  });

  test("no process list shows the password or the task's environment", async () => {
    const host = open(su, { environment: { TOKEN: 'planted-value' } });
    const { stdout } = await runModule(host, 'shell', { cmd: 'echo "${#TOKEN}"; ps axww' });
    expect(stdout).toMatch(/^13\n/);
    expect(stdout).not.toMatch(/planted-value|r00t/);
    expect(hosts.secrets).toContain('r00t pass');
  });

  test('an unprivileged user can be changed between their tasks', async () => {
    const asNew = () => open({ ...sudo, ansible_become_user: 'fresh' }).run('id -Gn; cd; pwd');
    await open(sudo).run('useradd -m fresh');
    await asNew();
    // As on a busy host, the processes of the user's shell are slow to end.
    await target.ssh(`sudo sh -c 'slow=$(pgrep -u fresh -P $(pgrep -ou fresh)); kill -STOP $slow
      (sleep 1; kill -CONT $slow) >/dev/null 2>&1 &'`);
    expect(await open(sudo).run('usermod -aG adm -md /home/moved fresh')).toMatchObject({ rc: 0 });
    expect((await asNew()).stdout.toString()).toBe('fresh adm\n/home/moved\n');
  });

  test("a user's shell outlasts root's looks, and a change waits for what was left with it", async () => {
    const asGuest = () => open({ ...sudo, ansible_become_user: 'guest' });
    await open(sudo).run('useradd guest');
    let kept;
    const { stdout } = await asGuest().run((shell) => {
      kept = shell;
      return { script: 'setsid sleep 2 </dev/null >/dev/null 2>&1 & echo $! $$', stdin: Buffer.alloc(0) };
    });
    const [lodger, shell] = String(stdout).trim().split(' ');
    kept.lodgers.add(Number(lodger));
    await open(sudo).run('id', { changesNothing: true });
    expect(String((await asGuest().run('echo $$')).stdout).trim()).toBe(shell);
    expect(await open(sudo).run('usermod -d /home/elsewhere guest')).toMatchObject({ rc: 0 });
  });

  test('runs without a password count as no failed attempts', async () => {
    await target.ssh(`sudo sh -c 'cp /etc/pam.d/sudo /root/pam-sudo
      printf "auth requisite pam_faillock.so preauth\\nauth sufficient pam_unix.so\\nauth [default=die] pam_faillock.so authfail\\n@include common-account\\n" >/etc/pam.d/sudo'`);
    onTestFinished(() => target.ssh('sudo cp /root/pam-sudo /etc/pam.d/sudo'));
    for (let run = 0; run < 4; run++) {
      await expect(whoami({ ...admin, ansible_become_password: null })).rejects.toThrow('Missing sudo password');
    }
    expect(await target.ssh('sudo faillock --user admin')).not.toMatch(/ V$/m);
    expect(await whoami(admin)).toBe('root');
  });

  test("root's shell follows what a new sudo would find, and outlasts other changes", async () => {
    const root = async (script) => (await open(admin).run(script, { isolated: true })).stdout.toString().trim();
    const shell = await root('echo $PPID; useradd other; groupadd others; touch /etc/unrelated');
    expect(await root('echo $PPID')).toBe(shell);
    await root('echo "root soft nofile 777" >/etc/security/limits.d/files.conf; usermod -aG others root');
    expect(await root('echo $(ulimit -Sn) $(id -Gn)')).toBe('777 root others');
    const rewrite = (limit) => `cd /etc/security/limits.d; echo "root soft nofile ${limit}" >new; mv new files.conf`;
    const second = await root(`${rewrite(777)}; echo $PPID`);
    expect(await root(`${rewrite(778)}; echo $PPID`)).toBe(second);
    expect(await root('ulimit -Sn')).toBe('778');
    // Debian's su reads /etc/environment, and its sudo does not.
    await whoami(su);
    await target.ssh(
      `sudo sh -c 'echo ZONE=east >/tmp/new; touch -d 2001-01-01 /tmp/new; cp -p /tmp/new /etc/environment'`,
    );
    expect((await open(su).run('echo $ZONE')).stdout.toString()).toBe('east\n');

    await root('echo "app ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/app');
    const app = { ...sudo, ansible_user: 'app', ansible_password: 'app-secret' };
    await open(app).run('chmod 666 /etc/sudoers.d/app');
    await expect(whoami(app)).rejects.toBeInstanceOf(BecomeError);
    await root('rm /etc/sudoers.d/app');
  });

  test("jobs of both users' login scripts reach no reply", async () => {
    const job = '(while echo noise; do sleep 0.02; done) &';
    await target.ssh(`sudo sh -c 'useradd -m -s /bin/bash loud; echo "${job}" | tee ~loud/.profile >~admin/.bashrc'`);
    onTestFinished(() => target.ssh('sudo rm ~admin/.bashrc'));
    const host = open({ ...admin, ansible_become_user: 'loud', ansible_become_flags: '-i' });
    expect((await host.run('sleep 0.2; id -un')).stdout.toString()).toBe('loud\n');
  });

  test('become_allow_same_user goes through sudo', async () => {
    await hosts.close();
    hosts = testHosts({ settings: { becomeAllowSameUser: true } });
    const { stdout } = await open({ ...sudo, ansible_become_user: 'deploy' }).run('echo $SUDO_USER');
    expect(stdout.toString()).toBe('deploy\n');
  });

  test("aborting stops root's command", async () => {
    const controller = new AbortController();
    const onOutput = () => controller.abort(new Error('cancelled'));
    const running = open(admin, { signal: controller.signal }).run('echo; sleep 987', { isolated: true, onOutput });
    await expect(running).rejects.toThrow('cancelled');
    expect(await target.ssh('ps ax')).not.toContain('sleep 987');
  });
});

test('without /proc, as on BSD, a shell serves probes but only one command', async () => {
  const wrapper = `#!/bin/sh\nexec sudo unshare --mount sh -c 'mount -t tmpfs none /proc; exec sh "$@"' sh "$@"\n`;
  await open({}).run('cat >bare-sh; chmod +x bare-sh', { stdin: wrapper });
  const host = open({ ansible_shell_executable: '/home/deploy/bare-sh' });
  const shellPid = async () => Number((await host.run('echo $$')).stdout);
  const first = await shellPid();
  expect(await shellPid()).toBe(first);
  const result = await host.run('', { program: "sh -c 'cat; (sleep 3; echo late) & exit 3'", stdin: 'in' });
  expect([result.rc, result.stdout.toString()]).toEqual([3, 'in']);
  expect(await shellPid()).not.toBe(first);
});

describe.each([
  ['ssh2', ''],
  ["the system's ssh", '-o RekeyLimit=1G'],
])('passwords through %s', (_carrier, ansible_ssh_extra_args) => {
  test.each([
    ['app', 'app-secret'],
    ['strict', 'secret'],
  ])('%s signs in', async (ansible_user, ansible_password) => {
    expect(await whoami({ ansible_user, ansible_password, ansible_ssh_extra_args })).toBe(ansible_user);
    expect(hosts.secrets).toContain(ansible_password);
  });

  test('a wrong one is refused', async () => {
    const variables = { ansible_user: 'strict', ansible_password: 'wrong', ansible_ssh_extra_args };
    await expect(whoami(variables)).rejects.toThrow('Permission denied');
  });
});
