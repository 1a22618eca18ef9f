import { describe, expect, test } from 'vitest';
import { applyProgress, endingsOf, noProgress } from '../../shared/run-state/index.ts';
import { breaks, FIXED, play, rollout, say } from './telling.ts';

const handlers = [`{name: Restart, ${say('restart')}}`];
const write = (more = '', name = 'app') =>
  `{name: Write, copy: {content: x, dest: "{{ playbook_dir }}/${name}.conf"}, ${more}}`;

function endings({ events }) {
  const progress = noProgress();
  for (const event of events) applyProgress(progress, event);
  return Object.fromEntries(endingsOf(progress, () => 1).map(({ name, ending }) => [name, ending]));
}

describe('a change that no handler was told of', () => {
  test('notifies once its step gets through, although that finds nothing left to do', async () => {
    const story = rollout(play([write('notify: Restart, failed_when: true')], { handlers }));
    await story.run();
    story.edit(play([write('notify: Restart')], { handlers }));
    expect((await story.run()).lines).toEqual(['Write: a ok', 'Restart: a changed']);
  });

  test('notifies after a Retry too', async () => {
    const story = rollout(play([write('notify: Restart, register: it, failed_when: it is changed')], { handlers }));
    await story.run({ launch: { holdOnFailure: true }, answer: 'retry' });
    expect(story.trace()).toBe('restart');
  });

  test.each([
    ['notify', 'Restart', handlers],
    ['the handler', 'Restrat', [`{name: Restrat, ${say('restart')}}`]],
  ])('notifies once after a misspelling is put right in %s', async (_where, name, now) => {
    const tasks = (topic) => [write(`notify: ${topic}`), '{meta: flush_handlers}', breaks()];
    const story = rollout(play(tasks('Restrat'), { handlers }));
    expect((await story.run()).code).toBe(1);
    story.edit(play(tasks(name), { handlers: now }));
    expect((await story.run()).code).toBe(2);
    expect((await story.run(FIXED)).code).toBe(0);
    expect(story.trace()).toBe('restart');
  });

  test('of a loop notifies when its failing item is dropped, and not again for a new item that changes nothing', async () => {
    const tasks = (items) => [
      write(`notify: Restart, loop: [${items}], failed_when: "item == 'bad'"`, '{{ item }}'),
      '{meta: flush_handlers}',
      breaks(),
    ];
    const story = rollout(play(tasks('one, bad'), { handlers }), { 'two.conf': 'x' });
    await story.run();
    story.edit(play(tasks('one'), { handlers }));
    await story.run();
    story.edit(play(tasks('one, two'), { handlers }));
    expect((await story.run(FIXED)).code).toBe(0);
    expect(story.trace()).toBe('restart');
  });
});

describe('a step that may be a finished one', () => {
  test('is asked about until it has gone out', async () => {
    const story = rollout(play([`{name: Old, ${say('migrate')}}`, breaks()]));
    await story.run();
    story.edit(play([`{name: New, ${say('{{ typo }}')}}`, breaks()]));
    expect((await story.run()).code).toBe(2);
    story.edit(play([`{name: New, ${say('again')}}`, breaks()]));
    expect((await story.run({ answer: 'fail' })).asked).toEqual(['changed-step']);
    expect((await story.run({ ...FIXED, answer: 'continue' })).asked).toEqual(['changed-step']);
    expect(story.trace()).toBe('migrate');
  });

  test('is asked about when it was edited and taken out of an include', async () => {
    const include = '{include_tasks: more.yml}';
    const story = rollout(play([include, breaks()]), { 'more.yml': `- {name: Migrate, ${say('migrate')}}` });
    await story.run();
    story.edit('- debug:', 'more.yml');
    story.edit(play([`{name: Migrate, ${say('again')}}`, include, breaks()]));
    expect((await story.run()).asked).toEqual(['changed-step']);
  });

  test.each([
    ['an include', 'include_tasks: outer.yml'],
    ['a block', 'block: [{include_tasks: inner.yml}]'],
  ])('is none where an item is put first in the loop of %s, unless another has gone', async (_kind, body) => {
    const tasks = (items) => play([`{${body}, loop: [${items}]}`, breaks()]);
    const inner = `- {${say('{{ item }}')}, changed_when: false}`;
    const story = rollout(tasks('p'), { 'outer.yml': '- include_tasks: inner.yml', 'inner.yml': inner });
    await story.run();
    story.edit(tasks('q, p'));
    expect((await story.run()).asked).toEqual([]);
    story.edit(tasks('r, p'));
    expect((await story.run()).asked).toEqual(['changed-step']);
    expect(story.trace()).toBe('p q');
  });
});

test('an owed handler runs once, although its role is included again after the failure', async () => {
  const include = (turn) => `{include_role: {name: app}, vars: {turn: ${turn}}}`;
  const story = rollout(play([include(1), breaks(), include(2)]), {
    'roles/app/tasks/main.yml': `- {name: Deploy, ${say('deploy{{ turn }}')}, notify: Restart}`,
    'roles/app/handlers/main.yml': `- {name: Restart, ${say('restart{{ turn }}')}}`,
  });
  expect((await story.run()).code).toBe(2);
  expect((await story.run(FIXED)).code).toBe(0);
  expect(story.trace()).toBe('deploy1 deploy2 restart2');
});

test('a play that was renamed, and a handler that was renamed and edited, are what they were', async () => {
  const story = rollout(
    play([`{${say('one')}}`, write('notify: Restart'), breaks()], { head: 'name: Old,', handlers }),
  );
  await story.run();
  const now = { head: 'name: New,', handlers: [`{name: Bounce, ${say('bounce')}}`] };
  story.edit(play([`{${say('one')}}`, write('notify: Bounce'), breaks()], now));
  const last = await story.run(FIXED);
  expect([last.code, story.trace()]).toEqual([0, 'one bounce']);
  expect(last.of('handler.completed').map(({ handler }) => handler.name)).toEqual(['Bounce', 'Restart']);
});

