// Times a module that is not native on a fleet of SSH hosts on loopback, under Playhead and under tuned Ansible.
// Usage: node test/bench/bridge.js [--hosts 20] [--tasks 5] [--runs 3] [--reference PATH-OF-ANSIBLE-PLAYBOOK]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const { values: options } = parseArgs({
  options: {
    hosts: { type: 'string', default: '20' },
    tasks: { type: 'string', default: '5' },
    runs: { type: 'string', default: '3' },
    reference: { type: 'string', default: process.env.ANSIBLE_PLAYBOOK ?? 'ansible-playbook' },
  },
});
const directory = mkdtempSync(join(tmpdir(), 'playhead-bench-'));
const at = (...names) => join(directory, ...names);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

const ENGINES = {
  playhead: {
    command: [process.execPath, here('../../dist/cli.js'), 'run'],
    // Both use the same Ansible.
    env: {
      PLAYHEAD_DATA: at('data'),
      PATH: options.reference.includes('/')
        ? dirname(options.reference) + delimiter + process.env.PATH
        : process.env.PATH,
    },
  },
  'tuned Ansible': {
    command: [options.reference],
    env: {
      ANSIBLE_FORKS: String(4 * availableParallelism()),
      ANSIBLE_PIPELINING: 'true',
      ANSIBLE_SSH_ARGS: '-o KexAlgorithms=curve25519-sha256 -o ControlMaster=auto -o ControlPersist=600s',
      ANSIBLE_SSH_CONTROL_PATH_DIR: at('control'),
    },
  },
};

/** Seconds from start to exit, with new connections. Every task must succeed on every host. */
function time({ command: [program, ...args], env }) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, [...args, '-i', at('fleet/inventory.ini'), at('site.yml')], {
    env: { ...process.env, ...env, NO_COLOR: '1', LC_ALL: 'C.UTF-8' },
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  for (const socket of readdirSync(at('control')))
    spawnSync('ssh', ['-S', at('control', socket), '-O', 'exit', 'fleet']);
  const finished = stdout.split(`ok=${options.tasks} `).length - 1;
  if (status !== 0 || finished !== Number(options.hosts)) throw new Error(stdout + stderr);
  return seconds;
}

const tasks = Array.from({ length: Number(options.tasks) }, (_, index) => ({
  'community.general.filesize': { path: `{{ scratch }}/${index}`, size: '1KiB', sparse: true },
}));
writeFileSync(at('site.yml'), JSON.stringify([{ hosts: 'fleet', gather_facts: false, tasks }]));
mkdirSync(at('control'));
execFileSync(here('fleet'), ['up', at('fleet'), options.hosts], { stdio: 'ignore' });
try {
  const seconds = Object.fromEntries(Object.keys(ENGINES).map((name) => [name, []]));
  for (let run = 0; run < Number(options.runs); run++) {
    for (const [name, engine] of Object.entries(ENGINES)) {
      for (const host of readdirSync(at('fleet/hosts'))) {
        for (const file of readdirSync(at('fleet/hosts', host))) rmSync(at('fleet/hosts', host, file));
      }
      seconds[name].push(time(engine));
    }
  }
  for (const [name, times] of Object.entries(seconds)) {
    const median = times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
    console.log(`${name}: ${median.toFixed(1)} s (runs: ${times.map((each) => each.toFixed(1)).join(', ')})`);
  }
} finally {
  execFileSync(here('fleet'), ['down', at('fleet')]);
  rmSync(directory, { recursive: true, force: true });
}
