import { describe, expect, test } from 'vitest';
import { FLUSH, NOTIFY, RELAY, RESTART_PLAY, restart, STOP, write } from './following.ts';
import { breaks, FIXED, play, rollout, say } from './telling.ts';

/** Another text that asks for the same state. */
const EDITED = write().replace('content: x', 'content: x, force: true');
const probe = `{name: Probe, ${say('probe')}, when: restarted is changed}`;

const WAYS = [
  ['its play is restarted', write(), write(), RESTART_PLAY],
  ['it was edited', write(), EDITED, FIXED],
  ['it is tagged', write('tags: repeat_on_continue'), write('tags: repeat_on_continue'), FIXED],
  ['its "when" now skips it', write('when: fixed is undefined'), write('when: fixed is undefined'), FIXED],
  ['its items are repeated', write('loop: [p, q]', '{{ item }}'), write('loop: [p, q]', '{{ item }}'), RESTART_PLAY],
  ['its item has gone', write('loop: [p, old]', '{{ item }}'), write('loop: [old]', '{{ item }}'), FIXED],
];

describe.each(WAYS)(
  'a step that had changed its host finds nothing to do, since %s',
  (_why, before, after, options) => {
    test('and what has yet to follow it up runs', async () => {
      const story = rollout(play([before, breaks(), restart(), probe]), { 'old.conf': 'x' });
      await story.run();
      story.edit(play([after, breaks(), restart(), probe]));
      const last = await story.run(options);
      expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'restart probe']);
      expect(last.lines).not.toContain('Write: a changed');
    });

    test('and what had followed it up does not run again, while the rest of the chain does', async () => {
      const story = rollout(play([before, restart(), breaks(), probe]), { 'old.conf': 'x' });
      await story.run();
      story.edit(play([after, restart(), breaks(), probe]));
      const last = await story.run(options);
      expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'restart probe']);
    });
  },
);

test('a change is kept over several runs, and followed up once', async () => {
  const story = rollout(play([write(), breaks(), restart(), probe, '{fail: {}, when: last is undefined}']));
  await story.run();
  await story.run({ wishes: { restartPlay: true } });
  await story.run(FIXED);
  expect(story.trace()).toBe('restart probe');
  const last = await story.run({ ...RESTART_PLAY, launch: { extraVars: { fixed: true, last: true } } });
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], 'restart probe']);
});

test('a step that never changed anything, or says that it never does, registers no change', async () => {
  const quiet = `{${say('look')}, register: looked, changed_when: false}`;
  const story = rollout(play([write('', 'old'), quiet, breaks(), restart('conf is changed or looked is changed')]), {
    'old.conf': 'x',
  });
  await story.run();
  expect([(await story.run(RESTART_PLAY)).code, story.trace()]).toEqual([0, 'look look']);
});

test('each item keeps its own change', async () => {
  const each = `{${say('{{ item.item }}')}, loop: "{{ conf.results }}", when: item is changed}`;
  const story = rollout(play([write('loop: [p, old, q]', '{{ item }}'), breaks(), each]), { 'old.conf': 'x' });
  await story.run();
  await story.run(RESTART_PLAY);
  expect(story.trace()).toBe('p q');
});

test('a command under changed_when registers its fresh output with the earlier change', async () => {
  const count = `{shell: "echo . >> {{ playbook_dir }}/n; grep -c . {{ playbook_dir }}/n", register: conf, changed_when: "conf.stdout == '1'"}`;
  const story = rollout(play([count, breaks(), `{${say('{{ conf.stdout }}')}, when: conf is changed}`]));
  await story.run();
  await story.run(RESTART_PLAY);
  expect(story.trace()).toBe('2');
});

test('a step that changed its host and then failed registers the change once it gets through', async () => {
  const story = rollout(play([write('failed_when: fixed is undefined'), restart()]));
  await story.run();
  expect([(await story.run(FIXED)).code, story.trace()]).toEqual([0, 'restart']);
});

