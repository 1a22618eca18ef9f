// Built as `cli.js`, `runner.js` and `inspector.js`. All their code is one file, read here at once: a run may wait at a
// gate for days, and an upgrade then takes none of it away.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import type { Program, start } from './programs.ts';

/**
 * Node 20's V8 optimises so early that a run of a few seconds spends up to a third of its CPU time on that; later ones lack
 * the flag. And every V8 lets garbage grow to three times what is alive, which with many hosts is most of a run's memory.
 */
const V8_FLAGS = {
  default: { interruptBudget: 66 * 1024, heapGrowth: 0 },
  starting: { interruptBudget: 1_000_000, heapGrowth: 0 },
  running: { interruptBudget: 1_000_000, heapGrowth: 100 },
  lasting: { interruptBudget: 66 * 1024, heapGrowth: 100 },
};

/** V8 takes a cache of compiled code, Node's own too, only under the flags that it was written with. */
export function tuneV8(phase: keyof typeof V8_FLAGS): void {
  const { interruptBudget, heapGrowth } = V8_FLAGS[phase];
  if (process.versions.v8.startsWith('11.3.')) setFlagsFromString(`--interrupt-budget=${interruptBudget}`);
  setFlagsFromString(`--heap-growing-percent=${heapGrowth}`);
}

const filename = join(__dirname, 'programs.js');
const source = readFileSync(filename, 'utf8');

/** V8 takes the cache of another build of Node that has its version number, and then runs wrong code. */
const node = `${process.version}-${process.arch}-${statSync(process.execPath).size}`;

/** What V8 compiled during the build, which saves a quarter of a short run. Another Node compiles for itself. */
export const cachePath = join(__dirname, `${source.slice(source.lastIndexOf(' ') + 1).trim()}-${node}.cache`);
export const script = new Script(source, {
  filename,
  cachedData: existsSync(cachePath) ? readFileSync(cachePath) : undefined,
});

const programs = {} as { start: typeof start };
script.runInThisContext()(programs, require, filename);
tuneV8('starting');
// A server is known to last, and its first requests should not be slow.
setTimeout(tuneV8, 600, process.argv[2] === 'serve' ? 'lasting' : 'running').unref();
setTimeout(tuneV8, 5000, 'lasting').unref();
programs.start(basename(__filename, '.js') as Program);
