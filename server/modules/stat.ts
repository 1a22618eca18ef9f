import { defineModule } from './define.ts';
import { ask, CHECKSUMS, checksum, holds, lookAt, NOTHING, outputOf } from './remote-file/probe.ts';
import { statValues } from './remote-file/stat-values.ts';
import { ModuleFailure, NotNative } from './types.ts';

/** Ansible's names for the letters of `lsattr`. */
const FLAG_NAMES: Readonly<Record<string, string>> = {
  A: 'noatime',
  a: 'append',
  c: 'compressed',
  C: 'nocow',
  d: 'nodump',
  D: 'dirsync',
  e: 'extents',
  E: 'encrypted',
  h: 'blocksize',
  i: 'immutable',
  I: 'indexed',
  j: 'journalled',
  N: 'inline',
  s: 'zero',
  S: 'synchronous',
  t: 'notail',
  T: 'blockroot',
  u: 'undelete',
  X: 'compressedraw',
  Z: 'compresseddirty',
};

export default defineModule({
  options: {
    path: { type: 'path', required: true, aliases: ['dest', 'name'] },
    follow: { type: 'bool', default: false },
    get_checksum: { type: 'bool', default: true },
    checksum_algorithm: { type: 'str', choices: CHECKSUMS, default: 'sha1', aliases: ['checksum', 'checksum_algo'] },
    get_mime: { type: 'bool', default: true, aliases: ['mime', 'mime_type', 'mime-type'] },
    get_attributes: { type: 'bool', default: true, aliases: ['attr', 'attributes'] },
    get_selinux_context: { type: 'bool', default: false },
  },
  checkMode: true,
  async run(args, host) {
    if (args.get_selinux_context) throw new NotNative('get_selinux_context is not native');
    const ifThere = (program: string, flags: string): string =>
      `{ [ -e "$_p" ] || [ -L "$_p" ]; } && command -v ${program} >/dev/null && ${program} ${flags} "$_p"`;
    const [look, readable, writeable, executable, mime, listed, sum] = await ask(
      host,
      lookAt(args.path),
      holds('[ -r "$_p" ]'),
      holds('[ -w "$_p" ]'),
      holds('[ -x "$_p" ]'),
      args.get_mime ? outputOf(ifThere('file', '-b --mime-type --mime-encoding')) : NOTHING,
      args.get_attributes ? outputOf(ifThere('lsattr', '-vd')) : NOTHING,
      args.get_checksum ? checksum(args.checksum_algorithm, { follow: args.follow }) : NOTHING,
    );
    if (look.ancestor?.obstacle) throw new ModuleFailure(`${look.ancestor.obstacle}: ${look.path}`);
    const found = args.follow ? look.target : look.entry;
    if (!found) return { data: { stat: { exists: false } } };

    const [, mimetype = 'unknown', charset = 'unknown'] = /^(\S+); charset=(\S+)$/.exec(mime ?? '') ?? [];
    const [, version = null, letters = ''] = /^\s*(\d+)\s+(\S+)/.exec(listed ?? '') ?? [];
    const flags = letters.replaceAll('-', '');
    const stat = {
      exists: true,
      ...statValues(look.path, found),
      blocks: found.blocks,
      block_size: found.blockSize,
      device_type: found.deviceType,
      readable,
      writeable,
      executable,
      ...(found.kind === 'link' && { lnk_source: look.realPath, lnk_target: look.link }),
      pw_name: found.owner,
      gr_name: found.group,
      checksum: sum,
      ...(args.get_mime && { mimetype, charset }),
      ...(args.get_attributes && {
        version,
        attributes: [...flags].flatMap((flag) => FLAG_NAMES[flag] ?? []),
        attr_flags: flags,
      }),
    };
    return { data: { stat } };
  },
});
