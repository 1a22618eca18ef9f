import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { packagesOfAnsible } from '../../server/config/installed-ansible.ts';
import { ANSIBLE_PYTHON } from '../support/ansible.ts';
import { runCli, startCli } from '../support/cli.ts';
import { isRunning } from '../support/processes.ts';
import { lacks } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { freePort, startSshd } from '../support/sshd.ts';
import { pluginProject, WITH_ANSIBLE } from './project.ts';

/** Nothing is done after a fork, such as seeding `random`. */
const AS_PYTHON_3_6 = 'import os; os.register_at_fork = lambda **_: None';

function storedBy(directory: string): string {
  const entries = readdirSync(join(directory, '.data'), { recursive: true, withFileTypes: true });
  return entries
    .flatMap((each) => (each.isFile() ? readFileSync(join(each.parentPath, each.name), 'latin1') : []))
    .join();
}

describe.skipIf(lacks('ansible-playbook', ANSIBLE_PYTHON) || lacks('sshd'))('a bridged module over SSH', () => {
  let sshd: Awaited<ReturnType<typeof startSshd>>;
  beforeAll(async () => {
    sshd = await startSshd();
  });
  afterAll(() => sshd.stop());
  const args = (): string[] => [
    'run',
    '-i',
    sshd.inventory,
    'site.yml',
    '-e',
    `ansible_python_interpreter=${ANSIBLE_PYTHON}`,
  ];

  it('works in loops, until, check mode and async, with facts, diffs and action plugins', async () => {
    const directory = pluginProject(
      'fleet',
      `
    - {tally: {path: "{{ scratch }}/count"}, loop: [1, 2], register: looped, environment: {COLOUR: red}, diff: true}
    - {tally: {path: "{{ scratch }}/count"}, until: repeated.count == 4, delay: 0, register: repeated}
    - {tally: {path: "{{ scratch }}/dry"}, check_mode: true, register: dry}
    - {tally: {path: "{{ scratch }}/count"}, async: 60, poll: 1, register: waited}
    - {tally: {path: "{{ scratch }}/count"}, delegate_to: localhost, register: delegated}
    - {tally: {wait: soon}, ignore_errors: true, register: refused}
    - courier: {there: "{{ scratch }}/it's here", back: "{{ playbook_dir }}/back"}
      vars: {greeting: "{{ 'hello' }}", hostile: "{{ waited.trap }}", unused: "{{ nowhere }}"}
    - {stat: {path: "{{ scratch }}/dry"}, register: untouched}
    - {group: {name: nobody-has-this, state: absent, local: true}, check_mode: true, register: fallen_back}
    - assert:
        that:
          - looped.results | map(attribute='count') == [1, 2]
          - looped.results[0].over_ssh and looped.results[0].colour == 'red'
          - repeated.attempts == 2
          - dry is changed and not untouched.stat.exists and fallen_back.name == 'nobody-has-this'
          - waited.count == 5 and waited is finished
          - not delegated.over_ssh and tallied == 6
          - refused is failed and 'path' in refused.msg`,
    );
    mkdirSync(join(directory, 'tmp'));
    const env = { ...WITH_ANSIBLE, TMPDIR: join(directory, 'tmp') };
    const { stdout, stderr, code } = await runCli(directory, args(), { env });
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toContain('-fewer\n+more');
    expect(readFileSync(join(directory, 'back'), 'utf8')).toBe(`hello ${sshd.hosts[0].scratch} {{ 6 * 7 }}`);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  });

  it('tells when a deprecated feature goes, and gives a traceback where that is asked for', async () => {
    const module = `from ansible.module_utils.basic import AnsibleModule
module = AnsibleModule({})
module.deprecate("Shouting is rude", version="9.0.0", collection_name="shop.tools")
module.fail_json("No such shelf", exception=KeyError("shelf"))
`;
    const tasks = `
    - {shout: {}, ignore_errors: true, register: shouted}
    - debug: {msg: "{{ shouted.deprecations[0].version }} {{ shouted.deprecations[0].collection_name }} {{ 'KeyError' in shouted.exception }}"}`;
    const directory = pluginProject('fleet', tasks, { 'library/shout.py': module });
    for (const [setting, traced] of [
      ['never', 'False'],
      ['error', 'True'],
    ]) {
      const { stdout, stderr } = await runCli(directory, args(), {
        env: { ...WITH_ANSIBLE, ANSIBLE_DISPLAY_TRACEBACK: setting },
      });
      expect(stdout).toContain(`9.0.0 shop.tools ${traced}`);
      expect(stderr).toContain('Shouting is rude (to be removed in version 9.0.0 of shop.tools)');
    }
  });

  it('keeps no_log tasks and options out of the output and the store', async () => {
    const directory = pluginProject(
      'fleet',
      `
    - {tally: {path: "{{ scratch }}/secret", phrase: "{{ 'canary' ~ '-option' }}"}}
    - {tally: {path: "{{ scratch }}/{{ 'canary' ~ '-task' }}/x"}, no_log: true, ignore_errors: true}
    - {command: "echo {{ 'canary' ~ '-option' }} {{ 'plain' ~ '-word' }}"}`,
    );
    const { stdout, stderr, code } = await runCli(directory, [...args(), '-vvv'], { env: WITH_ANSIBLE });
    expect(code, stdout + stderr).toBe(0);
    expect(stdout + stderr).not.toContain('canary-task');
    const stored = storedBy(directory);
    expect(stored).toContain('plain-word');
    expect(stored).not.toMatch(/canary-(?:option|task)/);
  });

  it('keeps them out where the crashed module computes which options they are', async () => {
    const specs = {
      flag: 'spec = dict(knock=dict(no_log=bool(1)))',
      shared: 'HIDDEN = dict(no_log=True)\nspec = dict(knock=HIDDEN)',
      made: 'def option(**more):\n    return more\nspec = dict(knock=option(no_log=True))',
      named: 'spec = {name: dict(no_log=True) for name in ["knock"]}',
      renamed: 'spec = {"kn" + name: each for name, each in dict(ock=dict(no_log=True)).items()}',
      aliased: 'spec = dict(pin=dict(no_log=True, aliases=["kn" + "ock"]))',
      later: 'spec = dict(knock={})\nfor each in spec.values():\n    each["no_log"] = True',
      defaulted: 'spec = dict(knock={})\nspec["knock"].setdefault("no_log", True)',
      imported: 'from ansible.module_utils.hiding import hide\nspec = hide(dict(knock={}))',
    };
    const moduleWith = (spec: string): string => `from ansible.module_utils.basic import AnsibleModule
${spec}
module = AnsibleModule(dict(spec, note={}, state=dict(choices=["drained"])))
raise KeyError(module.params["knock"], module.params["state"])
`;
    const knock = (name: string, more = ''): string =>
      `\n    - {${name}: {knock: "{{ 'canary' ~ '-${name}${more && 'job'}' }}'é", note: "{{ 'un' ~ 'quoted' }}${more && '-job'}", state: drained}, ignore_errors: true, ${more}}`;
    const tasks = [
      ...Object.keys(specs).map((name) => knock(name)),
      knock('later', 'async: 60, poll: 1'),
      `\n    - debug: {msg: "{{ 'un' ~ 'quoted' }} stays"}`,
    ];
    const directory = pluginProject('fleet', tasks.join(''), {
      ...Object.fromEntries(Object.entries(specs).map(([name, spec]) => [`library/${name}.py`, moduleWith(spec)])),
      'module_utils/hiding.py': 'def hide(spec):\n    return {name: dict(spec[name], no_log=True) for name in spec}\n',
    });
    const { stdout, stderr, code } = await runCli(directory, args(), {
      env: { ...WITH_ANSIBLE, ANSIBLE_DISPLAY_TRACEBACK: 'always' },
    });
    expect(code, stdout + stderr).toBe(0);
    const stored = storedBy(directory);
    expect(stored).toMatch(/KeyError: \(.*\*{4}.*, 'drained'\)/);
    expect(stored).toContain('unquoted stays');
    expect((stdout + stderr + stored).match(/canary-\w+/g)).toBeNull();
  });

  it('keeps them out of the store where a traceback or a deprecation quotes them', async () => {
    const module = `from ansible.module_utils.basic import AnsibleModule, sanitize_keys
from ansible.module_utils.door import DOOR
shared = {name: {} for name in ["db_password"]}
shared.update(DOOR, inner=dict(type="dict", options=dict(word=dict(no_log=True))))
module = AnsibleModule(dict(shared, crash=dict(type="bool"), note={}, pin=dict(no_log=True, aliases=["code"])))
said = module.params["knock"] or module.params["pin"] or module.params["db_password"] or module.params["note"]
said = said or module.params["inner"]["word"]
module.deprecate("Do not say " + said, version="9.0.0", collection_name="shop.tools")
if module.params["crash"]:
    raise KeyError(said)
if module.no_log_values:
    sanitize_keys({}, module.no_log_values)
module.exit_json()
`;
    const tasks = `
    - {blurt: {code: "{{ 'canary' ~ '-declared' }}", crash: true}, ignore_errors: true}
    - {blurt: {knock: "{{ 'canary' ~ '-shared' }}", crash: true}, ignore_errors: true}
    - {blurt: {db_password: "{{ 'canary' ~ '-named' }}", crash: true}, ignore_errors: true}
    - {relay: {code: "{{ 'canary' ~ '-relayed' }}", crash: true}, ignore_errors: true}
    - {blurt: {inner: "{{ {'word': 'canary' ~ '-json'} | to_json }}", crash: true}, ignore_errors: true}
    - {blurt: {pin: "{{ 'canary' ~ '-deprecated' }}"}}
    - {blurt: {note: "{{ 'canary' ~ '-task' }}"}, no_log: true}
    - {blurt: {note: "{{ 'plain' ~ '-word' }}", crash: true}, ignore_errors: true}`;
    const directory = pluginProject('fleet', tasks, {
      'library/blurt.py': module,
      'action_plugins/relay.py': `from ansible.plugins.action import ActionBase
class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        return self._execute_module(module_name="blurt", task_vars=task_vars)
`,
      'module_utils/door.py': 'DOOR = {}\nDOOR["knock"] = {"no_log": True}\n',
    });
    const { stdout, stderr, code } = await runCli(directory, args(), {
      env: { ...WITH_ANSIBLE, ANSIBLE_DISPLAY_TRACEBACK: 'always' },
    });
    expect(code, stdout + stderr).toBe(0);
    expect(storedBy(directory)).toContain("KeyError: 'plain-word'");
    expect(stdout + stderr + storedBy(directory)).not.toMatch(/canary-\w/);
  });

  it('shares one Python with the next, but nothing that a new one would not have, and leaves none behind', async () => {
    const directory = pluginProject(
      'fleet',
      `
    - {file: {path: "{{ scratch }}/site", state: directory}}
    - environment: {PYTHONPATH: "{{ scratch }}/site"}
      block:
        - {lodger: {unclosed: "{{ scratch }}/unclosed"}, register: first}
        - {lodger: {note: UEsDBBQ}, register: second}
        - {lodger: {end: crash}, register: crashed, ignore_errors: true}
        - {lodger: {end: signal}, register: killed, ignore_errors: true}
        - {lodger: , register: survivor}
        - {copy: {dest: "{{ scratch }}/site/sitecustomize.py", content: "import sys; sys.customised = True; ${AS_PYTHON_3_6}"}}
        - {lodger: , register: customised}
        - {lodger: , register: next}
        - {command: "kill -9 {{ customised.parent }}"}
        - {lodger: , register: replaced}
    - {lodger: , register: plain}
    - {lodger: , register: turns, loop: [1, 2, 1, 3, 4, 5, 1, 2], environment: {PYTHONHASHSEED: "{{ item }}"}}
    - {lodger: , register: lodgers, loop: ["private é='\\n", ""], environment: {TURN: "{{ item }}", TZ: UTC}}
    - {lodger: , register: after, environment: {TZ: UTC}}
    - {landlord: , register: let, environment: {TURN: mine, PATH: /opt/only}}
    - set_fact: {parents: "{{ turns.results | map(attribute='parent') | list }}"}
    - {copy: {dest: "{{ scratch }}/parents", content: "{{ first.parent }} {{ replaced.parent }} {{ plain.parent }} {{ parents | join(' ') }}"}}
    - assert:
        that:
          - first.parent == second.parent == survivor.parent and first.pid != second.pid
          - second.found == first.found and second.note == 'UEsDBBQ'
          - crashed is failed and 'no such luck' in (crashed | string) and killed is failed and killed.rc == 137
          - customised.customised and not first.customised
          - next.parent == customised.parent and next.chance != customised.chance
          - replaced.customised and not plain.customised
          - lodgers.results | map(attribute='turn') | list == lodgers.results | map(attribute='item') | list
          - after.parent == lodgers.results[0].parent and after.turn is none and 'private' not in after.started_with
          - let.turn == "the landlord's" and let.search_path == '/opt/only'
          - parents[0] == parents[2] == parents[6] and parents | unique | length == 6`,
    );
    const { stdout, stderr, code } = await runCli(directory, args(), { env: WITH_ANSIBLE });
    expect(code, stdout + stderr).toBe(0);
    const read = (name) => readFileSync(join(sshd.hosts[0].scratch, name), 'utf8');
    expect([read('unclosed'), read('unclosed.c')]).toEqual(['written', 'written in C']);
    await vi.waitUntil(() => !read('parents').split(' ').some(isRunning), { timeout: 100_000 });
  });

  it('is packed once for many runs, and anew when a file that it imports is edited or Ansible is another', async () => {
    const collection = 'collections/ansible_collections/shop/tools/plugins';
    const directory = pluginProject('fleet', '\n    - {shop.tools.say: , register: said}\n    - debug: var=said.word', {
      [`${collection}/module_utils/words.py`]: 'WORD = "first"\n',
      [`${collection}/modules/say.py`]: `#!/usr/bin/python
from ansible.module_utils.basic import AnsibleModule
from ansible_collections.shop.tools.plugins.module_utils.words import WORD
AnsibleModule({}).exit_json(word=WORD)
`,
    });
    const env = { ...WITH_ANSIBLE, ANSIBLE_HOME: join(directory, 'home'), PYTHONDONTWRITEBYTECODE: '1' };
    const kept = join(env.ANSIBLE_HOME, 'playhead-modules');
    const run = async (more = {}) => {
      const line = [...args(), '-e', 'ansible_python_interpreter=auto_silent'];
      const { stdout } = await runCli(directory, line, { env: { ...env, ...more } });
      return [/"said.word": "(\w+)"/.exec(stdout)[1], readdirSync(kept).map((name) => statSync(join(kept, name)).ino)];
    };
    const first = await run();
    expect(first[0]).toBe('first');
    expect(await run()).toEqual(first);
    writeFileSync(join(directory, collection, 'module_utils/words.py'), 'WORD = "other"\n');
    const edited = await run();
    expect(edited[0]).toBe('other');
    const PYTHONPATH = writeProject({});
    symlinkSync(join(packagesOfAnsible(env)!, 'ansible'), join(PYTHONPATH, 'ansible'));
    expect((await run({ PYTHONPATH }))[1]).not.toEqual(edited[1]);
  });

  it('follows an edited redirect, and works with kept files that are damaged', async () => {
    const collection = 'collections/ansible_collections/shop/tools';
    const saying = (word) =>
      `#!/usr/bin/python\nfrom ansible.module_utils.basic import AnsibleModule\nAnsibleModule({}).exit_json(word="${word}")\n`;
    const routing = (name) => `plugin_routing: {modules: {say: {redirect: shop.tools.${name}}}}\n`;
    const directory = pluginProject('fleet', '\n    - {shop.tools.say: , register: said}\n    - debug: var=said.word', {
      [`${collection}/plugins/modules/one.py`]: saying('one'),
      [`${collection}/plugins/modules/two.py`]: saying('two'),
      [`${collection}/meta/runtime.yml`]: routing('one'),
    });
    const env = { ...WITH_ANSIBLE, ANSIBLE_HOME: join(directory, 'home') };
    const kept = join(env.ANSIBLE_HOME, 'playhead-modules');
    const said = async () => /"said.word": "(\w+)"/.exec((await runCli(directory, args(), { env })).stdout)?.[1];
    expect(await said()).toBe('one');
    expect(readdirSync(kept).map((name) => readFileSync(join(kept, name), 'latin1'))).toContainEqual(
      expect.stringContaining('"redirect": "shop.tools.one"'),
    );
    for (const name of readdirSync(kept)) truncateSync(join(kept, name), 40);
    expect(await said()).toBe('one');
    writeFileSync(join(directory, collection, 'meta/runtime.yml'), routing('two'));
    expect(await said()).toBe('two');
  });

  it('is stopped on the host by Cancel', async () => {
    const directory = pluginProject('fleet', '\n    - tally: {path: "{{ scratch }}/pid", wait: 600}');
    const { child, done } = startCli(directory, args(), { env: WITH_ANSIBLE });
    const file = join(sshd.hosts[0].scratch, 'pid');
    await vi.waitUntil(() => existsSync(file) && readFileSync(file, 'utf8'), { timeout: 100_000, interval: 100 });
    child.kill('SIGINT');
    expect((await done).code).toBe(99);
    const pid = Number(readFileSync(file, 'utf8'));
    await vi.waitUntil(() => !isRunning(pid), { timeout: 100_000 });
  });

  it.each([
    ['in a Python that stays', [], true],
    ['in a Python of its own', ['-e', '{"ansible_python_interpreter": "{{ playbook_dir }}/shim"}'], true],
    ["on one of Ansible's connections", ['-e', 'ansible_connection=marked'], false],
  ])('leaves no temporary files when it is cancelled %s', async (_where, more, ofModule) => {
    const directory = pluginProject('fleet', '\n    - hoard: {note: "{{ playbook_dir }}/note"}');
    writeFileSync(join(directory, 'shim'), `#!/bin/sh\nexec ${ANSIBLE_PYTHON} "$@"\n`, { mode: 0o755 });
    const { child, done } = startCli(directory, [...args(), ...more], { env: WITH_ANSIBLE });
    const note = join(directory, 'note');
    await vi.waitUntil(() => existsSync(note), { timeout: 100_000, interval: 100 });
    const [sent, ...own] = JSON.parse(readFileSync(note, 'utf8'));
    const paths = ofModule ? [sent, ...own] : [sent];
    expect(paths.filter((path) => !existsSync(path))).toEqual([]);
    child.kill('SIGINT');
    expect((await done).code).toBe(99);
    expect(paths.filter((path) => existsSync(path))).toEqual([]);
    for (const path of own) rmSync(path, { recursive: true, force: true });
  });

  it("reports a host that cannot be reached, and uses Ansible's connection where Playhead has none", async () => {
    const hosts = `other ansible_connection=marked ansible_python_interpreter=${ANSIBLE_PYTHON}\nlost ansible_host=127.0.0.1 ansible_port=${await freePort()}\n`;
    const directory = pluginProject(
      'all',
      `
    - tally: {path: "{{ playbook_dir }}/count"}
    - {command: printenv CARRIED_BY, register: seen, failed_when: seen.stdout != 'marked'}`,
      { hosts },
    );
    const { stdout } = await runCli(directory, ['run', '-i', 'hosts', 'site.yml'], { env: WITH_ANSIBLE });
    expect(stdout).toMatch(/lost +: ok=0 +changed=0 +unreachable=1/);
    expect(stdout).toMatch(/other +: ok=2 +changed=2 +unreachable=0 +failed=0/);
  });
});
