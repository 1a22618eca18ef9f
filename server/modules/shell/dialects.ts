/**
 * All that the file modules need beyond POSIX, for GNU's, busybox's and BSD's tools. The host picks what it has while
 * the script runs, which costs no round trip, and no process where the tools are GNU's or busybox's.
 *
 * These are alike in all three, and are used freely: `readlink -fn`, `ln -n`, `touch -h`, `head -c`, `date +%s`, and
 * `-mindepth`, `-maxdepth` and `-print0` of `find`.
 */
import { raw, type Script, sh } from '../../transport/sh.ts';
import { bytesToText, textToBytes } from '../../values/text-bytes.ts';
import { escapedCharacter } from './escapes.ts';
import { type Variable, variable } from './words.ts';

/** Only the readable times have fractions in both coreutils and busybox. */
const GNU_STAT = '%s:%f:%u:%g:%h:%i:%d:%b:%o:%t:%T:%X:%Y:%Z:%U:%G:%x|%y|%z';
const BSD_STAT = '%z:%Xp:%u:%g:%l:%i:%d:%b:%k:%XHr:%XLr:%a:%m:%c:%Su:%Sg:%Sa.%.9Fa|%Sm.%.9Fm|%Sc.%.9Fc';

interface StatOptions {
  follow?: boolean;
  /** Each line comes after the path's name and a newline. */
  named?: boolean;
}

function statCommands(paths: Script, { follow, named }: StatOptions): [gnu: Script, bsd: Script] {
  const flags = follow ? ['-L'] : [];
  return [
    sh`stat ${flags} -c ${(named ? '%n\n' : '') + GNU_STAT} ${paths} 2>/dev/null`,
    sh`! stat -c %s / >/dev/null 2>&1 && stat ${flags} -t '%Y-%m-%d %H:%M:%S' -f ${(named ? '%N%n' : '') + BSD_STAT} ${paths}`,
  ];
}

/** Prints a line for `parseStat` about each path that exists. */
export function printStat(paths: Script, options: StatOptions = {}): Script {
  const { name } = variable();
  const [gnu, bsd] = statCommands(sh`"$@"`, options);
  return sh`{ ${name}() { ${gnu} || { ${bsd}; }; }; ${name} ${paths}; }`;
}

/** Puts that line in a variable, with one process fewer than capturing `printStat` would take. */
export function captureStat({ name }: Variable, path: Script, options: StatOptions = {}): Script {
  const [gnu, bsd] = statCommands(path, options);
  return sh`{ ${name}=$(${gnu}) || ${name}=$(${bsd}); }`;
}

export const CHECKSUMS = ['md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'] as const;
export type Algorithm = (typeof CHECKSUMS)[number];

/** Prints lines that start with a digest: of each path, which follows it, or else of standard input. */
export function printChecksum(algorithm: Algorithm, paths = sh``): Script {
  const [gnu, bsd] = [raw(`${algorithm}sum`), raw(algorithm)];
  return sh`if command -v ${gnu} >/dev/null; then ${gnu} ${paths}; elif command -v ${bsd} >/dev/null; then ${bsd} -r ${paths}
else shasum -a ${algorithm.slice('sha'.length)} ${paths}; fi`;
}

/** The path in a line of `printChecksum`, where that is escaped: GNU does so for a few characters, and BSD for many. */
export function unescapedPath(printed: string): string {
  const bytes = textToBytes(printed)
    .toString('latin1')
    .replace(/\\([0-7]{3}|.)/g, (_all, code: string) => escapedCharacter(code));
  return bytesToText(Buffer.from(bytes, 'latin1'));
}

/** Makes a line of `passwd` or `group` of the first record that `dscacheutil` prints. */
const DIRECTORY_RECORD = `!NF { exit } { key = $1; sub(/^[^:]*: */, ""); f[key] = $0 } END {
if (!("name:" in f)) exit 1
gsub(/ +$/, "", f["users:"]); gsub(/ /, ",", f["users:"])
print f["name:"] ":*:" (("uid:" in f) ? f["uid:"] ":" f["gid:"] ":" f["gecos:"] ":" f["dir:"] ":" f["shell:"] : f["gid:"] ":" f["users:"]) }`;

/** Prints an account's line of `passwd` or `group`. macOS has no `getent`, and keeps its people out of the files. */
export function accountEntry(table: 'passwd' | 'group' | 'shadow', name: string | Script): Script {
  const line = variable();
  // Within `$( )`, bash 3.2 needs a pattern's opening bracket.
  const match = sh`case ${line.word} in (${name}:*) printf '%s\n' ${line.word}; break;; esac`;
  const sources = [
    sh`getent ${table} ${String(name).startsWith('-') ? ['--'] : []} ${name} 2>/dev/null`,
    table !== 'shadow' &&
      sh`{ command -v dscacheutil >/dev/null && dscacheutil -q ${table === 'passwd' ? 'user' : table} -a name ${name} | awk ${DIRECTORY_RECORD}; }`,
    sh`while IFS= read -r ${line.name}; do ${match}; done </etc/${table}`,
  ];
  return sh`{ ${raw(sources.filter(Boolean).join(' || '))}; }`;
}

export const SELINUX_ENABLED = sh`[ -e /sys/fs/selinux/enforce ]`;

