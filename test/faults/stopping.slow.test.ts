import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runnerPid } from '../../server/store/runner-identity.ts';
import { playbook } from '../server/playbooks.ts';
import { startCli } from '../support/cli.ts';
import { isRunning } from '../support/processes.ts';
import { lacks } from '../support/programs.ts';
import { eventually, writeFiles } from '../support/server.ts';
import { startRig } from './rig.ts';
import { expectWholeLog, readTrace, writeTrace } from './trace.ts';

const ENDED = ['succeeded', 'failed', 'cancelled'];
const note = (word) => `{name: ${word}, shell: "echo ${word} >> {{ scratch }}/trace"}`;
const ENDLESS_LOOPS = `${'{% for i in range(99999) %}'.repeat(3)}${'{% endfor %}'.repeat(3)}`;

const FILES = {
  // One child in the background, and one that has left the process group and ignores TERM.
  'family.yml': playbook([
    `shell: cd {{ scratch }}; sleep 300 & first=$!; setsid sh -c 'trap "" TERM; exec sleep 300' & echo $$ $first $! >> trace; wait`,
    note('after'),
  ]),
  'local.yml': playbook([
    `{shell: "cd {{ scratch }}; sleep 300 & echo $PPID $$ $! >> trace; wait", connection: local}`,
  ]),
  'gate.yml': playbook([note('before'), 'pause:', note('after')]),
  'waits.yml': playbook([
    'shell: cd {{ scratch }}; echo $$ >> pids; echo began >> trace; until rm go; do sleep 0.05; done',
    note('after'),
  ]),
  'steps.yml': playbook(['one', 'two', 'three', 'four'].map(note)),
  'loops.yml': playbook([note('before'), `debug: {msg: "${ENDLESS_LOOPS}"}`]),
  'regex.yml': playbook([note('before'), `debug: {msg: "{{ ('a' * 99) is match('(a+)+b') }}"}`]),
  'busy.yml': playbook([`{debug: {msg: "{{ 'x' * 9999 }}"}, loop: "{{ range(99999) | list }}"}`]),
};