test('an edited play is not taken for a new one of its name above it', async () => {
  const story = rollout(play([`{${say('one')}}`, breaks()]));
  await story.run();
  story.edit(`${play(['{debug: {msg: top}}'])}\n${play([`{${say('one')}}`, breaks(), `{${say('two')}}`])}`);
  const last = await story.run(FIXED);
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'one two']);
});

test('the preview takes no tagged step for an edit that a done host lacks', async () => {
  const tasks = [`{name: Drain, ${say('drain')}, tags: repeat_on_continue}`, breaks()];
  const story = rollout(play(tasks, { hosts: 'a,b' }));
  await story.run();
  expect((await story.preview()).b).toEqual([]);
});

test('the preview promises nothing that an edited list may undo', async () => {
  const tasks = (item) => play([write(`loop: [${item}]`), `{name: Seed, ${say('seed')}}`, breaks()]);
  const story = rollout(tasks('one'));
  await story.run();
  story.edit(tasks('two'));
  expect((await story.preview()).a.slice(0, 3)).toEqual([
    expect.stringContaining('again Write: its text was edited. Its new and edited items run'),
    'carry Write: where the list still has the same item',
    'carry Seed: unless "Write" changes the host: then a gate asks',
  ]);
});

test('keywords that only steer the run do not make a step changed', async () => {
  const tasks = [`{${say('one')}}`, breaks()];
  const story = rollout(play(tasks, { head: 'any_errors_fatal: true,' }));
  await story.run();
  story.edit(play(tasks, { head: 'throttle: 1, timeout: 600,' }));
  expect([(await story.run(FIXED)).code, story.trace()]).toEqual([0, 'one']);
});

test('a serial that is added after the failure splits the batch, whose run_once stays done', async () => {
  const tasks = (failing) => [`{${say('once')}, run_once: true}`, breaks(failing), `{${say('deploy')}}`];
  const story = rollout(play(tasks('abc'), { hosts: 'all' }));
  await story.run();
  story.edit(play(tasks('b'), { hosts: 'all', head: 'serial: 1,' }));
  expect(endings(await story.run())).toEqual({ a: 'done', b: 'failed', c: 'stopped' });
  const last = await story.run(FIXED);
  expect(last.of('play.started').map(({ hosts }) => hosts)).toEqual([['b'], ['c']]);
  expect(['a', 'b', 'c'].map(story.trace)).toEqual(['once deploy', 'deploy', 'deploy']);
});

test('a host that seemed done takes the play into which the failed step was to bring it', async () => {
  const story = rollout(
    play([`{${say('first')}}`], { hosts: 'b' }) +
      play([breaks(), '{add_host: {name: b, groups: chosen}}']) +
      play([`{${say('chosen')}}`, '{assert: {that: whole | default(false)}}'], { hosts: 'chosen' }),
  );
  await story.run();
  expect(endings(await story.run(FIXED))).toEqual({ a: 'done', b: 'failed' });
  expect((await story.run({ launch: { extraVars: { fixed: true, whole: true } } })).code).toBe(0);
  expect(story.trace('b')).toBe('first chosen');
});

test('the work of another run is asked about until someone has said to go on', async () => {
  const story = rollout(play([`{${say('one')}}`, breaks()]));
  const [{ machine }] = (await story.run()).of('machine.changed');
  const wishes = { meanwhile: async () => ({ changedSince: [{ run: 'other', machines: [machine] }] }) };
  const asked = [];
  for (const answer of ['abort', 'continue', 'abort']) asked.push((await story.run({ wishes, answer })).asked);
  expect(asked).toEqual([['changed-since'], ['changed-since'], []]);
});

test('a run does not succeed for lack of the task at which it started', async () => {
  const launch = { startAtTask: 'Check' };
  const story = rollout(play([breaks()]));
  await story.run({ launch });
  story.edit(play([breaks().replace('Check', 'Verify')]));
  expect((await story.run({ launch })).code).toBe(1);
});

test('the preview tells which handlers run, and which old result a failed step reads', async () => {
  const tasks = [
    write('notify: Restart'),
    '{name: Probe, command: "false", register: probe, failed_when: false}',
    '{name: Judge, assert: {that: probe.rc == 0}}',
    `{name: Last, ${say('last')}, notify: Reload}`,
  ];
  const story = rollout(play(tasks, { handlers: [...handlers, `{name: Reload, ${say('reload')}}`] }));
  await story.run();
  expect((await story.preview()).a).toEqual([
    'carry Write',
    'carry Probe',
    'run Judge: it failed, and reads probe as "Probe" gave it then. Repeat that step for a fresh result',
    'run Last',
    'run Restart: it is owed',
    'run Reload: if "Last" notifies it',
  ]);
});

test.each([
  ['always', `always: [{${say('tail')}}]`, 'one tail two tail'],
  ['rescue', `rescue: [{${say('tail')}}, ${breaks()}]`, 'one tail two'],
])('what a failed looped include ran before its %s is not run again', async (_section, tail, trace) => {
  const block = `{block: [{include_tasks: "{{ item }}.yml", loop: [one, two]}], ${tail}}`;
  const story = rollout(play([block]), { 'one.yml': `- ${say('one')}` });
  await story.run();
  expect(story.trace()).toBe('one tail');
  story.edit(`- ${say('two')}`, 'two.yml');
  expect((await story.run({ ...FIXED, answer: 'continue' })).code).toBe(0);
  expect(story.trace()).toBe(trace);
});
