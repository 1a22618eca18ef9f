import { describe, expect, test } from 'vitest';
import { FLUSH, NOTIFY, RELAY, RESTART_PLAY, restart, STOP, write } from './following.ts';
import { breaks, FIXED, play, rollout, say } from './telling.ts';

const WHEN = 'when: conf is changed';
const unnamed = (more = WHEN, word = 'restart') => `{${say(word)}, ${more}}`;
/** Another text that leaves the same trace. */
const edited = (more = WHEN) => unnamed(more, "'restart'");
const failing = (more = '') =>
  `{name: Restart, ${say('restart')}, failed_when: true, ${WHEN}, register: restarted, ${more}}`;
const CHANGED = `"{{ [conf] | select('changed') | list }}"`;

describe('a restarted play asks about a follow-up that', () => {
  const fact = (value) => `{set_fact: {due: "{{ ${value} }}"}}`;
  const include = (when) => `{include_tasks: more.yml, when: ${when}}`;
  const ENDS = '{meta: end_host, when: conf is not changed}';
  const CHOICE = "{{ 'restart' if conf.changed else 'start' }}";
  const choosing = (more = '') => unnamed(more, CHOICE);
  const chosen = unnamed(`vars: {word: "${CHOICE}"}`, '{{ word }}');
  const inLoop = `{block: [{${say('restart')}}], loop: ${CHANGED}}`;
  test.each([
    ['has no name and was edited', [unnamed()], [edited()]],
    ['was renamed and edited', [restart()], [edited(`name: Bounce, ${WHEN}`)]],
    ['has moved into an include', [restart()], ['{include_tasks: more.yml}']],
    ['has got a loop', [restart()], [restart().replace('register:', 'loop: [p], register:')]],
    ['has lost its loop', [restart().replace('register:', 'loop: [p], register:')], [restart()]],
    ['has another item', [unnamed(`name: R, ${WHEN}, loop: [p]`)], [unnamed(`name: R, ${WHEN}, loop: [q]`)]],
    ['has no name, was edited and loops over the change', [unnamed(`loop: ${CHANGED}`)], [edited(`loop: ${CHANGED}`)]],
    ['reads an edited fact', [fact('conf is changed'), restart('due')], [fact('conf.changed'), restart('due')]],
    ['is behind an edited include', [include('conf is changed')], [include('conf.changed')]],
    ['is behind a meta task', [ENDS, unnamed('')], [ENDS, unnamed('')]],
    ["is in a block's loop", [inLoop], [inLoop]],
    ['chooses its arguments by the change', [choosing()], [choosing()]],
    ['does so under another condition', [choosing('when: 1 == 1')], [choosing('when: 1 == 1')]],
    ['does so through a variable', [chosen], [chosen]],
    [
      'is repeatable, has no name and was edited',
      [STOP, restart()],
      [STOP.replace('stopped', 'halted'), restart()],
      'stopped restart',
    ],
    ['only notifies, has no name and was edited', [RELAY, FLUSH], [RELAY.replace('{}', '{msg: due}'), FLUSH]],
    [
      'only notifies, and was edited',
      [RELAY.replace('{}', '{}, name: R'), FLUSH],
      [RELAY.replace('{}', '{msg: due}, name: R'), FLUSH],
    ],
  ])('%s', async (_how, before, after, trace = 'restart') => {
    const handlers = [restart('true')];
    const story = rollout(play([write(), ...before, breaks()], { handlers }), {
      'more.yml': `- ${edited('name: Restart')}`,
    });
    await story.run();
    story.edit(play([write(), ...after, breaks()], { handlers }));
    // A preview does not evaluate a new fact or include.
    if (!/set_fact|include_tasks/.test(after[0]))
      expect((await story.preview(RESTART_PLAY)).a.join('\n')).toMatch(/^ask |after a gate/m);
    // Leaving it out once is no licence for the run after.
    const second = await story.run({ wishes: { restartPlay: true }, answer: 'continue' });
    expect([second.asked, story.trace()]).toEqual([['changed-step'], trace]);
    const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
    expect([last.code, story.trace()]).toEqual([0, trace]);
  });

  test('chooses its arguments by the change, and has moved into an include', async () => {
    const story = rollout(play([write(), choosing('name: R'), '{include_tasks: more.yml}', breaks()]), {
      'more.yml': '[]',
    });
    await story.run();
    story.edit(play([write(), '{include_tasks: more.yml}', breaks()]));
    story.edit(`- ${choosing('name: R')}`, 'more.yml');
    const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
    expect([last.code, last.asked, story.trace()]).toEqual([0, ['changed-step'], 'restart']);
  });

  test('is a handler without a name, and was edited', async () => {
    const tasks = [write(), NOTIFY, FLUSH, breaks()];
    const story = rollout(play(tasks, { handlers: [unnamed(`listen: Restart, ${WHEN}`)] }));
    await story.run();
    story.edit(play(tasks, { handlers: [edited(`listen: Restart, ${WHEN}`)] }));
    const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
    expect([last.code, last.asked, story.trace()]).toEqual([0, ['changed-step'], 'restart']);
  });

  test('was cut off', async () => {
    const slow = `{shell: "echo restart >> {{ playbook_dir }}/a.trace; sleep 30", ${WHEN}, timeout: 1}`;
    const story = rollout(play([write(), slow]));
    await story.run();
    const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
    expect([last.code, last.asked]).toEqual([0, ['unknown-outcome']]);
  });
});

