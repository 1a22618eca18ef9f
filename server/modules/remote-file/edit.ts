import { dirname } from 'node:path/posix';
import type { Diff } from '../../../shared/events.ts';
import type { Host } from '../../transport/types.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { FILE_OPTIONS, type FileArgs, planAttributes, type Wanted, wantedAttributes } from './attributes.ts';
import { inMemory } from './content.ts';
import { attributeDiff } from './diff.ts';
import { type Codec, codecFor, UTF8 } from './encoding.ts';
import { ask, content, type Look, type LookOptions, lookAt } from './probe.ts';
import { pathWord } from './script.ts';
import type { Stat } from './stat.ts';
import { changeAttributes, writeFile } from './write.ts';

/** The options that `lineinfile`, `blockinfile` and `replace` share. */
export const EDIT_OPTIONS = {
  path: { type: 'path', required: true, aliases: ['dest', 'destfile', 'name'] },
  backup: { type: 'bool', default: false },
  validate: { type: 'str' },
  encoding: { type: 'str', default: 'utf-8' },
  ...FILE_OPTIONS,
} as const;

export interface EditArgs extends FileArgs, LookOptions {
  path: string;
  backup?: boolean;
  validate?: string;
  encoding?: string;
  /** False replaces a link with a file. By default the file that it leads to is edited. */
  follow?: boolean;
}

export interface Saved {
  changed: boolean;
  attributesChanged: boolean;
  backupFile: string | undefined;
  /** Undefined where check mode has left the file unmade. */
  stat: Stat | undefined;
  diff: Diff[] | undefined;
}

/** A text file on a host. Opening it costs one round trip, and saving it one more only if something differs. */
export class TextFile {
  private constructor(
    private readonly host: Host,
    private readonly task: TaskContext,
    private readonly args: EditArgs,
    private readonly look: Look,
    private readonly wanted: Wanted,
    private readonly codec: Codec,
    /** Undefined where the file does not exist. */
    readonly text: string | undefined,
  ) {}

  static async open(host: Host, task: TaskContext, args: EditArgs): Promise<TextFile> {
    const codec = args.encoding === undefined ? UTF8 : await codecFor(args.encoding);
    const [look, wanted, bytes] = await ask(host, lookAt(args.path, args), wantedAttributes(args, task), content());
    const { path, target, ancestor } = look;
    if (target?.kind === 'directory') throw new ModuleFailure(`Path ${path} is a directory !`, { rc: 256 });
    if (target && target.kind !== 'file') throw new ModuleFailure(`Path ${path} is not a regular file`);
    if (ancestor?.obstacle === 'Permission denied') throw new ModuleFailure(`Cannot read ${path}: Permission denied`);
    return new TextFile(host, task, args, look, wanted, codec, target && codec.decode(bytes));
  }

  /** With `~` and `$VARIABLES` expanded. */
  get path(): string {
    return this.look.path;
  }

  /** The failure for a file that is missing and may not be created. */
  missing(): ModuleFailure {
    return new ModuleFailure(`Path ${this.path} does not exist !`, { rc: 257 });
  }

  /**
   * Gives the file this text and the attributes that the task asks for. A missing file is made, with its
   * folders, unless it would be empty and `create` is not set.
   */
  async save(text: string, { create = false } = {}): Promise<Saved> {
    const { host, task, args, look, wanted } = this;
    const path = args.follow === false ? look.path : look.realPath;
    const attributes = look.target && planAttributes(look.target, wanted);
    const attributesChanged = Boolean(attributes?.commands.length);
    const rewritten = text !== (create ? this.text : (this.text ?? ''));
    const changed = rewritten || attributesChanged;
    const saved: Saved = { changed, attributesChanged, backupFile: undefined, stat: look.target, diff: undefined };
    if (task.diff) {
      const header = `${look.path} (content)`;
      saved.diff = rewritten
        ? [{ before: this.text ?? '', after: text, beforeHeader: header, afterHeader: header }]
        : [];
      if (attributes && attributesChanged) saved.diff.push(attributeDiff(attributes, `${look.path} (file attributes)`));
    }
    if (task.check || !changed) return saved;
    if (!rewritten) return { ...saved, stat: await changeAttributes(host, look.realPath, attributes?.commands ?? []) };
    const folder = pathWord(dirname(path));
    const written = await writeFile(host, {
      path,
      existing: look.target,
      content: inMemory(this.codec.encode(text)),
      wanted,
      prepare: look.target ? [] : [`[ -d ${folder} ] || mkdir -p ${folder}`],
      validate: args.validate,
      backup: args.backup,
      unsafeWrites: args.unsafe_writes,
    });
    return { ...saved, ...written };
  }
}

/** Adds Ansible's words for changed attributes to an editing module's message. */
export function withAttributeNote(message: string, saved: Saved): string {
  if (!saved.attributesChanged) return message;
  return `${message}${message && ' and '}ownership, perms or SE linux context changed`;
}

/** Lines with their endings. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** Lets an edit see a file whose lines all end in CRLF, or all in CR, as if they ended in LF. `restore` undoes that. */
export function withPlainEndings(text: string): { text: string; restore(edited: string): string } {
  if (!text.includes('\r') || /(?<!\r)\n/.test(text)) return { text, restore: (edited) => edited };
  const ending = text.includes('\n') ? '\r\n' : '\r';
  const plain = text.replaceAll(ending, '\n');
  return { text: plain, restore: (edited) => (edited === plain ? text : edited.replace(/\r?\n/g, ending)) };
}
