// One test for each kind of flaw that tools of this kind have had. Those of `no_log` are in canary.test.ts, and
// those of cross-site requests and paths in ../server/guards.test.ts.
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { project, runEngine } from '../engine/harness.ts';
import { runCli } from '../support/cli.ts';
import { writeProject } from '../support/project.ts';

const PLAY = '- hosts: a\n  gather_facts: false\n';
const play = (tasks, more = '') => `${PLAY}${more}  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;
const failures = (run) =>
  run.of('host.finished').flatMap(({ status, message }) => (status === 'failed' ? [message] : []));

describe('data is never evaluated as a template', () => {
  /** Rendered or evaluated, this leaves a file behind. */
  const CALL = "lookup('pipe', 'touch evaluated')";
  const TEXT = `{{ ${CALL} }}`;
  const USES = [
    'debug: {msg: "{{ data }}"}',
    'debug: {var: data}',
    '{name: "{{ data }}", debug: {msg: "{{ item }}"}, loop: ["{{ data }}"], loop_control: {label: "{{ item }}"}}',
    '{debug: {msg: "{{ item }}"}, with_items: "{{ [data] }}"}',
    '{debug: {msg: "{{ inner }}"}, vars: {inner: "{{ [data | trim, {data: data}] | to_json | from_json }}"}}',
    "debug: {msg: \"{{ data | to_yaml | from_yaml }} {{ lookup('vars', 'data') }} {{ lookup('items', [data]) }}\"}",
    "debug: {msg: \"{{ lookup('template', 'show.j2', template_vars={'passed': data}) }}\"}",
    'set_fact: {copy: "{{ data }}", cacheable: true}',
    'add_host: {name: added, note: "{{ data }}"}',
    'debug: {msg: "{{ copy }} {{ ansible_facts.copy }} {{ hostvars.a.copy }} {{ hostvars.added.note }} {{ vars.copy }}"}',
    '{include_tasks: inner.yml, loop: ["{{ data }}"]}',
    '{foreach: "each in [data]", block: [{debug: {msg: "{{ each }}"}}]}',
    '{block: [{fail: {msg: "{{ data }}"}}], rescue: [{debug: {msg: "{{ ansible_failed_result.msg }}"}}]}',
    '{command: "true", environment: {NOTE: "{{ data }}"}}',
    '{assert: {that: "{{ data }}"}, ignore_errors: true}',
    '{assert: {that: "{{ data[3:-3] }} == 1"}, ignore_errors: true}',
    '{debug: {var: "{{ data[3:-3] }}"}, ignore_errors: true}',
    '{debug: {}, when: "{{ data[3:-3] }}", ignore_errors: true}',
    '{debug: {}, when: "\'{{ data }}\' == 1", ignore_errors: true}',
    '{debug: {}, when: "\'{{ \\"\' ~ \\" ~ data[3:-3] ~ \\" ~ \'\\" }}\' == 1", ignore_errors: true}',
    'pause:',
    '{name: Last, debug: {msg: "{{ copy }}"}}',
  ];
  const files = {
    'data.txt': TEXT,
    'facts/host.fact': JSON.stringify({ note: TEXT }),
    'show.j2': '{{ passed }} {{ data }}',
    'inner.yml': '- debug: {msg: "{{ item }}"}',
  };

  it.each([
    ['a result', '{command: cat data.txt, register: got}', 'got.stdout'],
    ['a fact', 'setup: {fact_path: facts, gather_subset: ["!all", "!min", local]}', 'ansible_local.host.note'],
    ['an answer', '{pause: {prompt: Say}, register: got}', 'got.user_input'],
    ['a file', 'debug:', "lookup('file', 'data.txt')"],
  ])('where it is %s, also after a resume', async (_kind, task, expression) => {
    const directory = project(play([task, ...USES], `  vars: {data: "{{ ${expression} }}"}\n`), files);
    const onGate = (gate, run) => run.answer(gate.id, { action: 'continue', input: TEXT });
    const whole = await runEngine(directory, { onGate });
    const lastGate = whole.log.findLastIndex((entry) => entry.answer);
    const resumed = await runEngine(directory, { onGate, from: whole.log.slice(0, lastGate) });
    for (const run of [whole, resumed]) expect([run.code, run.said('a').at(-1)]).toEqual([0, TEXT]);
    expect(readdirSync(directory)).not.toContain('evaluated');
  });
});

describe('a rendered value adds no module arguments', () => {
  it.each([
    ['copy: dest=out content={{ value }}', 'text dest=elsewhere'],
    ['copy: dest=out content="{{ value }}"', 'text" dest="elsewhere'],
    ['action: copy dest=out content={{ value }}', 'text dest=elsewhere'],
    ['local_action: copy dest=out content={{ value }}', 'text\ndest=elsewhere'],
    ['shell: printf %s "{{ value }}" > out', 'text creates=value.txt chdir=/nowhere executable=/bin/false'],
    ['command: sh -c \'printf %s "$*" > out\' sh {{ value }}', 'text creates=value.txt chdir=/nowhere'],
  ])('in %s', async (task, value) => {
    const directory = project(play([task], `  vars: {value: "{{ lookup('file', 'value.txt') }}"}\n`), {
      'value.txt': value,
    });
    expect(failures(await runEngine(directory))).toEqual([]);
    expect(readFileSync(join(directory, 'out'), 'utf8')).toBe(value);
    expect(existsSync(join(directory, 'elsewhere'))).toBe(false);
  });

  it.each(['copy: dest=out content=text {{ value }}', 'copy: "{{ value }}"', 'action: "copy {{ value }}"'])(
    'where it stands alone, in %s',
    async (task) => {
      const vars = `  vars: {value: "{{ lookup('file', 'value.txt') }}"}\n`;
      const directory = project(play([task], vars), { 'value.txt': 'content=text dest=elsewhere' });
      expect((await runEngine(directory)).code).not.toBe(0);
      expect(existsSync(join(directory, 'elsewhere'))).toBe(false);
    },
  );
});

it("a host's facts do not decide how it is reached", async () => {
  const facts = {
    colour: 'red',
    ansible_host: 'other',
    ansible_ssh_common_args: '-v',
    ansible_python_interpreter: 'other',
  };
  const taken = `debug: {msg: "{{ '${Object.keys(facts)}'.split(',') | select('in', hostvars.a) }}"}`;
  const directory = project(play(['report:', taken]), {
    'library/report': `#!/bin/sh\n# WANT_JSON\necho '${JSON.stringify({ ansible_facts: facts })}'\n`,
  });
  expect((await runEngine(directory)).said('a')).toEqual([['colour']]);
});

