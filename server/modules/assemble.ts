import { join } from 'node:path';
import { sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { compileRegex } from '../values/regex.ts';
import { textToBytes } from '../values/text-bytes.ts';
import { defineModule } from './define.ts';
import { digest, findSource, inMemory, onController } from './files/content.ts';
import { deliver } from './files/deliver.ts';
import { statsOf } from './files/listing.ts';
import { lookAt } from './files/look.ts';
import { readFiles } from './files/read.ts';
import { requirePlaceholder } from './files/validation.ts';
import { FILE_OPTIONS } from './files/wanted.ts';
import { decisionOn } from './files/work.ts';
import { ask, holds, outputOf } from './shell/ask.ts';
import { escapedCharacter } from './shell/escapes.ts';
import { below, variable } from './shell/words.ts';
import { ControllerFailure, ModuleFailure, type TaskContext } from './types.ts';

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
    force: { type: 'bool' },
    follow: { type: 'bool' },
    ...FILE_OPTIONS,
  },
  repeatable: true,
  async: false,
  whenMissing: ControllerFailure,
  async decide(args, host, task) {
    if (args.remote_src && (args.force ?? args.follow) !== undefined)
      throw new ModuleFailure('force and follow are only for fragments of the project: set remote_src to false');
    if (args.remote_src && args.validate) requirePlaceholder(args.validate);
    const pattern = compileRegex(args.regexp ?? '');
    const choose = (names: string[]): string[] =>
      names.filter((name) => pattern.search(name) && !(args.ignore_hidden && name.startsWith('.'))).sort();
    const { parts, vaulted } = args.remote_src ? await onHost(host, args.src, choose) : inProject(task, args, choose);
    const bytes = joined(parts, separatorOf(args));
    const work = await deliver(
      host,
      task,
      { content: inMemory(bytes, vaulted), verdictInMessage: args.remote_src, keepsLink: args.remote_src },
      args,
    );
    return decisionOn(work, ({ data }) => ({
      data: {
        ...data,
        path: undefined,
        src: args.src,
        md5sum: digest('md5', bytes),
        msg: args.remote_src ? 'OK' : undefined,
      },
    }));
  },
});

async function onHost(host: Host, src: string, choose: (names: string[]) => string[]): Promise<Fragments> {
  const [place, { name, word }] = [lookAt(src), variable()];
  const [{ path, target }, readable, names] = await ask(
    host,
    place,
    holds(sh`[ -r ${place.word} ] && [ -x ${place.word} ]`),
    outputOf(
      sh`for ${name} in ${place.word}/* ${place.word}/.*; do [ -f ${word} ] && printf %s/ "\${${name}##*/}"; done`,
    ),
  );
  if (!target) throw new ModuleFailure(`Source (${path}) does not exist`);
  if (target.kind !== 'directory') throw new ModuleFailure(`Source (${path}) is not a directory`);
  if (!readable) throw new ModuleFailure(`Cannot read ${path}: Permission denied`);
  const [stats] = await ask(host, statsOf(choose(names.split('/').slice(0, -1)).map((each) => below(path, each))));
  const parts: Buffer[] = [];
  for await (const [fragment, bytes] of readFiles(host, [...stats])) {
    if (!bytes) throw new ModuleFailure(`Cannot read ${fragment}`);
    parts.push(bytes);
  }
  return { parts, vaulted: false };
}

function inProject(
  task: TaskContext,
  args: { src: string; decrypt: boolean },
  choose: (names: string[]) => string[],
): Fragments {
  const folder = findSource(task, 'files', args.src);
  if (task.files.stat(folder)?.kind !== 'directory')
    throw new ControllerFailure(`Source (${folder}) is not a directory`);
  const paths = choose(task.files.list(folder).map(({ name }) => name)).map((name) => join(folder, name));
  const fragments: Fragments = { parts: [], vaulted: false };
  for (const path of paths.filter((candidate) => task.files.stat(candidate)?.kind === 'file')) {
    const content = onController(task, path, args);
    fragments.parts.push(content.from === 'memory' ? content.bytes : content.file.bytes());
    fragments.vaulted ||= content.from === 'memory';
  }
  return fragments;
}

/** The delimiter may hold the escapes of Python's bytes. Between fragments of the project it always gets a line end. */
function separatorOf({ delimiter, remote_src }: { delimiter: string | undefined; remote_src: boolean }): Buffer {
  if (!delimiter) return Buffer.alloc(0);
  const bytes = textToBytes(delimiter)
    .toString('latin1')
    .replace(/\\([abfnrtv\\'"]|[0-7]{1,3}|x[\da-fA-F]{2})/g, (_all, code: string) =>
      code.startsWith('x') ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : escapedCharacter(code),
    );
  return Buffer.from(remote_src && bytes.endsWith('\n') ? bytes : `${bytes}\n`, 'latin1');
}

/** Every fragment starts on a new line, after the delimiter's. */
function joined(parts: Buffer[], separator: Buffer): Buffer {
  return Buffer.concat(
    parts.flatMap((part, index) => {
      const previous = parts[index - 1];
      return previous ? [Buffer.from(previous.at(-1) === 0x0a ? '' : '\n'), separator, part] : [part];
    }),
  );
}
