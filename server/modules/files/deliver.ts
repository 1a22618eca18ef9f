import { basename, dirname } from 'node:path/posix';
import { type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import type { Plain } from '../../values/convert.ts';
import { ask, NOTHING } from '../shell/ask.ts';
import { pathWord } from '../shell/words.ts';
import { type Args, ModuleFailure, type Report, type TaskContext } from '../types.ts';
import { changeAttributes, fresh, planAttributes, wantedMode } from './attributes.ts';
import { type Content, digestOf, sha1Of } from './content.ts';
import { type Look, lookAt, missingFolders, staysInOpenFolders } from './look.ts';
import { parseMode } from './mode.ts';
import { pathChange, pathState } from './path-change.ts';
import { comparedWith } from './read.ts';
import { replacement } from './replacement.ts';
import { pathInfo, type Stat } from './stat.ts';
import { FILE_OPTIONS, type FileArgs, type Wanted, wantedAttributes } from './wanted.ts';
import { needingAccounts, noWork, type Work } from './work.ts';
import { type Write, type Written, writeFile } from './write.ts';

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
  /** Fails the task only if the file has to be written. */
  refusal?: ModuleFailure;
  verdictInMessage?: Write['verdictInMessage'];
  /** A link at `dest` stays if it leads to the right content. */
  keepsLink?: boolean;
}

/** What `copy` reports. */
export interface Delivered extends Report {
  data: Record<string, Plain>;
}

/** The work of making `dest` hold the source. Finding it costs one round trip, and doing it one more. */
export async function deliver(
  host: Host,
  task: TaskContext,
  source: Source,
  args: DeliveryArgs,
): Promise<Work<Delivered>> {
  const { content } = source;
  const mode = args.mode === 'preserve' ? (source.mode ?? 'preserve') : args.mode;
  const sha1 = await sha1Of(content);
  const onHost = content.from === 'host';
  if (onHost) refuseOtherChecksum(sha1, args);
  const place = lookAt(args.dest, { inside: source.path && basename(source.path), folders: true });
  const linksCount = args.force === false && !args.follow && !onHost;
  const [look, wanted, given, old = {}] = await ask(
    host,
    place,
    wantedAttributes(place, { ...args, mode }),
    linksCount && !args.dest.endsWith('/') ? lookAt(args.dest) : NOTHING,
    args.force === false ? NOTHING : comparedWith(place, sha1),
  );
  // Without `force`, any link counts as the file, even one to a folder.
  if (given?.entry?.kind === 'link') return noWork({ data: { dest: given.path, src: source.path } });
  const obstacle = look.ancestor?.obstacle;
  if (obstacle) throw new ModuleFailure(`Destination ${dirname(look.path)} is not accessible: ${obstacle}`);
  const [path, existing] = args.follow && look.target ? [look.realPath, look.target] : [look.path, look.entry];
  if (look.target?.kind === 'directory' || path.endsWith('/')) {
    throw new ModuleFailure(
      source.path ? `${path} is a directory` : `${path} is a directory: content needs the name of a file`,
    );
  }
  if (args.force === false && existing && (look.target || linksCount)) {
    const found = onHost && { msg: 'file already exists', ...pathInfo(existing) };
    return noWork({ data: { dest: path, src: source.path, ...found } });
  }
  if (existing && (existing.kind === 'file' || source.keepsLink) && old.sha1 === sha1) {
    return needingAccounts(wanted, task, settle(host, path, existing, sha1, wanted), {
      lookedUp: true,
      found: { path, stat: existing },
    });
  }

  const data = { dest: path, checksum: sha1 };
  // A copy within the host has no diff at all.
  const registeredDiff = (diffMode: boolean): Plain => (diffMode || onHost ? undefined : []);
  const change = replacement({ path, existing, content, wanted, source: source.path }, sha1, {
    ...old,
    link: look.link,
  });
  // A diff would pass it off as empty.
  const unreadable = existing?.kind === 'file' && old.sha1 === undefined;
  const folder = fresh('directory', wanted);
  const folderMode = args.dest.endsWith('/') ? wantedMode(folder, folderAttributes(wanted, args)) : folder.mode;
  return needingAccounts(wanted, task, {
    changes: [{ ...change, ...(unreadable && { views: [] }), inOpenFolders: staysInOpenFolders(look, folderMode) }],
    predict() {
      // Only for a source on the host does Ansible's check mode get as far as the folder.
      if (onHost) makeFolders(look, wanted, args);
      return { data, registeredDiff };
    },
    async apply() {
      if (source.refusal) throw source.refusal;
      refuseOtherChecksum(sha1, args);
      const md5sum = content.from === 'host' ? null : await digestOf('md5', content);
      const write = async (): Promise<Written> =>
        writeFile(host, {
          path,
          existing,
          ifStill: args.force === false ? { sha1: undefined } : undefined,
          content,
          keepTimes: true,
          wanted,
          prepare: makeFolders(look, wanted, args),
          validate: args.validate,
          verdictInMessage: source.verdictInMessage,
          backup: args.backup,
          unsafeWrites: args.unsafe_writes,
        });
      const { stat, backupFile, validation } = await write().catch((error: unknown) => {
        // Ansible names the checksum of what it has sent, also where that could not be put in place.
        if (!(error instanceof ModuleFailure) || task.signal.aborted || content.from === 'host') throw error;
        throw new ModuleFailure(error.message, { ...error.data, checksum: sha1 });
      });
      const written = { src: source.path ?? path, md5sum, backup_file: backupFile, ...pathInfo(stat) };
      return { data: { ...data, ...written, ...(source.verdictInMessage && { validation }) }, registeredDiff };
    },
  });
}

