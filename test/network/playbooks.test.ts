import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { runCli } from '../support/cli.ts';
import { startIos } from '../support/ios/simulator.ts';
import { writeProject } from '../support/project.ts';

async function router(options) {
  const device = await startIos(options);
  onTestFinished(device.stop);
  return device;
}

it('configures the two routers of the misplaced-host-vars scenario, each with its own values once they are moved', async () => {
  const directory = writeProject({});
  cpSync(join(import.meta.dirname, '../scenarios/misplaced-host-vars'), directory, { recursive: true });
  const routers = { router1: await router(), router2: await router() };
  const entries = Object.entries(routers).map(([name, { variables }]) => {
    const { ansible_connection: _connection, ansible_network_os: _os, ...address } = variables;
    return [name, address];
  });
  writeFileSync(join(directory, 'addresses.json'), JSON.stringify({ all: { hosts: Object.fromEntries(entries) } }));
  const run = () => runCli(directory, ['run', '-i', 'inventory', '-i', 'addresses.json', 'playbook.yml']);
  const vrfs = (name) => routers[name].running.text().match(/(?<=^ip name-server vrf )\w+/gm);

  expect((await run()).code).toBe(0);
  expect([vrfs('router1'), vrfs('router2')]).toEqual([
    ['GREEN', 'AMBER'],
    ['GREEN', 'AMBER'],
  ]);

  renameSync(join(directory, 'inventory/group_vars/edge/host_vars'), join(directory, 'inventory/host_vars'));
  for (const device of Object.values(routers)) device.reset();
  expect((await run()).stdout.match(/changed=\d+/g)).toEqual(['changed=2', 'changed=2']);
  expect([vrfs('router1'), vrfs('router2')]).toEqual([
    ['RED', 'BLUE'],
    ['GREEN', 'AMBER'],
  ]);
  expect(routers.router1.running.text()).toMatch(/GigabitEthernet0\/0\n(?: .*\n)* description Uplink to the resolver/);
  expect((await run()).stdout.match(/changed=\d+/g)).toEqual(['changed=0', 'changed=0']);
  expect(routers.router1.logins).toBe(3);
});

it('runs the playbook of the manual, with the facts that the reference gathers', async () => {
  const device = await router({ enablePassword: 'en4ble-me' });
  const manual = readFileSync(join(import.meta.dirname, '../../docs/network-devices.md'), 'utf8');
  const directory = writeProject({
    'site.yml': /```yaml\n([^]*?)```/.exec(manual)[1],
    'facts.yml': '- {hosts: edge, tasks: [copy: {dest: facts.json, content: "{{ ansible_facts | to_json }}"}]}',
    'hosts.json': JSON.stringify({
      edge: { hosts: { r1: { ...device.variables, ansible_become_password: 'en4ble-me' } } },
    }),
  });
  const { code, stdout, stderr } = await runCli(directory, [
    'run',
    '-vvv',
    '--diff',
    '-i',
    'hosts.json',
    'site.yml',
    'facts.yml',
  ]);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout + stderr).not.toMatch(/en4ble-me|login-pa55word/);
  expect(stdout).toContain('+ description Uplink of r1');
  expect(device.startup).toContain('description Uplink of r1');

  const recorded = JSON.parse(readFileSync(join(import.meta.dirname, '../fixtures/network/recorded.json'), 'utf8'));
  const {
    ansible_net_python_version: _python,
    ansible_net_operatingmode: _mode,
    ...facts
  } = recorded.facts.result.ansible_facts;
  const expected = Object.entries(facts).map(([name, value]) => [name.replace('ansible_', ''), value]);
  expect(JSON.parse(readFileSync(join(directory, 'facts.json'), 'utf8'))).toMatchObject(Object.fromEntries(expected));
});
