import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { fromNow } from '../../server/store/clock.ts';
import { lacks } from '../support/programs.ts';
import { eventually, startServer } from '../support/server.ts';
import { startSshd } from '../support/sshd.ts';
import { killRunner, withStoreAt } from '../support/team.ts';

const note = (what) => `echo {{ who }} ${what} >> {{ log }}`;
const work = `${note('begins')}; until [ -e {{ log }}.go ] || [ {{ who }} != first ]; do sleep 0.05; done; ${note('ends')}`;
/** It lasts until the project is removed. */
const daemon = 'while [ -d {{ playbook_dir }} ]; do sleep 0.5; done';
const play = (task) => JSON.stringify([{ hosts: 'fleet', gather_facts: false, tasks: [{ shell: work, ...task }] }]);
const FILES = {
  'command.yml': play({}),
  'delegated.yml': play({ delegate_to: 'host2' }),
  'job.yml': play({ async: 600, poll: 1 }),
  'daemons.yml': JSON.stringify([
    {
      hosts: 'fleet',
      gather_facts: false,
      tasks: [
        { shell: daemon, async: 600, poll: 0 },
        { shell: `(${daemon}) >/dev/null 2>&1 &`, async: 600, poll: 1 },
        { shell: work },
      ],
    },
  ]),
  'twice.yml': JSON.stringify([
    {
      hosts: 'fleet',
      gather_facts: false,
      tasks: [
        { add_host: { name: 'extra', ansible_connection: 'local' } },
        { shell: work, delegate_to: 'extra' },
        { shell: `${note('goes on')}; ${daemon}`, delegate_to: 'extra', when: 'who == "first"' },
      ],
    },
  ]),
  'added.yml': JSON.stringify([
    {
      hosts: 'fleet',
      gather_facts: false,
      tasks: [{ add_host: { name: 'extra', ansible_connection: 'local' } }, { shell: work, delegate_to: 'extra' }],
    },
  ]),
};

const unfit = lacks('sshd') || lacks('Linux', process.platform === 'linux');

