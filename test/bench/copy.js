// Times a large file and a folder of small files, copied over SSH to one host on loopback, and copied again.
// Usage: node test/bench/copy.js [--megabytes 1024] [--files 1000] [--reference PATH-OF-ANSIBLE-PLAYBOOK]
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { rolldown } from 'rolldown';

const { values: options } = parseArgs({
  options: {
    megabytes: { type: 'string', default: '1024' },
    files: { type: 'string', default: '1000' },
    reference: { type: 'string' },
  },
});
const directory = mkdtempSync(join(tmpdir(), 'playhead-copy-'));
const at = (...names) => join(directory, ...names);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Node 20 cannot import TypeScript. */
async function importSshd() {
  const bundle = await rolldown({ input: here('../support/sshd.ts'), platform: 'node' });
  await bundle.write({ file: at('sshd.mjs') });
  return import(pathToFileURL(at('sshd.mjs')));
}

function writeSources() {
  const megabyte = randomBytes(2 ** 20);
  for (let count = 0; count < Number(options.megabytes); count++) appendFileSync(at('large'), megabyte);
  for (let index = 0; index < Number(options.files); index++) {
    mkdirSync(at('folder', String(index % 20)), { recursive: true });
    writeFileSync(at('folder', String(index % 20), `${index}.txt`), randomBytes(1500).toString('base64'));
  }
  const play = { hosts: 'fleet', gather_facts: false, tasks: [{ copy: { src: '{{ source }}', dest: at('out/') } }] };
  writeFileSync(at('copy.yml'), JSON.stringify([play]));
}

const ENGINES = {
  playhead: {
    command: [process.execPath, '--import', pathToFileURL(at('peak.mjs')).href, here('../../dist/cli.js'), 'run'],
    env: { PLAYHEAD_DATA: at('data') },
  },
  'tuned Ansible': {
    command: [options.reference],
    env: {
      ANSIBLE_PIPELINING: 'true',
      ANSIBLE_SSH_ARGS: '-o ControlMaster=auto -o ControlPersist=10s',
      LC_ALL: 'C.UTF-8',
    },
  },
};

/** Seconds from start to exit. The run must report exactly `changes` changed tasks. */
async function time({ command: [program, ...args], env }, inventory, source, changes) {
  const start = performance.now();
  const child = spawn(program, [...args, '-i', inventory, '-e', `source=${source}`, at('copy.yml')], {
    env: { ...process.env, ...env, NO_COLOR: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const [code] = await once(child, 'close');
  if (code !== 0 || !output.includes(`changed=${changes} `)) throw new Error(output);
  return ((performance.now() - start) / 1000).toFixed(2);
}

const sshd = await (await importSshd()).startSshd();
try {
  writeSources();
  const reportPeak = `import { writeFileSync } from 'node:fs';
process.on('exit', () => writeFileSync(${JSON.stringify(at('peak'))}, String(process.resourceUsage().maxRSS)));`;
  writeFileSync(at('peak.mjs'), reportPeak);
  const cases = [
    ['playhead', 'large', `${options.megabytes} MiB file`],
    ['playhead', 'folder', `${options.files} files of 2 kB`],
    ...(options.reference ? [['tuned Ansible', 'folder', `${options.files} files of 2 kB`]] : []),
  ];
  for (const [engine, source, label] of cases) {
    rmSync(at('out'), { recursive: true, force: true });
    const first = await time(ENGINES[engine], sshd.inventory, source, 1);
    const peak =
      engine === 'playhead' ? `, peak memory ${Math.round(readFileSync(at('peak'), 'utf8') / 1024)} MiB` : '';
    const again = await time(ENGINES[engine], sshd.inventory, source, 0);
    console.log(`${engine}, ${label}: ${first} s${peak}; unchanged ${again} s`);
  }
} finally {
  await sshd.stop();
  rmSync(directory, { recursive: true, force: true });
}
