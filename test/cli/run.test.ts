import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { answerGate, readOpenGates } from '../../server/store/gates.ts';
import { openStore } from '../../server/store/store.ts';
import { lacksTerminal, runCli, startCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';

const RUN = ['run', '-i', 'one,two', '-c', 'local', 'site.yml'];

function project(tasks: string[], keywords = '', files: Record<string, string> = {}): string {
  const playbook = `- hosts: all\n  gather_facts: false\n  ${keywords}\n  tasks:\n${tasks.map((task) => `  - ${task}\n`).join('')}`;
  return writeProject({ 'site.yml': playbook, ...files });
}

const VAULT = { 'secret.yml': encrypt('word: opened', { label: 'default', password: 'sesame-1' }) };

describe('playhead run', () => {
  it('finds a file of extra variables in the home folder, and adds -v to the setting', async () => {
    const directory = project(['debug: {msg: "{{ word }} at {{ ansible_verbosity }}"}'], '', {
      'home/v.yml': 'word: found',
    });
    const env = { HOME: `${directory}/home`, ANSIBLE_VERBOSITY: '1' };
    expect((await runCli(directory, [...RUN, '-v', '-e', '@~/v.yml'], { env })).stdout).toContain('found at 2');
  });

  it('lists hosts, tasks and tags as ansible-playbook does', async () => {
    const directory = project(
      ['{name: "First\\n", ping: , tags: [b, a]}', 'ping:', '{ping: , tags: never}'],
      'tags: play',
    );
    const { stdout } = await runCli(directory, [...RUN, '-l', 'two', '--list-hosts', '--list-tasks', '--list-tags']);
    expect(stdout.split('\n')).toEqual([
      '',
      'playbook: site.yml',
      '',
      '  play #1 (all): all\tTAGS: [play]',
      "    pattern: ['all']",
      '    hosts (1):',
      '      two',
      '    tasks:',
      '      First',
      '\tTAGS: [a, b, play]',
      '      ping\tTAGS: [play]',
      '      ping\tTAGS: [never, play]',
      '      TASK TAGS: [a, b, never, play]',
      '',
    ]);
  });

  it.each([[[]], [['--syntax-check']]])('shows the line of a load error, with %j', async (flags) => {
    const { code, stderr } = await runCli(project(['debgu:']), [...RUN, ...flags]);
    expect(stderr).toMatch(/site.yml:5:5\n {2}5 \| {3}- debgu:\n.*\^\n {2}Did you mean "debug"/);
    expect(code).toBe(4);
  });

  it.each([
    [['--list'], /ambiguous/],
    [['-f', '0'], /1 or more/],
    [['-k', '--conn-pass-file', 'x'], /cannot be used with/],
  ])('refuses %j', async (flags, wanted) => {
    expect(await runCli(project(['ping:']), [...RUN, ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(wanted),
    });
  });

  it('reads a prompted password from a pipe, and writes JUnit XML', async () => {
    const directory = project(['debug: var=word'], 'vars_files: secret.yml', VAULT);
    const { stdout } = await runCli(directory, [...RUN, '--ask-vault-pass', '--junit', 'out.xml'], {
      input: 'sesame-1\n',
    });
    expect(stdout).toContain('"word": "opened"');
    expect(readFileSync(`${directory}/out.xml`, 'utf8')).toContain('tests="2" failures="0"');
  });

  it('finishes the run when the reader of its output has gone', async () => {
    const directory = project(['command: sleep 0.2', 'command: touch finished']);
    const run = startCli(directory, RUN);
    await run.sees('PLAY');
    run.child.stdout.destroy();
    expect((await run.done).code).toBe(0);
    expect(existsSync(`${directory}/finished`)).toBe(true);
  });

  it('waits without a terminal only if told to, and cancels on SIGTERM', async () => {
    const directory = project(['pause:', 'debug: msg=beyond']);
    expect((await runCli(directory, RUN)).stdout).toContain('beyond');
    const run = startCli(directory, [...RUN, '--gates=wait']);
    await run.sees('Waiting for an answer');
    run.child.kill('SIGTERM');
    expect(await run.done).toMatchObject({ code: 99, stdout: expect.not.stringContaining('beyond') });
  });
});

describe.skipIf(lacksTerminal())('playhead run in a terminal', () => {
  const start = (directory: string, ...flags: string[]) => startCli(directory, [...RUN, ...flags], { terminal: true });

  it.each([
    ['\r', 1, false],
    ['y\r', 0, true],
  ])('asks before an empty limit file lets it run on all hosts', async (keys, exitCode, ran) => {
    const run = start(project(['ping:'], '', { 'site.retry': '\n' }), '--limit', '@site.retry');
    await run.answers('Run on all hosts? (y/N) ', keys);
    const { code, stdout } = await run.done;
    expect([code, stdout.includes('ok: [two]')]).toEqual([exitCode, ran]);
  });

  it('takes input for a pause, hides it where asked, and lets a timed pause be cut short', async () => {
    const run = start(
      project([
        '{pause: {prompt: Which?}, register: open}',
        '{pause: {prompt: Secret?, echo: false}, register: hidden}',
        'pause: minutes=10',
        'debug: msg="{{ open.user_input }} {{ hidden.user_input | length }}"',
      ]),
    );
    await run.sees('waits for one, two');
    await run.answers('with Ctrl-C: ', 'blue\r');
    await run.answers('(input is hidden): ', 'hunter2\r');
    await run.answers('continue now', '\r');
    const { code, stdout } = await run.done;
    expect(stdout).toContain('"msg": "blue 7"');
    expect(stdout).not.toContain('hunter2');
    expect(code).toBe(0);
  });

  it('does not take an earlier Enter for an answer, and aborts on Ctrl-C', async () => {
    const run = start(project(['command: sleep 0.5', 'pause:', 'debug: msg=beyond']));
    await run.answers('TASK [command]', '\r\r');
    await run.answers('with Ctrl-C: ', '\x03');
    expect(await run.done).toMatchObject({ code: 99, stdout: expect.not.stringContaining('beyond') });
  });

  it('asks for the vault password and vars_prompt, with defaults and confirmation', async () => {
    const prompts =
      'vars_prompt: [{name: size, private: false, default: small}, {name: pin, prompt: PIN, confirm: true}]';
    const run = start(
      project(['debug: msg="{{ word }} {{ size }} {{ pin | length }}"'], `${prompts}\n  vars_files: secret.yml`, VAULT),
      '-J',
    );
    await run.answers('Vault password: ', 'sesame-1\r');
    await run.answers('size [small]: ', '\r');
    for (const keys of ['1111\r', '2222\r', '333\r', '333\r']) await run.answers('PIN: ', keys);
    const { stdout } = await run.done;
    expect(stdout).toContain('"msg": "opened small 3"');
    expect(stdout).not.toContain('sesame-1');
  });

  it('withdraws its question when somebody else answers, and names them', async () => {
    const directory = project(['{pause: {prompt: Which?}, register: given}', 'debug: var=given.user_input']);
    const run = start(directory);
    await run.answers('with Ctrl-C: ', 'half-typ');
    const store = await openStore({ folder: `${directory}/.data` });
    onTestFinished(() => store.close());
    const gate = await vi.waitUntil(async () => (await readOpenGates(store.db))[0], { timeout: 60_000 });
    await answerGate(store, gate.run, gate.id, { action: 'continue', input: 'green' }, 'operator');
    const { code, stdout } = await run.done;
    expect(stdout).toContain('Continued by operator for one, two.');
    expect(stdout).toContain('"given.user_input": "green"');
    expect(code).toBe(0);
  });

  it('steps through tasks', async () => {
    const run = start(project(['a', 'b', 'c', 'd'].map((name) => `debug: msg=ran-${name}`)), '--step', '-l', 'one');
    for (const keys of ['y\r', 'n\r', 'c\r']) await run.answers('(c)ontinue: ', keys);
    expect((await run.done).stdout.match(/ran-\w/g)).toEqual(['ran-a', 'ran-c', 'ran-d']);
  });

  it('holds on a failure, and retries when told to', async () => {
    const run = start(project(['shell: test -e tried || ! touch tried']), '--hold-on-failure', '-l', 'one');
    await run.answers('fail: ', '\r');
    await run.answers('fail: ', 'r\r');
    expect((await run.done).code).toBe(0);
  });
});
