import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadNative } from '../../server/modules/registry.ts';
import { toDict, toJsonValue } from '../../server/values/convert.ts';
import { runModule, testTask } from './modules.ts';

export async function gatherFacts(host, args = {}, task = {}) {
  const { effects } = await (await loadNative('setup')).run(toDict(args), host, testTask(task));
  return toJsonValue(effects[0].facts);
}

/** What the command modules do on any host. `open(request?)` gives one that is reached over SSH. */
export function commandBehaviour(open) {
  const run = (name, args, task) => runModule(open(), name, args, task);
  const shell = async (cmd) => (await run('shell', { cmd })).stdout;
  async function scratch() {
    const folder = await shell('mktemp -d');
    onTestFinished(() => shell(`rm -r ${folder}`));
    return folder;
  }

  test('command checks creates and runs in one round trip, and streams its output', async () => {
    const chdir = await scratch();
    const args = { argv: ['tee', "it's $NOT_SET"], chdir, creates: "it's *", stdin: 'héllo' };
    const output = vi.fn();
    expect(await run('command', args, { output })).toMatchObject({ stdout: 'héllo', changed: true, trips: 1 });
    expect(await run('command', args, { output })).toMatchObject({ rc: 0, changed: false, trips: 1 });
    expect(output.mock.calls).toEqual([['stdout', Buffer.from('héllo\n')]]);
  });

  test('command tells what cannot be started from what failed or was killed', async () => {
    const commands = ['exit 0', '/etc/passwd', 'sh -c "exit 127"', 'sh -c "kill -9 $$"'];
    const results = await Promise.all(commands.map((cmd) => run('command', { cmd })));
    expect(results.map(({ rc, changed }) => [rc, changed])).toEqual([
      [2, false],
      [13, false],
      [127, true],
      [-9, true],
    ]);
  });

  test('script runs a large file and leaves nothing behind', async () => {
    const [remote, directory] = [await scratch(), mkdtempSync(join(tmpdir(), 'playhead-script-'))];
    onTestFinished(() => rmSync(directory, { recursive: true }));
    writeFileSync(join(directory, 'my script'), `#!/bin/sh\n#${'x'.repeat(300_000)}\necho "$# $1"; cat; exit 3\n`);
    const task = { directory, vars: `ansible_remote_tmp: ${remote}` };
    expect(await run('script', { cmd: '"my script" "a b" c' }, task)).toMatchObject({ rc: 3, stdout: '2 a b\n' });
    expect(await shell(`ls -A ${remote}`)).toBe('');
  });

  test('a job outlives its connection, and is found by another', async () => {
    const chdir = await scratch();
    const vars = `ansible_async_dir: ${chdir}/jobs`;
    const cmd = 'until [ -e go ]; do sleep 0.1; done; cat; echo a >/dev/stderr; echo b >/dev/stderr; exit 4';
    const { ansible_job_id: jid } = await run(
      'shell',
      { cmd, chdir, stdin: 'in' },
      { vars, async: { limit: 60, poll: 0 } },
    );
    await open().reset();
    const status = () => run('async_status', { jid }, { vars });
    expect(await status()).toMatchObject({ finished: false });
    await shell(`touch ${chdir}/go`);
    await expect
      .poll(status, { timeout: 30_000, interval: 200 })
      .toMatchObject({ rc: 4, stdout: 'in', stderr: 'a\nb' });
    await run('async_status', { jid, mode: 'cleanup' }, { vars });
    expect(await shell(`ls -A ${chdir}/jobs`)).toBe('');
  });

  test.each(['its limit', 'Cancel'])('a polled job is ended by %s', async (cause) => {
    const chdir = await scratch();
    const controller = new AbortController();
    const { signal } = controller;
    const task = {
      vars: `ansible_async_dir: ${chdir}`,
      async: { limit: cause === 'Cancel' ? 60 : 1, poll: 1 },
      signal,
      output: () => cause === 'Cancel' && controller.abort(new Error('cancelled')),
    };
    const running = runModule(open({ signal }), 'shell', { cmd: 'echo $$ | tee pid; exec sleep 60', chdir }, task);
    await expect(running).rejects.toThrow(cause === 'Cancel' ? 'cancelled' : 'did not complete');
    expect(await shell(`ls ${chdir}`)).toBe('pid');
    await expect.poll(() => shell(`grep sleep.*\\)\\ S /proc/$(cat ${chdir}/pid)/stat`), { timeout: 10_000 }).toBe('');
  });

  test("wait_for sees a port, its greeting and its connections from the host's side", async () => {
    const port = Number((await shell('echo $SSH_CONNECTION')).split(' ')[3]);
    expect(await run('wait_for', { port, timeout: 20 })).toMatchObject({ port, state: 'started' });
    expect(await run('wait_for', { port, search_regex: 'OpenSSH', timeout: 20 })).toMatchObject({ port });
    expect(await run('wait_for', { port: 1, state: 'stopped', timeout: 20 })).toMatchObject({ state: 'stopped' });
    await expect(run('wait_for', { port: 1, timeout: 0 })).rejects.toThrow('Timeout when waiting for 127.0.0.1:1');
    await expect(run('wait_for', { port, state: 'drained', timeout: 0 })).rejects.toThrow('to drain');
    const drained = { port, state: 'drained', exclude_hosts: ['127.0.0.1'], timeout: 0 };
    expect(await run('wait_for', drained)).toMatchObject({ state: 'drained' });
  });

  test('wait_for finds a line that is added to a big log', async () => {
    const path = `${await scratch()}/log`;
    await shell(`seq 400000 >${path}; (sleep 0.5; echo 'ready 7' >>${path}) >/dev/null 2>&1 &`);
    const found = await run('wait_for', { path, search_regex: '^ready (\\d)$', sleep: 0, timeout: 30 });
    expect(found).toMatchObject({ match_groups: ['7'], state: 'file' });
  });

  test('setup costs one round trip and agrees with the host', async () => {
    const host = open({ environment: { ODD: 'a\nb=c' } });
    const spy = vi.spyOn(host, 'run');
    const facts = await gatherFacts(host);
    expect(spy).toHaveBeenCalledOnce();
    expect(facts).toMatchObject({
      ansible_kernel: await shell('uname -r'),
      ansible_user_id: await shell('id -un'),
      ansible_processor_vcpus: Number(await shell('grep -c ^processor /proc/cpuinfo')),
      ansible_date_time: { year: await shell('date +%Y') },
      ansible_env: { ODD: 'a\nb=c' },
      ansible_lo: { type: 'loopback' },
    });
  });
}