test.each([
  [
    'whose failure was ignored',
    [failing('ignore_errors: true'), unnamed('when: restarted is failed', 'mend')],
    'restart mend',
  ],
  ['whose items failed', [failing('ignore_errors: true, loop: [p, q]')], 'restart restart'],
  ['whose failure was rescued', [`{block: [${failing()}], rescue: [{${say('mend')}}]}`], 'restart mend'],
])('a restarted play does not repeat a follow-up %s', async (_which, steps, trace) => {
  const story = rollout(play([write(), ...steps, breaks()]));
  await story.run();
  await story.run({ wishes: { restartPlay: true } });
  const last = await story.run(RESTART_PLAY);
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], trace]);
});

test('a restarted play does not repeat a follow-up whose register was renamed', async () => {
  const text = play([write(), restart('due'), breaks()], { head: 'vars: {due: "{{ conf is changed }}"},' });
  const story = rollout(text);
  await story.run();
  story.edit(text.replaceAll(' conf', ' written'));
  const last = await story.run(RESTART_PLAY);
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'restart']);
});

test.each([
  ['that had failed', [failing()], [restart()], 'restart restart'],
  ['that is added', [restart()], [restart(), unnamed(WHEN, 'new')], 'restart new'],
  ['that was edited before it had run', [breaks(), unnamed()], [breaks(), edited()], 'restart'],
])('a restarted play runs a follow-up %s without asking', async (_which, before, after, trace) => {
  const story = rollout(play([write(), ...before, breaks()]));
  await story.run();
  story.edit(play([write(), ...after, breaks()]));
  const last = await story.run(RESTART_PLAY);
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], trace]);
});

test('a restarted play repeats a command that only uses the result of a change', async () => {
  const story = rollout(play([write(), unnamed('', '{{ conf.dest | basename }}'), breaks()]));
  await story.run();
  const last = await story.run(RESTART_PLAY);
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'app.conf app.conf']);
});

test('a repeated block asks about a follow-up that has no name and was edited', async () => {
  const block = (step) => play([`{block: [${write()}, ${step}, ${breaks()}], always: [{debug: {}}]}`]);
  const story = rollout(block(unnamed()));
  await story.run();
  story.edit(block(edited()));
  const onGate = (gate, run) => run.answer(gate.id, { action: gate.kind === 'failed-block' ? 'retry' : 'continue' });
  const last = await story.run({ ...FIXED, onGate });
  expect([last.code, last.asked, story.trace()]).toEqual([0, ['failed-block', 'changed-step'], 'restart']);
});
