import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Three hosts that are all this machine. */
export const HOSTS = '[web]\nweb1\nweb2\n[db]\ndb1\n[all:vars]\nansible_connection=local\n';

export function playbook(tasks, play = '') {
  return `- hosts: all\n  gather_facts: false\n${play}  tasks:\n${tasks.map((task) => `    - ${task}\n`).join('')}`;
}

/** A task that notes in the project's folder that it ran on its host. */
export function traced(word) {
  return `shell: echo ${word} {{ inventory_hostname }} >> {{ playbook_dir }}/trace-{{ trace | default('') }}`;
}

export function readTrace(server, name) {
  return readFileSync(join(server.project, `trace-${name}`), 'utf8')
    .trim()
    .split('\n')
    .sort();
}

export const FILES = {
  hosts: HOSTS,
  'hello.yml': playbook(['{name: Greet, debug: {msg: "hello {{ inventory_hostname }}"}, tags: [greeting]}']),
  'gate.yml': playbook([
    traced('before'),
    '{pause: {prompt: Go on?}, register: answer}',
    'debug: {var: answer.user_input}',
    traced('after'),
  ]),
};

export function request(name, more = {}) {
  return { playbook: name, inventory: ['hosts'], ...more };
}

export function finishes(events) {
  return events.filter((event) => event.type === 'host.finished');
}
