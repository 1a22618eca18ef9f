import { lines, raw, type Script, type Step, sh } from '../../transport/sh.ts';
import type { Host, RunOptions } from '../../transport/types.ts';
import { fnmatch } from '../../values/fnmatch.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import { listZip, untar } from '../shell/dialects.ts';
import { onExit, runSteps } from '../shell/steps.ts';
import { below, pathWord, variable } from '../shell/words.ts';
import { ModuleFailure } from '../types.ts';
import { escapingOption, stripsFolders } from './archive-options.ts';
import { type Content, withInput } from './content.ts';
import { checkSize } from './write.ts';

export type ArchiveSource =
  Content | { from: 'path'; path: string } | { from: 'url'; saveTo(path: string, scratch: string): Promise<void> };

interface Selection {
  include: string[];
  exclude: string[];
  extra_opts: string[];
}

export interface Extracted {
  /** Ansible's name for the format. */
  handler: string;
  /** Where the host has `tar` or `unzip`. */
  program: string;
  /** A member whose whole name was stripped is an empty string. */
  members: string[];
  folder: string;
  /** What `unzip` has said of each member, with the paths that they have in `folder`. */
  account: string;
}

export const ZIP = 'ZipArchive';
export const GZIP = 'TgzArchive';

/** By the first bytes of the file: Ansible's name for the format, and what unpacks it for `tar`. */
const FORMATS = [
  ['1f8b*', GZIP, '-z'],
  ['425a68*', 'TarArchive', '-j'],
  ['fd377a58', 'TarArchive', '-J'],
  ['28b52ffd', 'TarArchive', '--use-compress-program=zstd'],
  ['504b*', ZIP, ''],
  ['*', 'TarArchive', ''],
] as const;

/** An archive may hold folders that even their owner cannot enter. */
export function removeScratch(scratch: string): Script {
  const word = pathWord(scratch);
  return sh`[ ! -e ${word} ] || rm -rf ${word} 2>/dev/null || { chmod -R u+rwx ${word} || :; rm -rf ${word}; }`;
}

/** Unpacks an archive below the new private folder `scratch`, which is removed if anything fails. */
export async function extract(
  host: Host,
  source: ArchiveSource,
  scratch: string,
  selection: Selection,
): Promise<Extracted> {
  const { include, exclude } = selection;
  const extra = selection.extra_opts.filter(Boolean);
  const [folder, received] = [below(scratch, 'tree'), pathWord(below(scratch, 'archive'))];
  const [tree, archive] = [pathWord(folder), source.from === 'path' ? pathWord(source.path) : received];
  const said = pathWord(below(scratch, 'said'));
  const [format, flag] = [variable(), variable()];
  const cases = FORMATS.map(
    ([start, name, option]) => sh`${raw(start)}) ${format.name}=${name} ${flag.name}=${option};;`,
  );
  const tarOptions = sh`$${flag.name} ${extra} ${exclude.map((pattern) => `--exclude=${pattern.replace(/\/+$/, '')}`)}`;
  const makeScratch = sh`mkdir -m 700 ${pathWord(scratch)}; mkdir ${tree}`;
  if (source.from === 'url') {
    await runSteps(host, 'make a temporary folder', [makeScratch]);
    await source.saveTo(below(scratch, 'archive'), scratch);
  }
  const steps = [
    onExit(removeScratch(scratch)),
    source.from !== 'url' && makeScratch,
    receive(source, archive),
    sh`case $(od -An -tx1 -N4 ${archive} | tr -d ' \n') in ${cases} esac`,
    // A zip file may start with something else, such as the script of an executable jar.
    sh`if [ ${format.word}$${flag.name} = TarArchive ] && unzip -l ${archive} && ! tar -tf ${archive}; then ${format.name}=${ZIP}; fi >/dev/null 2>&1 </dev/null`,
    sh`echo ${format.word}`,
    sh`if [ ${format.word} = ${ZIP} ]; then command -v unzip || echo unzip`,
    refusing(escapingOption('unzip', extra)) ??
      lines(
        sh`unzip -o ${extra} ${archive} ${include} ${exclude.length > 0 ? ['-x', ...exclude] : []} -d ${tree} >${said}`,
        listZip(archive),
        sh`printf '\0'; cat ${said}`,
      ),
    sh`else command -v tar || echo tar`,
    refusing(escapingOption('tar', extra)) ??
      untar(archive, tree, tarOptions, include, { renaming: stripsFolders(extra) }),
    sh`fi </dev/null`,
    sh`rm -f ${received}; trap - EXIT`,
  ];
  const unpack = (stdin?: RunOptions['stdin']): Promise<Buffer> =>
    runSteps(host, 'unpack the archive', steps, { stdin });
  const output = await (source.from === 'path' || source.from === 'url' ? unpack() : withInput(source, unpack));
  const [listing = '', account = ''] = bytesToText(output).split('\0');
  const [handler = '', program = '', ...listed] = listing.split('\n').slice(0, -1);
  // To `tar`, a short file of any kind is an archive without members.
  if (listed.length === 0 && !stripsFolders(extra)) {
    const cause = exclude.length > 0 ? 'all of it is excluded' : 'it is empty';
    throw new ModuleFailure(`Cannot unpack the archive: ${cause}, or it is no tar or zip file`);
  }
  const matches = (patterns: string[], name: string): boolean => patterns.some((pattern) => fnmatch(name, pattern));
  const chosen = (name: string): boolean => (include.length === 0 || matches(include, name)) && !matches(exclude, name);
  return {
    handler,
    program,
    members: handler === ZIP ? listed.filter(chosen) : listed.map((name) => name.replace(/^\//, '')),
    folder,
    account,
  };
}

function refusing(option: string | undefined): Script | undefined {
  if (option === undefined) return undefined;
  return sh`printf '%s\n' ${`extra_opts cannot hold ${option}: the archive must stay within dest`} >&2; exit 1`;
}

function receive(source: ArchiveSource, archive: Script): Step {
  if (source.from === 'path' || source.from === 'url') return undefined;
  return sh`cat >${archive}; ${checkSize(sh`$(wc -c <${archive})`, source.size)}`;
}
