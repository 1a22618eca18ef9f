// How time and memory grow with hosts, iterations and results.
// Usage: node test/bench/scale.js [hosts] [loops] [memory] [fleet]
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const directory = mkdtempSync(join(tmpdir(), 'playhead-scale-'));
const at = (name) => join(directory, name);

function write(name, text) {
  writeFileSync(at(name), text);
  return at(name);
}

const usageProbe = write(
  'usage.cjs',
  `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(at('usage'))}, JSON.stringify(process.resourceUsage())));`,
);

function measure(label, inventory, playbook) {
  rmSync(at('data'), { recursive: true, force: true });
  const start = performance.now();
  const { status } = spawnSync(
    process.execPath,
    ['-r', usageProbe, here('../../dist/cli.js'), 'run', '-i', inventory, playbook],
    {
      env: { ...process.env, PLAYHEAD_DATA: at('data') },
      stdio: ['ignore', 'ignore', 'inherit'],
    },
  );
  if (status !== 0) throw new Error(`${label} ended with ${status}`);
  const wall = (performance.now() - start) / 1000;
  const usage = JSON.parse(readFileSync(at('usage'), 'utf8'));
  const cpu = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  console.log(
    `${label.padEnd(36)} ${wall.toFixed(2)} s wall  ${cpu.toFixed(2)} s CPU  ${Math.round(usage.maxRSS / 1024)} MiB`,
  );
  return wall;
}

const localHosts = (count) => write('hosts.ini', `[fleet]\nhost[1:${count}] ansible_connection=local\n`);
const play = (tasks) => write('playbook.yml', `- hosts: fleet\n  gather_facts: false\n  tasks:\n${tasks}\n`);
const ratio = (what, value) => console.log(`${what}: ${value.toFixed(2)}\n`);

const PARTS = {
  hosts() {
    const [few, many] = [1000, 10_000].map((count) =>
      measure(`hello, ${count} hosts`, localHosts(count), here('workloads/hello.yml')),
    );
    ratio('ten times the hosts', many / few);
  },

  loops() {
    const nested = (outer) =>
      play(`    - foreach: a in range(${outer}) | list
      block:
        - foreach: b in range(100) | list
          block:
            - set_fact: {last: "{{ a }}/{{ b }}"}`);
    const [few, many] = [100, 1000].map((outer) =>
      measure(`nested loop, ${outer * 100} iterations`, localHosts(1), nested(outer)),
    );
    ratio('ten times the iterations', many / few);
  },

  memory() {
    for (const tasks of [200, 2000]) {
      const playbook = play(
        `    - foreach: n in range(${tasks}) | list\n      block: [set_fact: {text: "{{ 'x' * 2000 }}{{ n }}"}]`,
      );
      measure(`${tasks * 100} results of 2 kB`, localHosts(100), playbook);
    }
    console.log();
  },

  fleet() {
    const [few, many] = [100, 1000].map((count) => {
      execFileSync(here('fleet'), ['up', at(`fleet${count}`), String(count)], { stdio: 'ignore' });
      try {
        return (
          measure(`commands, ${count} SSH hosts`, at(`fleet${count}/inventory.ini`), here('workloads/commands.yml')) /
          count
        );
      } finally {
        execFileSync(here('fleet'), ['down', at(`fleet${count}`)], { stdio: 'ignore' });
      }
    });
    ratio('cost of a host among 1,000 against among 100', many / few);
  },
};

try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) PARTS[name]();
} finally {
  rmSync(directory, { recursive: true, force: true });
}