test.each([
  ['a task', write('failed_when: conf is changed'), restart(), 'restart'],
  [
    'a loop',
    write(`loop: [p, old, q], failed_when: "conf is changed and item == 'q'"`, '{{ item }}'),
    `{${say('{{ item.item }}')}, loop: "{{ conf.results }}", when: conf is changed and item is changed}`,
    'p q',
  ],
])('Retry of %s keeps the change of the first try', async (_what, step, followUp, trace) => {
  const story = rollout(play([step, followUp]), { 'old.conf': 'x' });
  await story.run({ launch: { holdOnFailure: true }, answer: 'retry' });
  expect(story.trace()).toBe(trace);
});

test.each([
  ['a fact', ['{set_fact: {due: "{{ conf is changed }}"}}', restart('due')]],
  ['hostvars', [restart('hostvars.a.conf is changed')]],
  ['an include', ['{include_tasks: more.yml, when: conf is changed}']],
  ['a group', ['{group_by: {key: due}, when: conf is changed}', restart("'due' in group_names")]],
  ['another register', ['{debug: {}, changed_when: conf is changed, register: due}', restart('due is changed')]],
  ['a looped include', [`{include_tasks: more.yml, loop: "{{ [conf] | select('changed') | map(attribute='dest') }}"}`]],
  ['a loop', [`{${say('restart')}, loop: "{{ [conf] | select('changed') | map(attribute='dest') | list }}"}`]],
])('a restarted play asks before it follows a change up again through %s', async (_way, steps) => {
  const story = rollout(play([write(), ...steps, breaks()]), { 'more.yml': `- {${say('restart')}}` });
  await story.run();
  const last = await story.run({ ...RESTART_PLAY, answer: 'continue' });
  expect([last.code, last.asked, story.trace()]).toEqual([0, ['changed-step'], 'restart']);
});

const LOOK = '{stat: {path: /}, when: conf is changed, register: seen}';

test.each([
  ['a repeatable step, which would undo a command', [STOP, restart()], [], 'stopped restart'],
  ['a step that only notifies', [RELAY, FLUSH], [restart('true')], 'restart'],
  ['a step whose notification is pending', [RELAY], [restart('true')], 'restart'],
  ['a handler', [NOTIFY, FLUSH], [restart()], 'restart'],
  [
    'a handler, which is still owed',
    [NOTIFY, FLUSH, '{copy: {content: x, dest: "{{ playbook_dir }}/b"}, notify: Restart}'],
    [restart()],
    'restart restart',
  ],
  ['a step that changed nothing', [LOOK, restart('seen is not skipped')], [], 'restart'],
])('a restarted play follows a change up once through %s', async (_what, steps, handlers, trace) => {
  const story = rollout(play([write(), ...steps, breaks()], { handlers }));
  await story.run();
  const last = await story.run(RESTART_PLAY);
  expect([last.code, last.asked, story.trace()]).toEqual([0, [], trace]);
});

test('a second change is followed up again, although its result is that of the first', async () => {
  const line = `{lineinfile: {path: "{{ playbook_dir }}/app.conf", line: x}, register: conf, tags: repeat_on_continue}`;
  const story = rollout(play([line, restart(), breaks()]), { 'app.conf': '' });
  await story.run();
  story.edit('', 'app.conf');
  const last = await story.run({ ...FIXED, answer: 'retry' });
  expect([last.asked, story.trace()]).toEqual([['changed-step'], 'restart restart']);
});

test('the preview tells that a change still counts, and for what it does not', async () => {
  const story = rollout(play([write(), restart(), breaks()]));
  await story.run();
  expect((await story.preview(RESTART_PLAY)).a.slice(0, 2)).toEqual([
    'again Write: its play is restarted. Its earlier change still counts in conf, for steps that have yet to follow it up',
    'again Restart: it is repeated, though not for the change in conf that it had followed up, unless its "when" skips it',
  ]);
});
