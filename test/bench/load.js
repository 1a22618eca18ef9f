// Times a project with 8,000 variables and 2,000 tasks, from start to exit.
// Usage: node test/bench/load.js [PATH-OF-ANSIBLE-PLAYBOOK]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROLES = 40;
const TASKS_A_ROLE = 50;
const VARIABLES_A_FILE = 100;
const ROUNDS = 3;

const directory = mkdtempSync(join(tmpdir(), 'playhead-load-'));
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

function write(name, text) {
  mkdirSync(dirname(join(directory, name)), { recursive: true });
  writeFileSync(join(directory, name), `${text}\n`);
}

function variables(prefix) {
  const value = (index) =>
    [`text ${index}`, `"{{ ${prefix}_0 }}/${index}"`, `{port: ${index}, names: [a, b]}`][index % 3];
  return lines(VARIABLES_A_FILE, (index) => `${prefix}_${index}: ${value(index)}`);
}

function task(role, index) {
  const action = [
    `copy:\n    dest: "/srv/{{ role${role}_1 }}"\n    content: "{{ item }}"\n    mode: "0644"\n  loop: [a, b]`,
    `command: echo {{ group${role}_1 }} chdir=/srv\n  register: result\n  changed_when: false`,
    `file: path=/srv/${index} state=directory\n  when: role${role}_0 is defined\n  become: true`,
  ][index % 3];
  return `- name: Task ${index}\n  ${action}\n  tags: [role${role}]`;
}

/** The median, in seconds. */
function time([program, ...args]) {
  const env = { ...process.env, PLAYHEAD_DATA: join(directory, 'data') };
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    execFileSync(program, args, { cwd: directory, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
    return (performance.now() - start) / 1000;
  });
  return times.sort((left, right) => left - right)[ROUNDS >> 1];
}

try {
  for (let role = 0; role < ROLES; role++) {
    write(`roles/role${role}/defaults/main.yml`, variables(`role${role}`));
    write(`group_vars/all/group${role}.yml`, variables(`group${role}`));
    write(
      `roles/role${role}/tasks/main.yml`,
      lines(TASKS_A_ROLE, (index) => task(role, index)),
    );
  }
  const roles = lines(ROLES, (role) => `    - role${role}`);
  write(
    'site.yml',
    `- hosts: all\n  gather_facts: false\n  roles:\n${roles}\n  tasks:\n    - {debug: var=group0_1, tags: probe}`,
  );

  // Every file is loaded, and one task runs so that the host's variables are read too.
  const args = ['-i', 'one,', '-c', 'local', '--tags', 'probe', 'site.yml'];
  const ours = time([process.execPath, fileURLToPath(new URL('../../dist/cli.js', import.meta.url)), 'run', ...args]);
  console.log(`playhead run      ${ours.toFixed(2)} s`);
  if (process.argv[2]) {
    const reference = time([process.argv[2], ...args]);
    console.log(`ansible-playbook  ${reference.toFixed(2)} s\nratio             ${(ours / reference).toFixed(2)}`);
    if (ours > reference / 2) process.exitCode = 1;
  }
} finally {
  rmSync(directory, { recursive: true, force: true });
}
