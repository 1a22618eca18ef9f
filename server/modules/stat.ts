import { type Script, sh } from '../transport/sh.ts';
import { defineModule, done } from './define.ts';
import { checksum, lookAt, obstacleBehind } from './files/look.ts';
import { statValues } from './files/stat-values.ts';
import { ask, holds, NOTHING, outputOf, type Question } from './shell/ask.ts';
import { CHECKSUMS, printFlags } from './shell/dialects.ts';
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
    get_md5: { type: 'bool', former: true },
    get_mime: { type: 'bool', default: true, aliases: ['mime', 'mime_type', 'mime-type'] },
    get_attributes: { type: 'bool', default: true, aliases: ['attr', 'attributes'] },
    get_selinux_context: { type: 'bool', default: false },
    checksum_algorithm: { type: 'str', choices: CHECKSUMS, default: 'sha1', aliases: ['checksum', 'checksum_algo'] },
  },
  asksAtOnce: true,
  repeatable: true,
  async decide(args, host, task) {
    if (args.get_selinux_context) throw new NotNative('get_selinux_context is not native');
    if (args.get_md5 !== undefined && task.settings.ansible.rules.dropsGetMd5) {
      throw new ModuleFailure(
        'get_md5 was removed in ansible-core 2.16. Use checksum_algorithm: md5, and read checksum.',
      );
    }
    const place = lookAt(args.path);
    const { word } = place;
    const ifThere = (command: Script): Question<string> =>
      outputOf(sh`{ [ -e ${word} ] || [ -L ${word} ]; } && ${command}`);
    const [look, behind, readable, writeable, executable, mime, listed, sum, md5] = await ask(
      host,
      place,
      obstacleBehind(place, args.follow),
      holds(sh`[ -r ${word} ]`),
      holds(sh`[ -w ${word} ]`),
      holds(sh`[ -x ${word} ]`),
      args.get_mime ? ifThere(sh`command -v file >/dev/null && file -b --mime-type --mime-encoding ${word}`) : NOTHING,
      args.get_attributes ? ifThere(printFlags(word, { version: true })) : NOTHING,
      args.get_checksum ? checksum(place, args.checksum_algorithm, { follow: args.follow }) : NOTHING,
      args.get_md5 ? checksum(place, 'md5', { follow: args.follow }) : NOTHING,
    );
    const obstacle = look.ancestor?.obstacle ?? behind;
    // Playbooks compare the whole message.
    if (obstacle) throw new ModuleFailure(obstacle);
    const found = args.follow ? look.target : look.entry;
    if (!found) return done({ data: { changed: false, stat: { exists: false } } });

    const [, mimetype = 'unknown', charset = 'unknown'] = /^(\S+); charset=(\S+)$/.exec(mime ?? '') ?? [];
    const [, version = null, letters = ''] = /^\s*(\d+)\s+(\S+)/.exec(listed ?? '') ?? [];
    const flags = letters.replaceAll('-', '');
    const stat = {
      exists: true,
      ...statValues(look.path, found),
      blocks: found.blocks,
      disk_usage_bytes: task.settings.ansible.rules.diskUsage ? found.blocks * 512 : undefined,
      block_size: found.blockSize,
      device_type: found.deviceType,
      readable,
      writeable,
      executable,
      ...(found.kind === 'link' && { lnk_source: look.realPath, lnk_target: look.link }),
      pw_name: found.owner,
      gr_name: found.group,
      md5,
      checksum: sum,
      ...(args.get_mime && { mimetype, charset }),
      ...(args.get_attributes && {
        version,
        attributes: [...flags].flatMap((flag) => FLAG_NAMES[flag] ?? []),
        attr_flags: flags,
      }),
    };
    return done({ data: { changed: false, stat } });
  },
});
