import { generateKeyPairSync } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseKey } from '../../server/transport/ssh/identities.ts';
import { KeyAlgorithms } from '../../server/transport/ssh/key-algorithms.ts';
import { NotNative } from '../../server/modules/types.ts';
import { Dict } from '../../server/values/model.ts';
import { testHosts } from '../support/hosts.ts';
import { startIos } from '../support/ios/simulator.ts';
import { runModule, testTask } from '../support/modules.ts';
import { writeProject } from '../support/project.ts';

const NEVER = new Promise(() => {});

async function router(options = {}, variables = {}) {
  const device = await startIos(options);
  const hosts = testHosts({ settings: { persistentCommandTimeout: 30, persistentConnectTimeout: 30 } });
  onTestFinished(async () => {
    await hosts.close();
    await device.stop();
  });
  const open = (more = {}, request = {}) => hosts.open({ ...device.variables, ...variables, ...more }, request);
  const run = (name, args, task) => runModule(open(), name, args, task);
  const send = (command, more, request) => open(more, request).device.use((line) => line.send(command));
  const count = (command) => device.log.filter((line) => line === command).length;
  return { device, hosts, open, run, send, count };
}

describe('a network_cli session', () => {
  it('is one for all tasks, which take turns at it', async () => {
    const { device, send } = await router();
    const outputs = await Promise.all([1, 2, 3].map(() => send('show counter')));
    expect(outputs).toEqual(['count 1', 'count 2', 'count 3']);
    expect(device.logins).toBe(1);
  });

  it('turns pages where paging cannot be switched off, with output that comes a few bytes at a time', async () => {
    const { device, send } = await router({ alwaysPages: true, pieceBytes: 3 });
    device.running.banners.set('motd', 'Zürich → 東京\nr1#\n% Invalid input is logged\nother>');
    const output = await send('show running-config', { ansible_buffer_read_timeout: 1 });
    expect(output.slice(output.indexOf('!'))).toBe(device.running.text());
  });

  it('is not misled by a banner that pauses at text like a prompt', async () => {
    const { send } = await router({ greeting: ['####\nmaintenance#', '\nask noc>', '\n\n'] });
    expect(await send('show privilege')).toBe('Current privilege level is 15');
    expect(await send('show counter')).toBe('count 1');
  });

  it('does not take the spare prompt after a confirmation for the end of the next command', async () => {
    const { run } = await router({ pieceBytes: 2, onCommand: () => sleep(20) });
    const clear = { command: 'clear counters', prompt: 'confirm', answer: 'y' };
    const { stdout } = await run('ios_command', { commands: [clear, 'show counter', clear, 'show counter'] });
    expect([stdout[1], stdout[3]]).toEqual(['count 1', 'count 2']);
  });

  it('enters enable mode for the tasks that become, and leaves it for the others', async () => {
    const { send, hosts } = await router({ enablePassword: 'en4ble-me' }, { ansible_become_password: 'en4ble-me' });
    expect(await send('show privilege', { ansible_become: true })).toMatch(/ 15$/);
    expect(await send('show privilege')).toMatch(/ 1$/);
    await expect(send('show running-config')).rejects.toThrow(/Invalid input[^]*become: true/);
    expect(hosts.secrets).toEqual(expect.arrayContaining(['en4ble-me', 'login-pa55word']));
  });

  it('says that an enable password is wrong or missing, without showing it', async () => {
    const { send, device } = await router({ enablePassword: 'en4ble-me' }, { ansible_become: true });
    await expect(send('show version', { ansible_become_password: 'wrong-one' })).rejects.toThrow(
      /^host did not enter enable mode: check ansible_become_password.$/,
    );
    await expect(send('show version')).rejects.toThrow('it may need ansible_become_password');
    expect(await send('show privilege', { ansible_network_become_errors: 'ignore' })).toMatch(/ 1$/);
    expect(device.log).not.toContain('wrong-one');
  });

  it('fails on a wrong password, and keeps passwords out of what it quotes', async () => {
    const { send } = await router();
    await expect(send('show version', { ansible_password: 'other' })).rejects.toThrow('Permission denied');
    await expect(send('bogus login-pa55word')).rejects.toThrow('host rejected "bogus ********"');
  });

  it('is reopened silently after it dropped while idle', async () => {
    const { device, send } = await router();
    await send('show counter');
    device.hangUp();
    expect(await send('show counter')).toBe('count 2');
    expect(device.logins).toBe(2);
  });

  it('never sends a command again after a drop', async () => {
    const { device, send, count } = await router();
    device.onCommand = (line) => line === 'show counter' && (device.hangUp(), NEVER);
    await expect(send('show counter')).rejects.toThrow(/hung up.*may have run; it is not repeated/);
    await send('show version');
    expect(count('show counter')).toBe(1);
  });

  it('times out on a question that has no answer, and does not confirm it afterwards', async () => {
    const { device, send } = await router();
    await send('show version');
    await expect(send('clear counters', { ansible_command_timeout: 1 })).rejects.toThrow(
      /timed out after 1 seconds; the last that it showed was ".*\[confirm\]".*ansible_command_timeout/,
    );
    await send('show version');
    expect(device.logins).toBe(2);
  });

  it('times out where no prompt comes', async () => {
    const { send } = await router({ greeting: Array(40).fill('starting\n') }, { ansible_connect_timeout: 1 });
    await expect(send('show version')).rejects.toThrow('gave no prompt after signing in: it timed out after 1 seconds');
  });

  it('ends with Cancel, for the running command and for one that waits its turn', async () => {
    const { device, send, count } = await router();
    const cancel = new AbortController();
    device.onCommand = (line) => line === 'show counter' && (cancel.abort(new Error('Cancelled')), NEVER);
    const both = await Promise.allSettled(
      ['show counter', 'show json'].map((text) => send(text, {}, { signal: cancel.signal })),
    );
    expect(both.map(({ reason }) => reason.message)).toEqual(['Cancelled', 'Cancelled']);
    await send('show version');
    expect(count('show json')).toBe(0);
  });

  it('keeps a mode for the items of one task, and fails them if it is lost', async () => {
    const { device, run, count } = await router();
    const { position } = testTask();
    for (const command of ['configure terminal', 'ntp server 192.0.2.5'])
      await run('cli_command', { command }, { position });
    expect((await run('cli_command', { command: 'show counter' })).stdout).toBe('count 1');
    await run('cli_command', { command: 'configure terminal' }, { position });
    device.hangUp();
    await expect(run('cli_command', { command: 'hostname x' }, { position })).rejects.toThrow('in configuration mode');
    expect([count('ntp server 192.0.2.5'), count('hostname x')]).toEqual([1, 0]);
  });

  it('keeps apart the output of a command that was only sent, and reads one of several lines to its end', async () => {
    const { run } = await router({ onCommand: () => sleep(150) });
    expect((await run('cli_command', { command: 'show version', sendonly: true })).stdout).toBeUndefined();
    expect((await run('cli_command', { command: 'show counter\nshow counter\n' })).stdout).toBe('count 1\ncount 2');
  });

  it('takes "not enabled" for a refusal only in configuration mode', async () => {
    const { run } = await router({
      onCommand: (line, terminal) => /ntp/.test(line) && terminal.write('%NTP is not enabled.\n'),
    });
    expect((await run('cli_command', { command: 'show version | include ntp' })).stdout).toBe('%NTP is not enabled.');
    await expect(run('ios_config', { lines: ['ntp server x'] })).rejects.toThrow('rejected "ntp server x"');
  });

  it('fails on every reply that cisco.ios takes for an error, wherever it stands, but not on what a listing quotes', async () => {
    const { device, send } = await router({}, { ansible_buffer_read_timeout: 0 });
    const errors = [
      'Image x.bin not found',
      'Step 2 ERROR: no room',
      "'a' returned error code: 3",
      '%Error reading flash:x',
    ];
    for (const error of errors) {
      for (const command of ['show flash', 'verify x']) {
        device.replies = { [command]: `one\ntwo\nthree\nfour\n${error}\nfive` };
        await expect(send(command), error).rejects.toThrow(error);
      }
    }
    const listing = 'a\nb\nc\n description peer not found\nbanner motd ^C\n%Error\n^C\nend';
    device.replies = { 'show running-config': listing, 'show startup-config': `${listing}\n%Error reading nvram` };
    expect(await send('show running-config')).toBe(listing);
    await expect(send('show startup-config')).rejects.toThrow('%Error reading nvram');
  });

  it('enables from a level between 1 and 15, whose prompt also ends in #', async () => {
    const { send, count } = await router({ loginLevel: 7, enablePassword: 'en4ble' }, { ansible_become: true });
    await expect(send('show running-config', { ansible_become_password: 'wrong' })).rejects.toThrow(
      'did not enter enable mode',
    );
    expect(await send('show running-config', { ansible_become_password: 'en4ble' })).toContain('hostname r1');
    const asked = count('show privilege');
    await send('show version');
    expect([count('enable'), count('show privilege')]).toEqual([2, asked]);
  });

  it('is dialled as the variables of libssh and paramiko say, and is that device by its identity', async () => {
    const other = await startIos();
    onTestFinished(other.stop);
    const port = other.variables.ansible_port;
    const { device, open, send } = await router({}, { ansible_ssh_common_args: '-o UserKnownHostsFile=/dev/null' });
    const directory = writeProject({
      config: 'Host edge\n  HostName 127.0.0.1\n',
      'relay.js': `process.stdin.pipe(require('net').connect(${port}, '127.0.0.1')).pipe(process.stdout)`,
    });
    const relay = `${process.execPath} ${directory}/relay.js`;
    const ways = [
      { ansible_paramiko_port: port },
      { ansible_paramiko_proxy_command: relay },
      { ansible_libssh_proxy_command: relay, ansible_libssh_key_exchange_algorithms: 'ecdh-sha2-nistp256' },
      { ansible_libssh_host: 'edge', ansible_libssh_config_file: `${directory}/config`, ansible_port: port },
    ];
    for (const way of ways) {
      await send('show version', way);
      expect(open(way).identity).not.toEqual(open().identity);
    }
    expect([device.logins, other.logins]).toEqual([0, 4]);
    await expect(send('show version', { ansible_libssh_hostkeys: 'ssh-ed25519' })).rejects.toThrow(/host key/i);
    const both = { ansible_libssh_proxy_command: 'false', ansible_paramiko_proxy_command: relay };
    await expect(send('show version', both)).rejects.toThrow('each given another proxy_command');
    await send('show version', { ...both, ansible_network_cli_ssh_type: 'paramiko' });
  });

  it('offers no SHA-2 for an RSA host key where the variable of paramiko forbids it', async () => {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
    const agreed = async (variables) => {
      const { device, send } = await router({ hostKey: key }, variables);
      await send('show version');
      return device.hostKeyAlgorithm;
    };
    const without = { ansible_paramiko_use_rsa_sha2_algorithms: false };
    expect(await agreed(without)).toBe('ssh-rsa');
    expect(await agreed({ ...without, ansible_network_cli_ssh_type: 'libssh' })).toMatch(/^rsa-sha2-/);
  });

  it('signs in with a key only as the publickey_algorithms of libssh allow', async () => {
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
    const signIn = async (list) => {
      const variables = { ansible_password: '', ansible_private_key: key, ansible_libssh_publickey_algorithms: list };
      return (await router({ takesKeys: true }, variables)).send('show counter');
    };
    for (const list of ['ssh-rsa', 'ssh-ed25519,rsa-sha2-512', '+ssh-dss']) expect(await signIn(list)).toBe('count 1');
    await expect(signIn('ssh-ed25519')).rejects.toThrow('A key of the type ssh-rsa was not used');
    const signature = (list, hash) => new KeyAlgorithms(list).guarded(parseKey(key, undefined)).sign('data', hash);
    expect(signature('rsa-sha2-256', 'sha256')).toBeInstanceOf(Buffer);
    expect(signature('ssh-rsa', 'sha1')).toBeInstanceOf(Buffer);
    for (const list of ['rsa-sha2-256', '-ssh-rsa']) expect(signature(list, 'sha1')).toBeInstanceOf(Error);
  });

  it("takes the user's own error patterns", async () => {
    const { send } = await router();
    const own = { ansible_terminal_stderr_re: [Dict.of({ pattern: 'COUNT', flags: 're.I' })] };
    await expect(send('show counter', own)).rejects.toThrow('rejected');
    expect(await send('bogus', own)).toContain('% Invalid input');
  });
});

