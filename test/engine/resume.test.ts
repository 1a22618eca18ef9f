import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encrypt } from '../../server/project/vault.ts';
import { continueAll, project, runEngine } from './harness.ts';

const TASKS = `
  tasks:
    - set_fact: {token: "{{ 999999999 | random }}", shape: "{{ {1: 1.0, 'big': 2 ** 70} }}"}
    - {name: First look, debug: {msg: "{{ token }}"}}
    - foreach: side in ['left', 'right']
      block:
        - {name: Count, set_fact: {count: "{{ count | default(0) + item }}"}, loop: [1, 2]}
        - {name: Break, fail: {}, when: "side == 'left' and inventory_hostname == 'b'"}
      rescue:
        - {name: Mend, debug: {msg: mended}, changed_when: true, notify: Restart}
    - {name: Retry, debug: {msg: again}, register: tried, until: tried.attempts == 2, delay: 0}
    - {name: Whole loop, debug: {msg: "{{ item }}"}, loop: [x], register: all, until: "all.results and all.attempts == 2", delay: 0}
    - {name: Ask, pause: {prompt: Go}, when: inventory_hostname != 'c', register: asked}
    - {include_tasks: inner.yml, loop: [1, 2]}
    - {add_host: {name: "new-{{ inventory_hostname }}", groups: fresh}}
    - until: round == 2
      delay: 0
      block:
        - {set_fact: {round: "{{ round | default(0) + 1 }}"}}
    - {name: Last look, debug: {msg: "{{ token }}"}}
    - assert: {that: ["count == 6", "shape | string == \\"{1: 1.0, 'big': 1180591620717411303424}\\"", "groups.fresh | length > 0"]}
  handlers:
    - {name: Restart, debug: {msg: restarted}}
`;

const STABLE = ['type', 'host', 'name', 'status', 'label', 'attempt', 'action', 'exitCode'];
const outline = (events) => events.map((event) => JSON.stringify(event, STABLE));

describe('a run that is resumed from any point of its log', () => {
  test.each([
    ['linear', 'serial: [1, 2]'],
    ['free', 'strategy: free'],
  ])('says and does everything exactly once under %s', async (_strategy, keyword) => {
    const directory = project(`- hosts: a,b,c\n  gather_facts: false\n  ${keyword}${TASKS}`, {
      'inner.yml': '- {name: Inner, debug: {msg: "{{ item }}"}}',
    });
    const whole = await runEngine(directory, { onGate: continueAll });
    expect(whole.code).toBe(0);
    expect(whole.cuts.length).toBeGreaterThan(60);
    // Hosts may interleave in another way after the cut.
    const comparable = (run) => outline(run.events).sort();

    for (const cut of whole.cuts.slice(0, -1)) {
      const resumed = await runEngine(directory, { onGate: continueAll, from: whole.log.slice(0, cut) });
      expect(comparable(resumed), `cut at ${cut}`).toEqual(comparable(whole));
      expect(resumed.events.at(-1).body.recap).toEqual(whole.events.at(-1).body.recap);
      expect(resumed.of('task.started').map(({ task }) => task)).toEqual(
        whole.of('task.started').map(({ task }) => task),
      );
      for (const host of ['a', 'b', 'c']) {
        const tokens = resumed.said(host).filter((message) => typeof message === 'number' && message > 2);
        expect(tokens).toEqual([tokens[0], tokens[0]]);
      }
    }
  });
});

test('to_yaml writes a Vault value encrypted after loops and facts, wherever the run was resumed', async () => {
  const sealed = encrypt(Buffer.from('the-plain-text'), { label: 'default', password: 'pw' });
  const playbook = `
- hosts: a
  gather_facts: false
  vars: {top: !vault ${JSON.stringify(String(sealed))}, db: {key: "{{ top }}"}}
  tasks:
    - set_fact: {one: "{{ top }}", copied: "{{ db }}", nested: {inner: ["{{ top }}"]}}
      register: result
    - {set_fact: {grown: "{{ grown | default([]) + [item] }}", last: "{{ item }}"}, loop: [x, "{{ top }}"]}
    - add_host: {name: added, given: "{{ top }}"}
    - set_fact: {opened: "{{ top | trim }}"}
    - {debug: {msg: "{{ item.value is string and 'plain' in item | to_yaml }}"}, with_dict: "{{ db }}"}
    - {debug: {msg: "{{ 'plain' in [item] | to_yaml }}"}, loop: [x, "{{ top }}"]}
    - debug: {msg: "{{ 'plain' in [one, copied, nested, result, grown, last, hostvars.added.given] | to_yaml }}"}
    - debug: {msg: "{{ 'plain' in [opened] | to_yaml }}"}
`;
  const directory = project(playbook, { pw: 'pw', 'ansible.cfg': '[defaults]\nvault_password_file = pw\n' });
  const whole = await runEngine(directory);
  for (const cut of whole.cuts) {
    const run = cut === whole.log.length ? whole : await runEngine(directory, { from: whole.log.slice(0, cut) });
    expect(run.said('a'), `cut at ${cut}`).toEqual([false, false, false, false, true]);
  }
});