/** In hundredths of a second. */
function cpuTicks(pid) {
  return Number(readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')[11]);
}

describe.skipIf(lacks('sshd') || lacks('setsid'))('a run over SSH', () => {
  let rig, server, host;
  beforeAll(async () => {
    rig = await startRig(FILES);
    ({ server } = rig);
    [host] = rig.hosts;
  });
  afterAll(() => rig?.stop());

  function launch(name, more = {}) {
    writeTrace(host, []);
    return server.launch({ playbook: name, inventory: ['proxied'], limit: host.name, ...more });
  }
  const begun = () => eventually(() => readTrace(host)[0], 'the first command');
  async function answer(id, kind, action) {
    const { openGates } = await server.waitFor(id, (run) => run.openGates[0]?.kind === kind);
    await server.post(`/runs/${id}/gates/${openGates[0].id}`, { action });
    return openGates[0];
  }
  async function killAtGateAndResume(id) {
    await server.waitFor(id, (run) => run.openGates.length > 0);
    await rig.killRunner(id);
    await server.waitFor(id, 'interrupted');
    await server.post(`/runs/${id}/resume`);
  }

  it('stops its remote commands and their children on Cancel', async () => {
    const id = await launch('family.yml');
    const family = await begun();
    expect(family.split(' ').map(isRunning)).toEqual([true, true, true]);
    await server.post(`/runs/${id}/cancel`);
    await server.waitFor(id, 'cancelled');
    await eventually(() => !family.split(' ').some(isRunning), 'the commands to end', 10_000);
    expect(readTrace(host)).toEqual([family]);
  });

  it('does the same on Ctrl-C in a terminal', async () => {
    writeTrace(host, []);
    const cli = startCli(server.project, ['run', '-i', 'hosts', '-l', host.name, 'family.yml'], { terminal: true });
    const family = await begun();
    cli.child.stdin.write('\x03');
    const { code, stdout } = await cli.done;
    expect(code).toBe(99);
    expect(stdout).toContain('stopped at "shell" (the run was cancelled)');
    await eventually(() => !family.split(' ').some(isRunning), 'the commands to end', 10_000);
    expect(readTrace(host)).toEqual([family]);
  });

  it('leaves no local shell or command behind a runner that is killed', async () => {
    const id = await launch('local.yml');
    const [shell, ...family] = (await begun()).split(' ');
    family.push(shell, ...readFileSync(`/proc/${shell}/task/${shell}/children`, 'utf8').trim().split(' '));
    await rig.killRunner(id);
    await eventually(() => !family.some(isRunning), 'the shell and all below it to end', 10_000);
  });

  it('silently reopens a link that was cut while it waited at a gate', async () => {
    const id = await launch('gate.yml');
    await server.waitFor(id, 'waiting');
    rig.proxy.cut();
    await answer(id, 'pause', 'continue');
    await server.waitFor(id, 'succeeded');
    expect(readTrace(host)).toEqual(['before', 'after']);
    expect((await server.events(id)).filter(({ type }) => type === 'run.diagnostic')).toEqual([]);
  });

  it('repeats a command whose link was cut only when a person says so', async () => {
    const id = await launch('waits.yml', { holdOnFailure: true });
    await begun();
    rig.proxy.cut();
    const { openGates } = await server.waitFor(id, 'waiting');
    expect([openGates[0].prompt, readTrace(host)]).toEqual([expect.stringContaining('may have run'), ['began']]);
    await answer(id, 'failure', 'retry');
    await eventually(() => readTrace(host).length === 2, 'the second attempt');
    // The first attempt may still be waiting too.
    await eventually(() => {
      writeFileSync(join(host.scratch, 'go'), '');
      return !readFileSync(join(host.scratch, 'pids'), 'utf8').trim().split('\n').some(isRunning);
    }, 'both attempts to end');
    await server.waitFor(id, 'succeeded');
    rmSync(join(host.scratch, 'go'), { force: true });
    expect(readTrace(host)).toEqual(['began', 'began', 'after']);
  });

  it.each(['at its gate', 'before it took effect'])('stays held across a resume, killed %s', async (moment) => {
    const id = await launch('waits.yml');
    await begun();
    await server.post(`/runs/${id}/hold`);
    if (moment !== 'at its gate') {
      await rig.killRunner(id);
      await server.waitFor(id, 'interrupted');
    }
    writeFileSync(join(host.scratch, 'go'), '');
    if (moment === 'at its gate') await killAtGateAndResume(id);
    else await server.post(`/runs/${id}/resume`);
    const kinds = [];
    await eventually(async () => {
      const run = await server.get(`/runs/${id}`);
      for (const gate of run.openGates) {
        expect(readTrace(host)).toEqual(['began']);
        kinds.push((await answer(id, gate.kind, 'continue')).kind);
      }
      return ENDED.includes(run.status);
    }, 'the run to end');
    rmSync(join(host.scratch, 'go'), { force: true });
    expect(kinds.filter((kind) => kind !== 'unknown-outcome')).toEqual(['hold']);
    expect(readTrace(host)).toEqual(['began', 'after']);
    expectWholeLog(await server.events(id));
  });

  it('keeps what was skipped in step mode, and its place, across a resume', async () => {
    const id = await launch('steps.yml', { step: true });
    expect((await answer(id, 'step', 'skip')).title).toBe('one');
    expect((await answer(id, 'step', 'continue')).title).toBe('two');
    await killAtGateAndResume(id);
    expect((await answer(id, 'step', 'finish')).title).toBe('three');
    await server.waitFor(id, 'succeeded');
    expect(readTrace(host)).toEqual(['two', 'three', 'four']);
    expectWholeLog(await server.events(id));
  });

  it('is not resumed under a changed ansible.cfg, or with an edited or added source of a copy', async () => {
    const copying =
      '[{ hosts: all, gather_facts: false, tasks: [{ copy: { src: app.conf, dest: sent }, check_mode: true }, { pause: {} }] }]';
    writeFiles(server.project, { 'ansible.cfg': '[defaults]\n', 'app.conf': 'reviewed', 'copying.yml': copying });
    onTestFinished(() => rmSync(join(server.project, 'ansible.cfg')));
    const id = await launch('copying.yml');
    await server.waitFor(id, 'waiting');
    writeFiles(server.project, {
      'ansible.cfg': '[tags]\nrun = other\n',
      'app.conf': 'edited',
      'files/app.conf': 'added',
    });
    await expect(killAtGateAndResume(id)).rejects.toThrow(
      /has changed: .*ansible\.cfg, .*app\.conf, .*files\/app\.conf/,
    );
  });

  it('can be cancelled inside a template or a regular expression that would never end', async () => {
    const ids = [await launch('loops.yml'), await launch('regex.yml')];
    for (const id of ids) {
      await eventually(() => readTrace(host).length === 2, 'both runs to begin');
      // After its first command, a runner has nothing else to spend this much time on.
      const pid = runnerPid((await rig.row(id)).runner);
      const before = cpuTicks(pid);
      await eventually(() => cpuTicks(pid) > before + 30, 'the runner to be computing');
    }
    for (const id of ids) await server.post(`/runs/${id}/cancel`);
    for (const id of ids) await server.waitFor(id, 'cancelled');
  });

  it('that is suspended in the middle of a commit does not keep the store from others', async () => {
    const id = await launch('busy.yml');
    const pid = runnerPid((await eventually(async () => (await rig.row(id)).last_seq > 5 && rig.row(id))).runner);
    const database = new Sqlite(join(server.data, 'playhead.db'), { timeout: 100 });
    onTestFinished(() => void database.close());
    await eventually(() => {
      process.kill(pid, 'SIGSTOP');
      try {
        database.exec('begin immediate; rollback');
      } catch {
        return true;
      }
      process.kill(pid, 'SIGCONT');
    }, 'a commit');
    await server.waitFor(id, 'interrupted');
    expect(server.output).not.toContain('locked');
    await server.waitFor(await launch('steps.yml'), 'succeeded');
  });
});
