import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../project/disk.ts';
import { isVault } from '../project/vault.ts';
import type { Host } from '../transport/types.ts';
import { compileRegex } from '../values/regex.ts';
import { defineModule } from './define.ts';
import { FILE_OPTIONS } from './remote-file/attributes.ts';
import { digest, findSource, inMemory } from './remote-file/content.ts';
import { deliver } from './remote-file/deliver.ts';
import { readFiles, statsOf } from './remote-file/listing.ts';
import { ask, holds, lookAt, outputOf } from './remote-file/probe.ts';
import { below } from './remote-file/script.ts';
import { ModuleFailure, type TaskContext } from './types.ts';

interface Fragments {
  parts: Buffer[];
  vaulted: boolean;
}

export default defineModule({
  options: {
    src: { type: 'path', required: true },
    dest: { type: 'path', required: true },
    delimiter: { type: 'str' },
    regexp: { type: 'str' },
    ignore_hidden: { type: 'bool', default: false },
    remote_src: { type: 'bool', default: true },
    decrypt: { type: 'bool', default: true },
    backup: { type: 'bool', default: false },
    validate: { type: 'str' },
    ...FILE_OPTIONS,
  },
  checkMode: true,
  async: false,
  async run(args, host, task) {
    const pattern = compileRegex(args.regexp ?? '');
    const choose = (names: string[]): string[] =>
      names.filter((name) => pattern.search(name) && !(args.ignore_hidden && name.startsWith('.'))).sort();
    const { parts, vaulted } = args.remote_src
      ? await onHost(host, args.src, choose)
      : onController(task, args, choose);
    const bytes = joined(parts, args.delimiter);
    const result = await deliver(host, task, { content: inMemory(bytes, vaulted) }, args);
    return { ...result, data: { ...result.data, src: args.src, md5sum: digest('md5', bytes), msg: 'OK' } };
  },
});

async function onHost(host: Host, src: string, choose: (names: string[]) => string[]): Promise<Fragments> {
  const list = 'for _f in "$_p"/* "$_p"/.*; do [ -f "$_f" ] && printf %s/ "${_f##*/}"; done';
  const [{ path, target }, readable, names] = await ask(
    host,
    lookAt(src),
    holds('[ -r "$_p" ] && [ -x "$_p" ]'),
    outputOf(list),
  );
  if (!target) throw new ModuleFailure(`Source (${path}) does not exist`);
  if (target.kind !== 'directory') throw new ModuleFailure(`Source (${path}) is not a directory`);
  if (!readable) throw new ModuleFailure(`Cannot read ${path}: Permission denied`);
  const [stats] = await ask(host, statsOf(choose(names.split('/').slice(0, -1)).map((name) => below(path, name))));
  const parts: Buffer[] = [];
  for await (const [fragment, bytes] of readFiles(host, [...stats])) {
    if (!bytes) throw new ModuleFailure(`Cannot read ${fragment}`);
    parts.push(bytes);
  }
  return { parts, vaulted: false };
}

function onController(
  task: TaskContext,
  args: { src: string; decrypt: boolean },
  choose: (names: string[]) => string[],
): Fragments {
  const folder = findSource(task, 'files', args.src);
  if (!statOf(folder)?.isDirectory()) throw new ModuleFailure(`Source (${folder}) is not a directory`);
  const paths = choose(readdirSync(folder)).map((name) => join(folder, name));
  const fragments: Fragments = { parts: [], vaulted: false };
  for (const path of paths.filter((candidate) => statOf(candidate)?.isFile())) {
    const bytes = readFileSync(path);
    const encrypted = args.decrypt && isVault(bytes);
    fragments.parts.push(encrypted ? task.files.readBytes(path, { from: task.position }) : bytes);
    fragments.vaulted ||= encrypted;
  }
  return fragments;
}

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\\': '\\' };

/** Every fragment starts on a new line, after the delimiter's. */
function joined(parts: Buffer[], delimiter = ''): Buffer {
  const between = delimiter.replace(/\\([nrt\\])/g, (all, letter: string) => ESCAPES[letter] ?? all);
  const separator = between === '' || between.endsWith('\n') ? between : `${between}\n`;
  return Buffer.concat(
    parts.flatMap((part, index) => {
      const previous = parts[index - 1];
      return previous ? [Buffer.from((previous.at(-1) === 0x0a ? '' : '\n') + separator), part] : [part];
    }),
  );
}
