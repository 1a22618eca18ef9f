import { basename, dirname } from 'node:path/posix';
import type { Host } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { type Args, ModuleFailure, type ModuleResult, type TaskContext } from '../types.ts';
import { FILE_OPTIONS, type FileArgs, fresh, planAttributes, type Wanted, wantedAttributes } from './attributes.ts';
import { type Content, digest, sha1Of, smallBytes } from './content.ts';
import { attributeDiff, contentDiff, DIFF_BYTES, VAULT_DIFF } from './diff.ts';
import { parseMode } from './mode.ts';
import { ask, checksum, content, type Look, lookAt, missingFolders, NOTHING } from './probe.ts';
import { pathWord } from './script.ts';
import { pathInfo } from './stat.ts';
import { changeAttributes, writeFile } from './write.ts';

/** The options that `copy` and `template` share. */
export const DELIVERY_OPTIONS = {
  dest: { type: 'path', required: true },
  backup: { type: 'bool', default: false },
  force: { type: 'bool', default: true },
  follow: { type: 'bool', default: false },
  validate: { type: 'str' },
  directory_mode: { type: 'raw' },
  checksum: { type: 'str' },
  ...FILE_OPTIONS,
} as const;

export type DeliveryArgs = FileArgs & Partial<Args<typeof DELIVERY_OPTIONS>> & { dest: string };

export interface Source {
  content: Content;
  /** The source's path, whose last part names the file where `dest` is a folder. Missing for inline content. */
  path?: string;
  /** For `mode: preserve`. */
  mode?: number;
}

type Delivered = ModuleResult & { data: Record<string, Plain> };

/** Makes `dest` hold the source: one round trip where it does already, and two otherwise. */
export async function deliver(host: Host, task: TaskContext, source: Source, args: DeliveryArgs): Promise<Delivered> {
  const { content: body } = source;
  const mode = args.mode === 'preserve' ? (source.mode ?? 'preserve') : args.mode;
  const sha1 = await sha1Of(body);
  const [look, wanted, found, old] = await ask(
    host,
    lookAt(args.dest, { inside: source.path && basename(source.path) }),
    wantedAttributes({ ...args, mode }, task),
    args.force === false ? NOTHING : checksum('sha1', { ifSize: body.size }),
    task.diff ? content(DIFF_BYTES) : NOTHING,
  );
  const [path, existing] = args.follow ? [look.realPath, look.target] : [look.path, look.entry];
  if (look.target?.kind === 'directory' || path.endsWith('/')) {
    throw new ModuleFailure(source.path ? `${path} is a directory` : 'can not use content with a dir as dest');
  }
  if (args.force === false && existing) return { data: { dest: path, src: source.path } };
  const data = { dest: path, checksum: sha1 };

  if (existing?.kind === 'file' && found === sha1) {
    const change = planAttributes(existing, wanted);
    const changed = change.commands.length > 0;
    const stat = changed && !task.check ? await changeAttributes(host, path, change.commands) : existing;
    const diff =
      changed && task.diff
        ? [attributeDiff({ before: { ...change.before, path }, after: { ...change.after, path } })]
        : undefined;
    return { changed, diff, data: { ...data, path, ...pathInfo(stat) } };
  }

  if (args.checksum && args.checksum !== sha1) {
    const details = { checksum: sha1, expected_checksum: args.checksum };
    throw new ModuleFailure('Copied file does not match the expected checksum. Transfer failed.', details);
  }
  const bytes = smallBytes(body);
  const before = (look.target?.size ?? 0) > DIFF_BYTES ? undefined : old;
  const vaulted = body.from === 'memory' && body.vaulted;
  const diff =
    task.diff && body.from !== 'host'
      ? [vaulted ? VAULT_DIFF : contentDiff(before, bytes, existing && path, source.path ?? path)]
      : undefined;
  if (task.check) return { changed: true, diff, data };
  const { stat, backupFile } = await writeFile(host, {
    path,
    existing,
    content: body,
    wanted,
    prepare: makeFolders(look, wanted, args),
    validate: args.validate,
    backup: args.backup,
    unsafeWrites: args.unsafe_writes,
  });
  const md5sum = bytes ? digest('md5', bytes) : null;
  return {
    changed: true,
    diff,
    data: { ...data, src: source.path ?? path, md5sum, backup_file: backupFile, ...pathInfo(stat) },
  };
}

/** What `copy` asks of the folders that it makes. */
export function folderAttributes(wanted: Wanted, args: DeliveryArgs): Wanted {
  const mode = args.directory_mode === undefined ? undefined : parseMode(args.directory_mode);
  return { ...wanted, mode, flags: undefined };
}

/** Missing folders are made only where `dest` ends with a slash. */
function makeFolders(look: Look, wanted: Wanted, args: DeliveryArgs): string[] {
  const folder = dirname(look.path);
  if (look.ancestor?.obstacle)
    throw new ModuleFailure(`Destination ${folder} is not accessible: ${look.ancestor.obstacle}`);
  const missing = missingFolders(look).slice(0, -1).map(pathWord).join(' ');
  if (missing === '') return [];
  if (!args.dest.endsWith('/')) throw new ModuleFailure(`Destination directory ${folder} does not exist`);
  const { commands } = planAttributes(fresh('directory', wanted), folderAttributes(wanted, args));
  return ['mkdir -p', ...commands].map((command) => `${command} ${missing}`);
}
