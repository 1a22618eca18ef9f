import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { testHosts } from '../support/hosts.ts';
import { runModule } from '../support/modules.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { startSshd } from '../support/sshd.ts';

const ZEBRA = findProgram('zebra', ['/usr/lib/frr']);

describe.skipIf(lacks('frr', ZEBRA) || lacks('sshd') || lacks('root', process.getuid() === 0))("FRR's vtysh", () => {
  const hosts = testHosts({ settings: { persistentCommandTimeout: 30, persistentConnectTimeout: 30 } });
  let directory;
  let zebra;
  let sshd;
  const open = (more = {}) =>
    hosts.open({
      ...sshd.hosts[0].variables,
      ansible_connection: 'network_cli',
      ansible_network_os: 'frr.frr.frr',
      ...more,
    });
  const run = (name, args) => runModule(open(), name, args);

  beforeAll(async () => {
    directory = mkdtempSync(join(tmpdir(), 'playhead-frr-'));
    chmodSync(directory, 0o755);
    const [sockets, etc] = [join(directory, 'run'), join(directory, 'etc')];
    for (const folder of [sockets, etc]) mkdirSync(folder);
    for (const name of ['vtysh.conf', 'zebra.conf']) writeFileSync(join(etc, name), 'hostname r1\n');
    writeFileSync(join(etc, 'frr.conf'), '');
    execFileSync('chown', ['-R', 'frr:frr', sockets, etc]);
    // zebra really changes interfaces: it gets a network of its own, which vtysh joins.
    const files = ['--vty_socket', sockets, '-z', `${sockets}/zserv.api`, '-i', `${sockets}/zebra.pid`];
    zebra = spawn('unshare', ['--net', '--uts', ZEBRA, '-P', '0', ...files, '-f', `${etc}/zebra.conf`], {
      stdio: 'ignore',
    });
    await vi.waitUntil(() => existsSync(join(sockets, 'zebra.vty')), { timeout: 60_000, interval: 100 });
    const vtysh = `env VTYSH_PAGER=cat VTYSH_HISTFILE=/dev/null vtysh --vty_socket ${sockets} --config_dir ${etc}`;
    sshd = await startSshd({ config: [`ForceCommand nsenter --net --uts --target ${zebra.pid} ${vtysh}`] });
  });
  afterAll(async () => {
    await hosts.close();
    await sshd?.stop();
    if (zebra?.kill()) await once(zebra, 'exit');
    rmSync(directory, { recursive: true, force: true });
  });

  it('gives the output of a command without echo or prompt, and reads JSON', async () => {
    expect((await run('cli_command', { command: 'show version' })).stdout).toMatch(/^FRRouting \d[^#]*$/);
    expect(Object.keys((await run('cli_command', { command: 'show interface json' })).json)).toContain('lo');
  });

  it('is configured once', async () => {
    const config = `interface Gi0/1\n description ${'long '.repeat(15)}uplink\n ip address 192.0.2.1/24`;
    expect((await run('cli_config', { config })).commands).toHaveLength(3);
    expect((await run('cli_command', { command: 'show running-config' })).stdout).toContain(config);
    expect((await run('cli_config', { config })).changed).toBe(false);
  });

  it('fails on a line that it rejects, and goes on outside configuration mode', async () => {
    await expect(run('cli_config', { config: 'interface Gi0/2\n bogus line' })).rejects.toMatchObject({
      message: expect.stringMatching(/rejected "bogus line":\n% Unknown command/),
      data: { changed: true, applied: ['interface Gi0/2'] },
    });
    expect(await open().device.use(async (line) => line.configuring)).toBe(false);
  });

  it('enters enable mode without a password', async () => {
    await run('cli_command', { command: 'disable' });
    await expect(run('cli_command', { command: 'configure terminal' })).rejects.toThrow('not privileged');
    const { changed } = await runModule(open({ ansible_become: true }), 'cli_config', {
      config: 'interface Gi0/3\n description x',
    });
    expect(changed).toBe(true);
  });

  it('gets a new session after the last one has ended', async () => {
    await run('cli_command', { command: 'exit', sendonly: true });
    expect((await run('cli_command', { command: 'show version' })).stdout).toContain('FRRouting');
  });
});
