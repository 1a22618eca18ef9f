import type { Host } from '../transport/types.ts';
import { Bytes } from '../values/bytes.ts';
import { toJson } from '../values/json.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { textToBytes } from '../values/text-bytes.ts';
import { refusalOf } from './arguments/check.ts';
import { defineModule } from './define.ts';
import { findSource, inMemory, onController } from './files/content.ts';
import { copyFolder, copyHostFolder } from './files/copy-folder.ts';
import { DELIVERY_OPTIONS, deliver, type Source } from './files/deliver.ts';
import { checksum, lookAt, optionalMd5 } from './files/look.ts';
import { decisionOn } from './files/work.ts';
import { ask } from './shell/ask.ts';
import { type Args, type Decision, ModuleFailure, type TaskContext } from './types.ts';

const options = {
  ...DELIVERY_OPTIONS,
  src: { type: 'path' },
  content: { type: 'raw' },
  remote_src: { type: 'bool', default: false },
  local_follow: { type: 'bool' },
  decrypt: { type: 'bool', default: true },
} as const;

export default defineModule({
  options,
  refusesLate: true,
  async: false,
  repeatable: true,
  decide(args, host, task, others) {
    const { src, content } = args;
    const refusal = refusalOf(others, options, task);
    if (args.dest === '') throw new ModuleFailure('dest is required');
    if (content !== undefined) {
      if (src) throw new ModuleFailure('src and content are mutually exclusive');
      return copyFile({ content: inMemory(bytesOf(content)), mode: 0o600, refusal }, args, host, task);
    }
    if (!src) throw new ModuleFailure('src (or content) is required');
    const path = args.remote_src ? undefined : findSource(task, 'files', src);
    const facts = path === undefined ? undefined : task.files.stat(path);
    if (path !== undefined && facts?.kind !== 'directory') {
      return copyFile({ content: onController(task, path, args), path, mode: facts?.mode, refusal }, args, host, task);
    }
    if (refusal) throw refusal;
    return path === undefined ? copyOnHost(src, args, host, task) : copyFolder(host, task, path, { ...args, src });
  },
});

type Given = Args<typeof options>;

function bytesOf(content: Value): Buffer {
  if (content instanceof Bytes) return content.buffer;
  return textToBytes(content instanceof Dict || Array.isArray(content) ? toJson(content, {}) : str(content));
}

async function copyFile(source: Source, args: Given, host: Host, task: TaskContext): Promise<Decision> {
  return decisionOn(await deliver(host, task, source, args), (report) => report);
}

async function copyOnHost(src: string, args: Given, host: Host, task: TaskContext): Promise<Decision> {
  const place = lookAt(src);
  const [{ path, target }, sha1, md5sum = null] = await ask(host, place, checksum(place, 'sha1'), optionalMd5(place));
  if (!target) throw new ModuleFailure(`Source ${path} not found`);
  if (target.kind === 'directory') return copyHostFolder(host, task, target, { ...args, src: path });
  if (sha1 === undefined) throw new ModuleFailure(`Source ${path} not readable`);
  const source: Source = { content: { from: 'host', path, size: target.size, sha1 }, path, mode: target.mode };
  return decisionOn(await deliver(host, task, source, args), ({ data }) => ({
    data: { ...data, path: undefined, src: path, md5sum: data.checksum === undefined ? undefined : md5sum },
  }));
}
