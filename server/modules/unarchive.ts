import { statSync } from 'node:fs';
import type { Host } from '../transport/types.ts';
import { refuseTogether } from './arguments/check.ts';
import { defineModule } from './define.ts';
import { type ArchiveSource, extract, keepsExisting } from './remote-file/archive.ts';
import { FILE_OPTIONS, refuseFlagsOnTree, type Wanted, wantedAttributes } from './remote-file/attributes.ts';
import { findSource, onController } from './remote-file/content.ts';
import { hostTreeItems } from './remote-file/copy-folder.ts';
import { treeBelow } from './remote-file/listing.ts';
import { ask, holds, lookAt, NOTHING, outputOf } from './remote-file/probe.ts';
import { below, pathWord, temporaryName } from './remote-file/script.ts';
import { pathInfo, type Stat } from './remote-file/stat.ts';
import { syncTree, type TreeItem } from './remote-file/tree.ts';
import { ModuleFailure } from './types.ts';

const options = {
  src: { type: 'path', required: true },
  dest: { type: 'path', required: true },
  remote_src: { type: 'bool' },
  copy: { type: 'bool' },
  creates: { type: 'path' },
  list_files: { type: 'bool', default: false },
  exclude: { type: 'strings', default: [] },
  include: { type: 'strings', default: [] },
  extra_opts: { type: 'strings', default: [] },
  keep_newer: { type: 'bool', default: false },
  validate_certs: { type: 'bool', default: true },
  decrypt: { type: 'bool', default: true },
  /** Sizes a buffer of Ansible's own, and so has no effect on the result. */
  io_buffer_size: { type: 'int' },
  ...FILE_OPTIONS,
} as const;

/**
 * The archive is unpacked into a private folder, and what differs is moved from there into place. So a bad archive
 * changes nothing, no member can reach out of `dest`, and busybox, whose tar cannot compare, works too.
 */
export default defineModule({
  options,
  checkMode: true,
  async: false,
  async run(args, host, task) {
    refuseTogether(args, 'copy', 'remote_src');
    if (args.include.length > 0 && args.exclude.length > 0)
      throw new ModuleFailure('parameters are mutually exclusive: include|exclude');
    refuseFlagsOnTree(args);
    const remote = args.remote_src ?? args.copy === false;
    const [created, archive, readable, dest, wanted, realDest, scratchRoot, isRoot] = await ask(
      host,
      args.creates ? lookAt(args.creates) : NOTHING,
      remote ? lookAt(args.src) : NOTHING,
      holds('[ -f "$_p" ] && [ -r "$_p" ]'),
      lookAt(args.dest),
      wantedAttributes(args, task),
      outputOf('readlink -f "$_p"'),
      // Within the destination, files reach their places without being copied again.
      outputOf(`${task.check ? 'false' : '[ -w "$_p" ]'} && readlink -f "$_p" || echo "\${TMPDIR:-/tmp}"`),
      holds('[ "$(id -u)" = 0 ]'),
    );
    if (created?.target) return { skipped: true, data: { msg: `skipped, since ${created.path} exists` } };
    if (dest.target?.kind !== 'directory') throw new ModuleFailure(`dest '${dest.path}' must be an existing dir`);
    let source: ArchiveSource;
    if (!archive) {
      const path = findSource(task, 'files', args.src);
      source = onController(path, statSync(path), task, args.decrypt);
    } else if (readable) source = { from: 'path', path: archive.path };
    else if (args.src.includes('://')) source = { from: 'url', url: args.src, validateCerts: args.validate_certs };
    else
      throw new ModuleFailure(
        `Source '${archive.path}' ${archive.target ? 'is not a readable file' : 'does not exist'}`,
      );

    const scratch = below(scratchRoot, temporaryName());
    try {
      const { handler, members, folder } = await extract(host, source, scratch, args);
      // Ansible cannot predict what tar will change, and playbooks rely on the skip.
      if (task.check && handler !== 'ZipArchive') {
        return {
          skipped: true,
          data: { msg: `remote module (${task.action}) does not support check mode when using gtar` },
        };
      }
      const items = await itemsOf(host, folder, realDest, members, { ...wanted, keepIds: isRoot });
      const { changed } = await syncTree(host, task, items, {
        moveSources: true,
        confineTo: realDest,
        force: !keepsExisting(args.extra_opts),
        keepNewer: args.keep_newer || args.extra_opts.includes('--keep-newer-files'),
        compareTimes: handler !== 'ZipArchive',
      });
      const files = args.list_files ? members : undefined;
      return { changed, data: { handler, dest: dest.path, src: args.src, files, ...pathInfo(dest.entry) } };
    } finally {
      const word = pathWord(scratch);
      await host
        .run(`[ ! -e ${word} ] || rm -rf ${word} 2>/dev/null || { chmod -R u+rwx ${word}; rm -rf ${word}; }`)
        .catch(() => {
          task.warn(`The temporary folder ${scratch} on ${host.name} may be left over.`);
        });
    }
  },
});

async function itemsOf(
  host: Host,
  from: string,
  to: string,
  members: string[],
  wanted: Wanted & { keepIds: boolean },
): Promise<TreeItem[]> {
  // Files can be moved only out of folders that may be written. Their modes have been noted by then.
  const unlock = holds('find "$_p" -type d ! -perm -700 -exec chmod u+rwx {} +');
  const [top, tree] = await ask(host, lookAt(from, { literal: true }), treeBelow(), unlock);
  const listed = listedFolders(members);
  const entries = new Map<string, Stat>([
    ...(top.entry && members.includes('./') ? [['', top.entry] as const] : []),
    ...tree,
  ]);
  const items = await hostTreeItems(host, from, to, entries, (stat) => ({
    ...wanted,
    uid: wanted.uid ?? (wanted.keepIds ? stat.uid : undefined),
    gid: wanted.gid ?? (wanted.keepIds ? stat.gid : undefined),
    mode: (_current, isDirectory, umask) => wanted.mode?.(stat.mode, isDirectory, umask) ?? stat.mode,
  }));
  const names = [...entries.keys()];
  // The archive says nothing about a folder that only the paths of its members imply.
  return items.map((item, index) => (listed.has(names[index] ?? '') ? item : { ...item, ifExisting: wanted }));
}

/** The folders that are members themselves, under every name that `--strip-components` could give them. */
function listedFolders(members: string[]): Set<string> {
  const folders = members.filter((member) => member.endsWith('/')).map((member) => member.split('/').slice(0, -1));
  return new Set(['', ...folders.flatMap((parts) => parts.map((_part, index) => parts.slice(index).join('/')))]);
}
