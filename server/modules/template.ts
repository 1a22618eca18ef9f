import { dirname } from 'node:path';
import { templateFileScope, templateSearchPath } from '../template/template-file.ts';
import { refusalOf } from './arguments/check.ts';
import { defineModule } from './define.ts';
import { findSource, inMemory } from './files/content.ts';
import { DELIVERY_OPTIONS, deliver } from './files/deliver.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { fileEncoding } from './files/encoding.ts';
import { decisionOn } from './files/work.ts';
import { ControllerFailure, ModuleFailure } from './types.ts';

const NEWLINES = ['\n', '\r', '\r\n'];

const options = {
  ...DELIVERY_OPTIONS,
  src: { type: 'path', required: true },
  // Ansible hands these on to `copy`, where they then change nothing.
  decrypt: { type: 'bool' },
  content: { type: 'raw' },
  local_follow: { type: 'bool' },
  remote_src: { type: 'bool' },
  follow: { type: 'bool', default: false, lenient: true },
  trim_blocks: { type: 'bool', default: true, lenient: true },
  lstrip_blocks: { type: 'bool', default: false, lenient: true },
  newline_sequence: { type: 'str', default: '\n' },
  output_encoding: { type: 'str' },
  variable_start_string: { type: 'str' },
  variable_end_string: { type: 'str' },
  block_start_string: { type: 'str' },
  block_end_string: { type: 'str' },
  comment_start_string: { type: 'str' },
  comment_end_string: { type: 'str' },
} as const;

export default defineModule({
  options,
  refusesLate: true,
  repeatable: true,
  async: false,
  whenMissing: ControllerFailure,
  async decide(args, host, task, others) {
    if (others.has('state')) throw new ControllerFailure('template has no state: use the file module to remove a file');
    if (args.content !== undefined) throw new ModuleFailure('src and content are mutually exclusive');
    const newlineSequence = args.newline_sequence.replace('\\r', '\r').replace('\\n', '\n');
    if (!NEWLINES.includes(newlineSequence))
      throw new ControllerFailure(String.raw`newline_sequence must be one of: \n, \r, \r\n`);
    const codec = fileEncoding(args.output_encoding || 'utf-8');
    const path = findSource(task, 'templates', args.src);
    const source = bytesToText(task.files.readBytes(path, { from: task.position }));
    // A byte order mark stays in the output, but must not hide a `#jinja2:` header.
    const bom = source.startsWith('\ufeff') ? '\ufeff' : '';
    const searchPath = [...task.searchPath, dirname(path)];
    const scope = templateFileScope(task.scope, { name: args.src, path, dest: args.dest, searchPath }, task.settings);
    const text = task.templar.render(source.slice(bom.length), scope, {
      file: path,
      searchPath: templateSearchPath(task.searchPath, path),
      trimBlocks: args.trim_blocks,
      lstripBlocks: args.lstrip_blocks,
      newlineSequence,
      variableStart: args.variable_start_string,
      variableEnd: args.variable_end_string,
      blockStart: args.block_start_string,
      blockEnd: args.block_end_string,
      commentStart: args.comment_start_string,
      commentEnd: args.comment_end_string,
    });
    const encrypted = task.files.isEncrypted(path);
    // A later task's diff of the same file would show it.
    if (encrypted) task.secret(text);
    const content = inMemory(codec.encode(bom + text), encrypted);
    const mode = args.mode === 'preserve' ? task.files.stat(path)?.mode : undefined;
    const refusal = refusalOf(others, options, task);
    return decisionOn(await deliver(host, task, { content, path, mode, refusal }, args), (report) => report);
  },
});