test('before 2.19, text from to_json stays text in the items of loops, wherever the run was resumed', async () => {
  const playbook = `
- hosts: a
  gather_facts: false
  vars: {body: "{{ {'a': 1} | to_json }}"}
  tasks:
    - {debug: {msg: "{{ item.text }}"}, loop: [{text: "{{ body }}"}]}
    - {include_tasks: inner.yml, loop: [{text: "{{ body }}"}, {text: "[2]"}, {text: "{{ [3] | to_json }}"}]}
`;
  const directory = project(playbook, { 'inner.yml': '- debug: {msg: "{{ item.text }}"}' });
  const launch = { ansibleVersion: '2.16.3' };
  const whole = await runEngine(directory, { launch });
  for (const cut of whole.cuts) {
    const from = whole.log.slice(0, cut);
    const run = cut === whole.log.length ? whole : await runEngine(directory, { launch, from });
    expect(run.said('a'), `cut at ${cut}`).toEqual(['{"a": 1}', '{"a": 1}', [2], '[3]']);
  }
});

describe('a step that was in flight', () => {
  const playbook = `
- hosts: a
  gather_facts: false
  tasks:
    - {name: Write, shell: "echo {{ item }} >> trace", loop: [1, 2, 3], notify: After}
  handlers:
    - {name: After, debug: {msg: after}}
`;

  test.each([
    ['retry', '2\n3\n', 0],
    ['continue', '3\n', 0],
    ['fail', '', 2],
  ])('waits for a person, who may %s', async (action, trace, code) => {
    const directory = project(playbook);
    const whole = await runEngine(directory);
    const intents = whole.log.flatMap((entry, index) => (entry.journal?.[0].startsWith('["intent"') ? [index] : []));
    writeFileSync(join(directory, 'trace'), '');
    const resumed = await runEngine(directory, {
      from: whole.log.slice(0, intents[1] + 1),
      attended: false,
      onGate: (gate, run) => run.answer(gate.id, { action }),
    });
    expect(resumed.gates).toMatchObject([{ kind: 'unknown-outcome', hosts: [{ name: 'a' }] }]);
    expect(readFileSync(join(directory, 'trace'), 'utf8')).toBe(trace);
    expect(resumed.code).toBe(code);
  });

  test.each([
    ['loop', playbook.replace('notify: After', 'register: all, until: "all.results and all is success", delay: 0')],
    ['block', playbook.replace(/\{name: Write.*/, '{block: [$&], until: true, delay: 0}')],
  ])('is not sent again by the until of its %s, once a person has failed the host', async (_what, repeating) => {
    const directory = project(repeating);
    const whole = await runEngine(directory);
    writeFileSync(join(directory, 'trace'), '');
    const resumed = await runEngine(directory, {
      from: whole.log.slice(0, whole.log.findLastIndex(({ journal }) => journal?.[0].startsWith('["intent"')) + 1),
      onGate: (gate, run) => run.answer(gate.id, { action: 'fail' }),
    });
    expect([resumed.code, readFileSync(join(directory, 'trace'), 'utf8')]).toEqual([2, '']);
  });
});

test('a retry after a resume sends the command as it was first rendered', async () => {
  const directory = project(`
- hosts: a
  gather_facts: false
  tasks:
    - shell: "echo {{ lookup('pipe', 'echo >> asked; wc -l < asked') | trim }} >> trace"
      register: tried
      until: tried.attempts == 2
      delay: 0
`);
  const whole = await runEngine(directory);
  const between = whole.log.findIndex(({ event }) => event?.type === 'host.retry') + 1;
  const resumed = await runEngine(directory, { from: whole.log.slice(0, between) });
  expect([resumed.code, resumed.gates]).toEqual([0, []]);
  expect(readFileSync(join(directory, 'trace'), 'utf8')).toBe('1\n1\n1\n');
});
