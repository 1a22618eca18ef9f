import { expect, it, onTestFinished } from 'vitest';
import { applyEvent, createRunState, restore, snapshot } from '../../shared/run-state/index.ts';
import { startServer } from '../support/server.ts';

const NAMES = ['__proto__', 'constructor', 'toString'];

const SITE = `
- hosts: all
  gather_facts: false
  vars_prompt: [${NAMES.map((name) => `{name: ${name}, private: false, default: unanswered}`)}]
  tasks:
    - pause: {prompt: "for {{ inventory_hostname }}"}
    - group_by: {key: __proto__}
    - debug: {msg: "{{ group_names }} {{ __proto__ }} {{ constructor }} {{ toString }} {{ valueOf.keys() | list }}"}
- hosts: __proto__
  gather_facts: false
  tasks: [ping: {}]
`;

it("hosts, groups and variables named like JavaScript's own members go through a whole run", async () => {
  const hosts = `[valueOf]\n${NAMES.join('\n')}\n[all:vars]\nansible_connection=local\n`;
  const server = await startServer({ files: { hosts, 'site.yml': SITE } });
  onTestFinished(() => server.stop());
  const launch = { playbook: 'site.yml', inventory: ['hosts'], extraVars: JSON.parse('{"valueOf": {"toString": 1}}') };
  const id = await server.launch(launch);
  const gateOf = async (kind) => (await server.waitFor(id, (run) => run.openGates[0]?.kind === kind)).openGates[0];

  await server.post(`/runs/${id}/gates/${(await gateOf('vars-prompt')).id}`, {
    action: 'continue',
    values: { toString: 'given' },
  });
  const pause = await gateOf('pause');
  expect(Object.entries(pause.prompts)).toEqual(NAMES.map((name) => [name, `for ${name}`]));
  await server.post(`/runs/${id}/gates/${pause.id}`, { action: 'continue' });
  expect(await server.waitFor(id)).toMatchObject({ status: 'succeeded', hosts: 3 });

  const events = await server.events(id);
  const said = "['__proto__', 'valueOf'] unanswered unanswered given ['toString']";
  expect(events.filter(({ shown }) => shown).map(({ message }) => message)).toEqual([said, said, said]);
  const { recap } = await server.get(`/runs/${id}/bodies/${events.length}`);
  expect(Object.keys(recap)).toEqual(NAMES);
  const log = (await server.request('GET', `/runs/${id}/log`)).text;
  for (const name of NAMES) {
    expect(log).toMatch(new RegExp(`^${name} +: ok=`, 'm'));
    expect((await server.get(`/hosts/${name}/runs`)).runs).toHaveLength(1);
    expect((await server.post('/project/host', { inventory: ['hosts'], host: name })).groups).toEqual(['valueOf']);
  }
  const state = createRunState();
  for (const event of events) applyEvent(state, event);
  expect(snapshot(restore(JSON.parse(JSON.stringify(snapshot(state)))))).toEqual(snapshot(state));
  const { bytes } = await server.request('GET', `/runs/${id}/export`);
  const imported = await server.post('/imports', bytes);
  expect((await server.request('GET', `/runs/${imported.id}/log`)).text).toBe(log);
  expect((await server.request('GET', `/runs/${id}/outcomes`)).text).toContain('"__proto__"');
});
