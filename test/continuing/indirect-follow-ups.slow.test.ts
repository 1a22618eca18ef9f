import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { FLUSH, RESTART_PLAY, restart, STOP, write } from './following.ts';
import { breaks, FIXED, play, rollout, say } from './telling.ts';

const DUE = '{set_fact: {due: "{{ conf.changed }}"}}';
const choosing = (condition = 'due') => `{name: Service, ${say(`{{ 'restart' if ${condition} else 'start' }}`)}}`;
const SET = '{set_fact: {due: true}}';
const FILES = { 'set.yml': `- ${SET}`, 'due.yml': 'due: true', 'note.yml': `[{${say('note')}}, {block: [${SET}]}]` };

/** Each leaves `due` true where `conf` has changed. */
const WAYS: [string, string[], string?][] = [
  ['a fact', [DUE]],
  ['a fact that is made from a fact', [DUE.replace('due', 'first'), '{set_fact: {due: "{{ first }}"}}']],
  ['a fact that is set under a condition', ['{set_fact: {due: true}, when: conf is changed}']],
  ['a fact that is not unset', [SET, '{set_fact: {due: false}, when: conf is not changed}']],
  ['a fact that an include sets', ['{include_tasks: set.yml, when: conf is changed}']],
  ['included variables', ['{include_vars: due.yml, when: conf is changed}']],
  ['a fact in hostvars', [DUE], "hostvars[inventory_hostname]['d' ~ 'ue']"],
  ['a group', ['{group_by: {key: due}, when: conf is changed}'], "'due' in group_names"],
  ['a register', ['{debug: {msg: "{{ conf.changed }}"}, register: said}'], 'said.msg'],
];

describe.each(WAYS)('a step that chooses its arguments by a change, through %s,', (_way, steps, condition) => {
  test('is asked about in each restarted play', async () => {
    const story = rollout(play([write(), ...steps, choosing(condition), breaks()]), FILES);
    await story.run();
    const second = await story.run({ wishes: { restartPlay: true }, answer: 'continue' });
    expect([second.asked, story.trace()]).toEqual([['changed-step'], 'restart']);
    const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
    expect([last.code, last.asked, story.trace()]).toEqual([0, ['changed-step'], 'restart']);
  });

  test('follows it up unasked if it had yet to', async () => {
    const story = rollout(play([write(), ...steps, breaks(), choosing(condition)]), FILES);
    await story.run();
    const last = await story.run(RESTART_PLAY);
    expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'restart']);
  });
});

test('the preview tells of that gate', async () => {
  const story = rollout(play([write(), DUE, choosing(), breaks()]));
  await story.run();
  expect((await story.preview(RESTART_PLAY)).a).toContain('ask Service: it had followed up the change in due');
});

test('a restarted play repeats a command that only uses a fact made from the result of a change', async () => {
  const fact = '{set_fact: {file: "{{ conf.dest | basename }}"}}';
  const story = rollout(play([write(), fact, `{${say('{{ file }}')}}`, breaks()]));
  await story.run();
  const last = await story.run(RESTART_PLAY);
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'app.conf app.conf']);
});

test('a restarted play asks also about a repeatable step under such a fact, which would undo the next', async () => {
  const story = rollout(play([write(), DUE, STOP.replace('conf is changed', 'due'), restart('due'), breaks()]));
  await story.run();
  const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
  expect([last.code, last.asked.length, story.trace()]).toEqual([0, 2, 'stopped restart']);
});

describe('a second change', () => {
  const steady = write('tags: repeat_on_continue');
  test.each([
    ['in its arguments', [choosing('conf.changed')]],
    ['through a fact in its arguments', [DUE, choosing()]],
    ['through a fact in its condition', [DUE, restart('due')]],
  ])('is not lost on a finished step that learns of it %s', async (_how, steps) => {
    const story = rollout(play([steady, ...steps, breaks()]));
    await story.run();
    story.edit('undone', 'app.conf');
    const last = await story.run({ ...FIXED, answer: 'retry' });
    expect([last.code, last.asked, story.trace()]).toEqual([0, ['changed-step'], 'restart restart']);
  });

  test('is followed up unasked in a restarted play', async () => {
    const story = rollout(play([write(), DUE, choosing(), breaks()]));
    await story.run();
    story.edit('undone', 'app.conf');
    const last = await story.run(RESTART_PLAY);
    expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'restart restart']);
  });
});

describe.each([
  ['a fact', 'set_fact: {due: true}', ''],
  ['a fact in a loop', 'set_fact: {due: true}, loop: [p, q]', ''],
  ['a register', `${say('note')}, register: due`, 'note '],
  ['a register for all hosts', `${say('note')}, register: due, run_once: true`, 'note '],
  ['a fact in an included file', 'include_tasks: note.yml', 'note '],
])('%s that a handler has set', (_what, setting, before) => {
  const handlers = [`{name: Note, ${setting}}`];
  const noted = [write('notify: Note'), FLUSH];
  const FOLLOWING = restart('due is defined');

  test('is there in a restarted play for a step that has yet to follow it up', async () => {
    const story = rollout(play([...noted, breaks(), FOLLOWING], { handlers }), FILES);
    await story.run();
    await story.run({ wishes: { restartPlay: true } });
    const last = await story.run(RESTART_PLAY);
    expect([last.code, last.asked, story.trace()]).toEqual([0, [], `${before}restart`]);
  });

  test('does not have one repeated unasked', async () => {
    const story = rollout(play([...noted, FOLLOWING, breaks()], { handlers }), FILES);
    await story.run();
    await story.run({ wishes: { restartPlay: true }, answer: 'continue' });
    const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
    expect([last.code, story.trace()]).toEqual([0, `${before}restart`]);
  });
});

