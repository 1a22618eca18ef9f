import { expect, onTestFinished, test } from 'vitest';
import { lacks } from '../support/programs.ts';
import { startProxy } from '../support/proxy.ts';
import { startSshd } from '../support/sshd.ts';
import { project, runEngine } from './harness.ts';

const FILES = `
    - {name: file, file: {path: "{{ scratch }}/folder", state: directory, mode: "0750"}}
    - {name: copy, copy: {content: text, dest: "{{ scratch }}/copied", mode: "0640"}}
    - {name: template, template: {src: page.j2, dest: "{{ scratch }}/rendered"}}
    - {name: lineinfile, lineinfile: {path: "{{ scratch }}/lines", line: one, create: true}}`;

test.skipIf(lacks('sshd'))('at 40 ms each way, a look at a host costs one round trip and a change two', async () => {
  const sshd = await startSshd();
  onTestFinished(sshd.stop);
  const proxy = await startProxy({ port: sshd.port, delay: 40 });
  onTestFinished(proxy.stop);
  const tasks = `    - {name: connect, ping: {}}\n    - {name: facts, setup: {}}\n    - {name: command, command: "true"}`;
  const directory = project(`- hosts: all\n  gather_facts: false\n  tasks:\n${tasks}${FILES}${FILES}`, {
    'page.j2': '{{ 1 + 1 }}',
  });
  sshd.writeInventory(`${directory}/hosts.ini`, { port: proxy.port });

  const trips = [];
  const run = await runEngine(directory, {
    onEvent(event) {
      if (event.type === 'task.started') proxy.roundTrips = 0;
      if (event.type === 'host.finished') trips.push(proxy.roundTrips);
    },
  });
  expect(run.lines.map((line, index) => `${line.replace(': host0', '')} ${trips[index]}`).slice(1)).toEqual([
    'facts ok 1',
    'command changed 1',
    ...['file', 'copy', 'template', 'lineinfile'].map((name) => `${name} changed 2`),
    ...['file', 'copy', 'template', 'lineinfile'].map((name) => `${name} ok 1`),
  ]);
  expect(proxy.connections).toBe(1);
});