// With 0 days a run's journal goes as soon as it has ended.
describe.skipIf(unfit).each(['14', '0'])('the lock of a killed run that can be continued for %s days', (days) => {
  let sshd, server;
  beforeAll(async () => {
    sshd = await startSshd({ hosts: 3 });
    const files = { ...FILES, hosts: readFileSync(sshd.inventory, 'utf8') };
    server = await startServer({ files, env: { PLAYHEAD_CONTINUE_DAYS: days } });
  });
  afterAll(async () => {
    await server?.stop();
    await sshd?.stop();
  });

  /** Kills a run in the middle of its command, and gives the gate at which the next one then waits. */
  async function interrupt(playbook, name) {
    const log = join(server.root, name);
    const launch = (who, limit) => server.launch({ playbook, inventory: ['hosts'], limit, extraVars: { who, log } });
    const first = await launch('first', 'host0');
    await eventually(() => existsSync(log));
    const second = await launch('second', 'host1');
    await killRunner(server, first);
    const isIt = ({ title }) => title.includes('last commands');
    const gate = (await server.waitFor(second, ({ openGates }) => openGates.some(isIt))).openGates.find(isIt);
    const noted = () => readFileSync(log, 'utf8').trim().split('\n');
    return { first, second, gate, launch, noted, release: () => writeFileSync(`${log}.go`, '') };
  }

  const sent = [
    ['command.yml', 'host0'],
    ['delegated.yml', 'host2'],
    ['job.yml', 'host0'],
    ['daemons.yml', 'host0'],
  ];
  it.each(days === '0' ? [] : sent)('passes on once what %s had sent to %s has ended', async (playbook, host) => {
    const { first, second, gate, noted, release } = await interrupt(playbook, playbook);
    try {
      expect(gate).toMatchObject({ lock: { run: first }, prompt: expect.stringContaining(`running on ${host}.`) });
    } finally {
      release();
    }
    await server.waitFor(second, 'succeeded');
    expect(noted()).toEqual(['first begins', 'first ends', 'second begins', 'second ends']);
  });

  it('is waited for although the run is cancelled, and so is the run that waited', async () => {
    const { first, second, launch, noted, release } = await interrupt('command.yml', 'cancelled');
    for (const id of [first, second]) await server.post(`/runs/${id}/cancel`);
    await server.waitFor(second, 'cancelled');
    const third = await launch('third', 'host1');
    await server.waitFor(third, ({ waitsFor }) => waitsFor?.run === first).finally(release);
    await server.waitFor(third, 'succeeded');
    expect(noted()).toEqual(['first begins', 'first ends', 'third begins', 'third ends']);
  });

  it.each(['resume', 'continue'])('is waited for after %s and then cancel', async (way) => {
    const log = join(server.root, way);
    const launch = (who) =>
      server.launch({ playbook: 'command.yml', inventory: ['hosts'], limit: 'host0', extraVars: { who, log } });
    const first = await launch('first');
    await eventually(() => existsSync(log));
    await killRunner(server, first);
    const made = await server.post(`/runs/${first}/${way}`);
    const again = way === 'resume' ? first : made.id;
    await server.waitFor(again, ({ openGates }) => openGates[0]?.kind === 'unknown-outcome');
    await server.post(`/runs/${again}/cancel`);
    await server.waitFor(again, 'cancelled');
    const second = await launch('second');
    await server
      .waitFor(second, ({ waitsFor, status }) => waitsFor?.run === first || status === 'succeeded')
      .finally(() => writeFileSync(`${log}.go`, ''));
    await server.waitFor(second, 'succeeded');
    expect(readFileSync(log, 'utf8')).toBe('first begins\nfirst ends\nsecond begins\nsecond ends\n');
  });

  it.each(['resume', 'continue'])('is not waited for once a person has answered after %s', async (way) => {
    const log = join(server.root, `answered-${way}`);
    const launch = (who) =>
      server.launch({ playbook: 'twice.yml', inventory: ['hosts'], limit: 'host0', extraVars: { who, log } });
    const first = await launch('first');
    await eventually(() => existsSync(log));
    await killRunner(server, first).finally(() => writeFileSync(`${log}.go`, ''));
    const made = await server.post(`/runs/${first}/${way}`);
    const again = way === 'resume' ? first : made.id;
    const { openGates } = await server.waitFor(again, (run) => run.openGates[0]?.kind === 'unknown-outcome');
    await server.post(`/runs/${again}/gates/${openGates[0].id}`, { action: 'continue' });
    // Cancel leaves this step without an outcome too, on a host at which the next run cannot look.
    await eventually(() => readFileSync(log, 'utf8').includes('goes on'));
    await server.post(`/runs/${again}/cancel`);
    await server.waitFor(again, 'cancelled');
    const isSettled = ({ waitsFor, status }) => waitsFor?.run === first || status === 'succeeded';
    expect((await server.waitFor(await launch('second'), isSettled)).status).toBe('succeeded');
  });

  it('passes on 15 minutes after the interruption, with a warning, where it cannot look', async () => {
    const { first, second, launch, noted, release } = await interrupt('added.yml', 'expired');
    const age = (minutes) =>
      withStoreAt(server.data, ({ db }) =>
        db
          .updateTable('lock_claims')
          .set({ abandoned_at: fromNow(-minutes * 60_000) })
          .where('run', '=', first)
          .execute(),
      );
    try {
      await server.post(`/runs/${second}/cancel`);
      await server.waitFor(second, 'cancelled');
      await age(12);
      const third = await launch('third', 'host1');
      await server.waitFor(third, ({ waitsFor }) => waitsFor?.run === first);
      await age(15);
      await server.waitFor(third, 'succeeded');
      expect(noted()).toEqual(['first begins', 'third begins', 'third ends']);
      expect((await server.request('GET', `/runs/${third}/log`)).text).toContain('may still be running on extra');
    } finally {
      release();
    }
  });

  it('says where it cannot look, and a person may override it for good', async () => {
    const { second, gate, launch } = await interrupt('added.yml', 'unseen');
    expect(gate.prompt).toMatch(/ended on extra cannot be seen.*not in this run's inventory/);
    await server.post(`/runs/${second}/gates/${gate.id}`, { action: 'continue' });
    await server.waitFor(second, 'succeeded');
    await server.waitFor(await launch('third', 'host1'), 'succeeded');
  });
});