function refuseOtherChecksum(sha1: string, { checksum }: DeliveryArgs): void {
  if (!checksum || checksum === sha1) return;
  const details = { checksum: sha1, expected_checksum: checksum };
  throw new ModuleFailure(`The source's checksum is ${sha1}, and the task expects ${checksum}.`, details);
}

/** For a file whose content is right. */
function settle(host: Host, path: string, existing: Stat, sha1: string, wanted: Wanted): Work<Delivered> {
  const { commands, ...sides } = planAttributes(existing, wanted);
  const outcome = (stat: Stat): Delivered => ({
    data: { dest: path, checksum: sha1, path, ...pathInfo(stat) },
    registeredDiff: () => ({ before: { path, ...sides.before }, after: { path, ...sides.after } }),
  });
  if (commands.length === 0) return noWork(outcome(existing));
  const [before, after] = [pathState(existing, { sha1 }), pathState(existing, { sha1, wanted })];
  return {
    changes: [pathChange(path, before, after, [{ of: 'attributes', context: { path } }])],
    predict: () => outcome(existing),
    apply: async () => outcome(await changeAttributes(host, path, commands)),
  };
}

/** What `copy` asks of the folders that it makes. */
export function folderAttributes(wanted: Wanted, args: DeliveryArgs): Wanted {
  const mode =
    args.directory_mode === undefined || args.directory_mode === '' ? undefined : parseMode(args.directory_mode);
  return { ...wanted, mode, flags: undefined };
}

/** Missing folders are made only where `dest` ends with a slash. */
function makeFolders(look: Look, wanted: Wanted, args: DeliveryArgs): Script[] {
  const folder = dirname(look.path);
  const missing = missingFolders(look).slice(0, -1).map(pathWord);
  if (missing.length === 0) return [];
  if (!args.dest.endsWith('/')) throw new ModuleFailure(`Destination directory ${folder} does not exist`);
  const { commands } = planAttributes(fresh('directory', wanted), folderAttributes(wanted, args));
  return [['mkdir', '-p'], ...commands].map((command) => sh`${command} ${missing}`);
}