describe('modules on a network_cli host', () => {
  it('reports a rejected line with what was applied, and leaves configuration mode', async () => {
    const { device, run } = await router();
    const failure = await run('ios_config', { lines: ['ntp server 192.0.2.5', 'bogus', 'hostname x'] }).catch((e) => e);
    expect(failure.message).toMatch(
      /rejected "bogus":[^]*% Invalid input[^]*already applied.*\n {2}ntp server 192.0.2.5$/,
    );
    expect(failure.data).toEqual({ changed: true, applied: ['ntp server 192.0.2.5'], failed_command: 'bogus' });
    expect(device.log.slice(-2)).toEqual(['bogus', 'end']);
    await expect(run('ios_config', { lines: ['bogus'] })).rejects.toMatchObject({ data: { changed: false } });
  });

  it('reports a change where a device falls silent while it is configured', async () => {
    const { open, send } = await router({ onCommand: (line) => line.startsWith('ntp') && NEVER });
    await send('show version');
    await expect(
      runModule(open({ ansible_command_timeout: 2 }), 'ios_config', { lines: ['ntp server x'] }),
    ).rejects.toMatchObject({
      message: expect.stringContaining('timed out after 2 seconds'),
      data: { changed: true, applied: [] },
    });
  });

  it('changes on trial where asked, and confirms only a change that went through', async () => {
    const { device, open } = await router({}, { ansible_buffer_read_timeout: 0 });
    const change = (lines, variables) => runModule(open(variables), 'ios_config', { lines });
    const atOnce = { ansible_ios_commit_confirm_immediate: true };
    await expect(change(['ntp server a'], atOnce)).rejects.toThrow('no "archive"');
    device.archive = true;
    await change(['ntp server a'], atOnce);
    expect(device.log.slice(-4)).toEqual([
      'configure terminal revert timer 1',
      'ntp server a',
      'end',
      'configure confirm',
    ]);
    await expect(change(['ntp server b', 'bogus'], atOnce)).rejects.toThrow('the device takes them back');
    await expect(change(['ntp server c'], atOnce)).rejects.toThrow('may still be on trial');
    device.onTrial = false;
    await change(['ntp server c'], { ansible_ios_commit_confirm_timeout: 3 });
    expect(device.log.slice(-3)).toEqual(['configure terminal revert timer 3', 'ntp server c', 'end']);
  });

  it('counts a save only where the device says [OK]', async () => {
    const replies = {
      'copy running-config startup-config': 'startup-config file open failed (Device or resource busy)',
    };
    const { run } = await router({ replies });
    await expect(run('ios_config', { save_when: 'always' })).rejects.toThrow('did not confirm the save');
    await expect(run('ios_config', { lines: ['ntp server x'], save_when: 'changed' })).rejects.toMatchObject({
      data: { changed: true },
    });
  });

  it('types a macro up to its @, once', async () => {
    const { device, run } = await router();
    const macro = { parents: 'macro name edge', lines: ['shutdown', 'mtu 9000'], replace: 'block' };
    await expect(run('ios_config', macro)).rejects.toThrow('never ends');
    expect((await run('ios_config', { ...macro, after: '@' })).changed).toBe(true);
    expect(device.running.text()).toContain('macro name edge\n shutdown\n mtu 9000\n');
    expect((await run('ios_config', { ...macro, after: '@' })).changed).toBe(false);
  });

  it('sets a banner from a file with a BOM and CRLF once, whatever its text looks like', async () => {
    const { device, run } = await router();
    const text = '  Keep out\nr1#\n\n% Invalid input\n! end';
    const file = `\ufeffhostname r1\nbanner motd ^C\n${text}\n^C\n`.replaceAll('\n', '\r\n');
    const directory = writeProject({ 'é b.cfg': file, 'open.cfg': 'banner motd ^C\nno end' });
    expect((await run('ios_config', { src: 'é b.cfg' }, { directory })).changed).toBe(true);
    expect(device.running.banners.get('motd')).toBe(text);
    expect((await run('ios_config', { src: 'é b.cfg' }, { directory })).changed).toBe(false);
    await expect(run('ios_config', { src: 'open.cfg' }, { directory })).rejects.toThrow('closing delimiter is missing');
  });

  it('shows a diff, predicted in check mode, and has the credentials in it masked', async () => {
    const { run } = await router();
    const lines = ['username ann secret 0 hunter2-ann'];
    const secrets = [];
    const predicted = await run(
      'ios_config',
      { lines },
      { check: true, diff: true, secret: (text) => secrets.push(text) },
    );
    expect(predicted.diff).toEqual([{ prepared: `+${lines[0]}\n` }]);
    expect(secrets).toEqual(['hunter2-ann']);
    const [{ before, after }] = (await run('ios_config', { lines }, { diff: true })).diff;
    expect(after.replace(`${lines[0]}\n`, '')).toBe(before);
  });

  it('writes a private backup of the configuration as it was, and only where it differs', async () => {
    const { device, run } = await router();
    const [directory, was] = [writeProject({}), device.running.text()];
    const args = { backup: true, backup_options: { filename: 'r1.cfg' } };
    expect((await run('ios_config', args, { directory })).changed).toBe(true);
    expect((await run('ios_config', args, { directory })).changed).toBe(false);
    const { backup_path: path } = await run('ios_config', { ...args, lines: ['ntp server x'] }, { directory });
    expect(readFileSync(path, 'utf8')).toContain(was);
    expect(statSync(path).mode & 0o777).toBe(0o600);
  });

  it('refuses a malformed condition before it sends anything', async () => {
    const { device, run } = await router();
    for (const condition of ['result[0] has x', 'result[1] contains x', 'stdout contains x']) {
      await expect(run('ios_command', { commands: ['show json'], wait_for: [condition] })).rejects.toThrow(condition);
    }
    expect(device.logins).toBe(0);
    const { stdout } = await run('ios_command', {
      commands: ['show json'],
      wait_for: ['result[0].up ge 2'],
      retries: 0,
    });
    expect(stdout).toHaveLength(1);
  });

  it('runs ordinary modules on the controller, but never reboots it or takes it for the device', async () => {
    const { device, open, run } = await router({}, { ansible_become: true, ansible_become_method: 'enable' });
    expect((await run('command', { _raw_params: 'echo here' })).stdout).toBe('here');
    expect(device.logins).toBe(0);
    await expect(run('reboot', {}, { check: true })).rejects.toThrow('would reboot the control node');
    await expect(runModule(open({ ansible_password: 'other' }), 'wait_for_connection', { timeout: 1 })).rejects.toThrow(
      'timed out',
    );
    await run('wait_for_connection', {});
    expect(device.logins).toBe(1);
  });

  it('leaves other systems to the bridge, and names what is missing', async () => {
    const { open } = await router();
    const show = (variables) => runModule(open(variables), 'cli_command', { command: 'show version' });
    await expect(show({ ansible_network_os: 'cisco.nxos.nxos' })).rejects.toThrow(NotNative);
    await expect(show({ ansible_network_os: undefined })).rejects.toThrow('ansible_network_os of host is not set');
    await expect(show({ ansible_connection: 'local' })).rejects.toThrow('needs "ansible_connection: network_cli"');
  });
});