describe("the names of JavaScript's own members are names like any other", () => {
  const EXPRESSIONS = [
    "{'a': {}} | json_query('NAME')",
    "{'a': {}} | json_query('a.NAME.name')",
    "{'a': [{}]} | json_query('a[].NAME')",
    "{'NAME': {'x': 1}} | json_query('NAME.x')",
    "{'a': 1} | json_query('{NAME: a}')",
    "[{'NAME': {'x': 1}}, {}] | json_query('merge([0], [1])')",
    "{} | json_query('NAME(@)')",
    "{} | attr('NAME') | default('none')",
    "'NAME' | extract({}) | default('none')",
    "'a' | extract({'a': {}}, 'NAME') | default('none')",
    "[{}] | map(attribute='NAME', default='none') | list",
    "[{}] | selectattr('NAME', 'defined') | list",
    "[1] | map('NAME') | list",
    "[1] | select('NAME') | list",
    "{} | combine({'NAME': {'polluted': 1}}, recursive=true)",
    "[{'key': 'NAME', 'value': {'polluted': 1}}] | items2dict",
    "[{'k': 'NAME'}] | groupby('k')",
    "[{'k': 'NAME'}] | rekey_on_member('k')",
    "{'NAME': {'polluted': 1}} | to_json | from_json | to_nice_yaml | from_yaml",
    "{'NAME': 1} | urlencode",
    "'%(NAME)s' % {}",
    "'x' | hash('NAME')",
    "'x' | comment('NAME')",
    "'http://h' | urlsplit('NAME')",
    "'1.0' is version('1.0', 'NAME')",
    "'1 NAME' | human_to_bytes",
    "1 | human_readable(unit='NAME')",
    "'192.0.2.1' | ipaddr('NAME')",
    "'x' | password_hash('NAME')",
    "'x'.encode('NAME')",
    "1.5 | round(0, 'NAME')",
    "'a' | regex_search('(?P<NAME>a)', '\\\\g<NAME>')",
    "'a' | upper(NAME=1)",
    'namespace(NAME=1).NAME + 1',
    "lookup('NAME')",
    "lookup('env', 'NAME')",
    "lookup('vars', 'NAME', default='none')",
    "lookup('config', 'NAME')",
    "lookup('dict', {'a': 1}, NAME=1)",
    "'NAME' is filter or 'NAME' is test",
    "'NAME' in hostvars or 'NAME' in groups or 'NAME' in vars",
  ];
  const TASKS = [
    ...EXPRESSIONS.map((expression) => `debug: {msg: ${JSON.stringify(`{{ ${expression} }}`)}}`),
    'debug: {NAME: 1}',
    'action: "{{ \'NAME\' }}"',
    'file: {path: ., state: NAME}',
    'stat: {path: playbook.yml, checksum_algorithm: NAME}',
    'setup: {gather_subset: [NAME]}',
    '{ping: {}, connection: NAME, vars: {ansible_connection: NAME}, ignore_unreachable: true}',
    '{ping: {}, become: true, become_user: nobody, become_method: NAME}',
    '{shell: printenv NAME, environment: {NAME: value}, register: printed}',
    'debug: {var: printed.stdout}',
    'set_stats: {data: {NAME: 1}}',
    'set_fact: {NAME: {polluted: 1}}',
    'debug: {var: NAME}',
  ];

  async function outline(word) {
    const tasks = TASKS.map((task) => `    - ${task.replaceAll('NAME', word)}\n`).join('');
    const run = await runEngine(project(`${PLAY}  ignore_errors: true\n  tasks:\n${tasks}`));
    return run.of('host.finished').map(({ status, shown, body, message = '' }, index) => {
      const said =
        shown && status === 'ok'
          ? JSON.stringify(body.result, (key, value) => (key === 'changed' ? undefined : value))
          : '';
      const crashed = /Unexpected error|is not a function|native code|\[object /.test(message) ? message : '';
      return `${TASKS[index]}: ${status} ${said.replaceAll(word, 'NAME')} ${crashed}`;
    });
  }

  it('in templates and arguments', async () => {
    const ordinary = await outline('ordinary');
    expect(ordinary).toHaveLength(TASKS.length);
    for (const name of ['__proto__', 'constructor']) expect(await outline(name)).toEqual(ordinary);
    expect({}).not.toHaveProperty('polluted');
  });
});

it('ansible.cfg in a folder that everybody may write to is not read, unless it is named', async () => {
  const directory = writeProject({
    'ansible.cfg': '[defaults]\nvault_password_file = ./planted\n',
    planted: '#!/bin/sh\ntouch "$(dirname "$0")/ran"; echo password\n',
    'site.yml': '- {hosts: localhost, gather_facts: false, tasks: [debug: {}]}',
  });
  chmodSync(directory, 0o777);
  const { code, stderr } = await runCli(directory, ['run', 'site.yml']);
  expect([code, stderr, existsSync(join(directory, 'ran'))]).toEqual([
    0,
    expect.stringContaining('is not read'),
    false,
  ]);
  await runCli(directory, ['run', 'site.yml'], { env: { ANSIBLE_CONFIG: 'ansible.cfg' } });
  expect(existsSync(join(directory, 'ran'))).toBe(true);
});