/** Gives paths the SELinux labels that the policy has for their places. */
export function restoreLabels(paths: Script): Script {
  return sh`! ${SELINUX_ENABLED} || PATH=$PATH:/usr/sbin:/sbin restorecon ${paths} 2>/dev/null || :`;
}

const COPY_XATTRS = `import os, sys
*sources, to = sys.argv[1:]
for source in sources:
  for name in os.listxattr(source):
    try: os.setxattr(os.path.join(to, os.path.basename(source)) if os.path.isdir(to) else to, name, os.getxattr(source, name))
    except OSError: pass`;

/** Busybox has no tool for access lists, so this takes what else a Linux host has. On BSD, Ansible drops them too. */
function keepExtrasWithoutGnu(to: Script): Script {
  const [file, target] = [variable(), variable()];
  return sh`[ ! -e /proc/self/mountinfo ] || python3 -I -S -c ${COPY_XATTRS} "$@" ${to} || for ${file.name} do
${target.name}=${to}; [ ! -d ${to} ] || ${target.name}=${to}/\${${file.name}##*/}
command -v getfacl >/dev/null && getfacl -n -- ${file.word} | setfacl --set-file=- -- ${target.word}; done`;
}

/** Hands on access lists, extended attributes and the SELinux label, to a file or to those of the same names in a folder. */
export function keepExtras(from: Script, to: Script): Script {
  const copy = (what: string): Script => sh`cp --attributes-only --preserve=${what} "$@" ${to}`;
  const { name } = variable();
  return sh`${name}() { ${copy('mode,xattr')} || ${keepExtrasWithoutGnu(to)}
! ${SELINUX_ENABLED} || ${copy('context')}; }; ${name} ${from} 2>/dev/null || :`;
}

/** Prints the flags that `chattr` sets, after the version if that is asked for. BSD has neither. */
export function printFlags(path: Script, { version = false } = {}): Script {
  return sh`command -v lsattr >/dev/null && lsattr ${version ? '-vd' : '-d'} ${path} 2>/dev/null`;
}

/** Waits a twentieth of a second, and fails where `sleep` knows only whole ones. */
export const NAP = sh`sleep 0.05 2>/dev/null`;

/** Unpacks with `tar`, and prints the members' names. With `renaming`, GNU's also prints those that were stripped away. */
export function untar(
  archive: Script,
  folder: Script,
  options: Script,
  members: readonly string[],
  { renaming = false } = {},
): Script {
  const chosen = sh`${options} -f ${archive} -- ${members}`;
  const apart = (flags: string[]): Script => sh`tar -x -C ${folder} ${chosen} >&2; tar -t ${flags} ${chosen}`;
  const literal = ['--quoting-style=literal', '--show-transformed-names'];
  return sh`case $(tar --version 2>/dev/null) in
*GNU*) ${renaming ? apart(literal) : sh`tar -xv ${literal} -C ${folder} ${chosen}`};;
*bsdtar*) ${apart([])};;
*) tar -xv -C ${folder} ${chosen};;
esac`;
}

/** Prints the names of a zip file's members. Busybox has no `-Z`. */
export function listZip(archive: Script): Script {
  return sh`unzip -Z1 ${archive} 2>/dev/null || unzip -l ${archive} | sed -n 's/^ *[0-9][0-9]*  *[0-9-]* [0-9:]*   //p'`;
}

/** Prints what is at a URL. The URL, which may hold a password, is on no command line of curl's. */
export function printUrl(url: string, validateCerts: boolean): Script {
  const unless = (flag: string): string[] => (validateCerts ? [] : [flag]);
  // A busybox that was built without this option, as Debian's is, crashes on it.
  const timeout = sh`$(if wget --help 2>&1 | grep -qe '-T[ ,]'; then echo -T 30; fi)`;
  return sh`if command -v curl >/dev/null; then printf '%s\n' ${`url = ${JSON.stringify(url)}`} | curl -q -fsSLg --connect-timeout 30 ${unless('-k')} -K -
elif command -v wget >/dev/null; then wget -q ${timeout} ${unless('--no-check-certificate')} -O - -- ${url}
else echo 'the host has neither curl nor wget' >&2; false; fi`;
}

/** To stand before a program, which it ends after this time. macOS has no `timeout`, but Perl. With neither, it is nothing. */
export function timeLimited(seconds: number): Script {
  return sh`$(if command -v timeout >/dev/null; then echo timeout ${seconds}
elif command -v perl >/dev/null; then echo perl -e 'alarm(shift);exec(@ARGV)' ${seconds}; fi)`;
}

/** Each variable ends with a NUL, or where `env` cannot do that with a newline. */
export const PRINT_ENVIRONMENT = sh`env -0 || env`;

/** For each mount point on Linux: the sizes of a unit and a block, all and free blocks and inodes, and its name. */
export function printFileSystems(paths: Script): Script {
  return sh`stat -f -c '%S %s %b %a %c %d %n' ${paths}`;
}

/** Prints a moment, given in seconds since the epoch, in the host's time zone. */
export function printTime(seconds: number, format: string): Script {
  return sh`date -d @${seconds} +${format} 2>/dev/null || date -r ${seconds} +${format}`;
}

/** Makes a folder unless it is there. Early releases of Rust's `mkdir -p` reset the mode of one that is. */
export function ensureFolder(folder: Script | string, mode?: string): Script {
  return sh`{ [ -d ${folder} ] || mkdir -p ${mode ? ['-m', mode] : []} ${folder}; }`;
}