test('a fact that a handler has set once is there for each host of a restarted play', async () => {
  const handlers = ['{name: Note, set_fact: {due: true}, run_once: true}'];
  const tasks = [write('notify: Note', '{{ inventory_hostname }}'), FLUSH, breaks('bc'), restart('due is defined')];
  const story = rollout(play(tasks, { hosts: 'a,b,c', handlers }));
  await story.run();
  const last = await story.run(RESTART_PLAY);
  expect([last.code, ...['a', 'b', 'c'].map(story.trace)]).toEqual([0, 'restart', 'restart', 'restart']);
});

describe('a handler that had run does nothing more in a restarted play', () => {
  const noting = (handler: string) =>
    play([write('notify: Note'), FLUSH, breaks()], { handlers: [`{name: Note, ${handler}}`] });
  const [INCLUDING, SAYING] = ['include_tasks: note.yml', `${say('note')}, register: due`];
  const MORE = `[{${say('new')}, register: new}, {block: [{${say('more')}}], rescue: [${SET}]}]`;
  test.each([
    ['its file has new tasks', INCLUDING, INCLUDING, 'note.yml'],
    ['its file has another name', INCLUDING, 'include_tasks: other.yml', 'other.yml'],
    ['it has got run_once', SAYING, `${SAYING}, run_once: true`, 'note.yml'],
  ])('where %s', async (_edit, before, after, file) => {
    const story = rollout(noting(before), FILES);
    await story.run();
    rmSync(join(story.directory, 'note.yml'));
    story.edit(MORE, file);
    story.edit(noting(after));
    const last = await story.run(RESTART_PLAY);
    expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'note']);
  });
});

describe('a failure that a change had caused', () => {
  const rescued = (step: string, rescue = `{${say('mend')}}`) => `{block: [${step}], rescue: [${rescue}]}`;
  const FAIL = '{fail: {}, when: conf is changed}';
  const CASES: [string, string, string[]][] = [
    ['fail', FAIL, []],
    ['fail under a fact', '{fail: {}, when: due}', ['changed-step']],
    ['fail in a loop', '{fail: {}, when: conf is changed, loop: [p]}', []],
    ['fail in an include', '{include_tasks: fail.yml, when: conf is changed}', ['changed-step']],
    ['assert', '{assert: {that: conf is not changed}}', ['changed-step']],
    ['assert of a fact', '{assert: {that: [not due]}}', ['changed-step']],
    ['failed_when', '{debug: {}, failed_when: conf is changed}', ['changed-step']],
    ["a command's failed_when", '{command: "true", failed_when: conf is changed}', ['changed-step']],
    ["a module's failed_when", '{stat: {path: /}, failed_when: due}', ['changed-step']],
    ['a command under a fact', '{command: "false", when: due}', ['changed-step']],
  ];
  const begin = async (step: string) => {
    const story = rollout(play([write(), DUE, rescued(step), breaks()]), { 'fail.yml': '- fail: {}' });
    await story.run();
    return story;
  };

  test.each(CASES)('through %s is not rescued again unasked in a restarted play', async (_how, step, asked) => {
    const story = await begin(step);
    const second = await story.run({ wishes: { restartPlay: true }, answer: 'continue' });
    expect([second.asked, story.trace()]).toEqual([asked, 'mend']);
    const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
    expect([last.code, last.asked, story.trace()]).toEqual([0, asked, 'mend']);
  });

  test('is rescued again for retry, and for a new change', async () => {
    const asking = await begin('{fail: {}, when: due}');
    await asking.run({ ...RESTART_PLAY, answer: 'retry' });
    const changing = await begin(FAIL);
    changing.edit('undone', 'app.conf');
    const { asked } = await changing.run(RESTART_PLAY);
    expect([asking.trace(), changing.trace(), asked]).toEqual(['mend mend', 'mend mend', []]);
  });

  test('fails again where nothing had rescued it', async () => {
    const story = rollout(play([write(), FAIL]));
    await story.run();
    expect((await story.run(RESTART_PLAY)).code).toBe(2);
  });

  test('is asked about where its rescue sets a fact', async () => {
    const story = rollout(play([write(), rescued(FAIL, SET), breaks(), restart('due | default(false)')]));
    await story.run();
    const last = await story.run({ ...RESTART_PLAY, answer: 'retry' });
    expect([last.code, last.asked, story.trace()]).toEqual([0, ['changed-step'], 'restart']);
  });
});
