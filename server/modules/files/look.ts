import { dirname, join } from 'node:path/posix';
import { lines, type Script, sh } from '../../transport/sh.ts';
import { type Answers, END_FIELD, outputOf, type Question } from '../shell/ask.ts';
import { type Algorithm, captureStat, printChecksum, printStat } from '../shell/dialects.ts';
import { expandingWord, textWord, type Variable, variable } from '../shell/words.ts';
import { modeIn, parseStat, type Stat } from './stat.ts';

/** What is at a path. */
export interface Look {
  /** Expanded, and with `inside` added where that applies. */
  path: string;
  /** The entry itself, which may be a link. */
  entry: Stat | undefined;
  /** What the path leads to: the same, unless it is a link. */
  target: Stat | undefined;
  /** Where the path leads. */
  realPath: string;
  /** The text of a link. */
  link: string | undefined;
  /** For a missing path, the nearest one above it that exists, and what keeps a file from being made there. */
  ancestor:
    | { path: string; obstacle: 'Not a directory' | 'Permission denied' | undefined; setgid: boolean }
    | undefined;
  /** Only if asked for: whether every existing folder above where the path leads lets all users list and enter it. */
  inOpenFolders: boolean;
}

export interface LookOptions {
  /** Where the path is a folder or ends with a slash, look at this name in it. */
  inside?: string;
  /** The path is already expanded. */
  literal?: boolean;
  /** Look at the folders above it too. That takes no further process for a file that exists. */
  folders?: boolean;
}

/** A look at a path, from which further questions about it are made. */
export interface Place extends Question<Look> {
  /** The path as one word. */
  readonly word: Script;
  /** The folder that it is in, as one word. */
  readonly folder: Script;
  /** Holds the line of `printStat` for what the path leads to, or nothing. */
  readonly stat: Variable;
}

const [lookUp, folder, real, found] = [variable(), variable(), variable(), variable()];

/** Defines a function that finds the lines of `printStat` for its arguments, and after them for `folder` and all above it. */
const DEFINE_LOOK_UP = sh`${lookUp.name}() {
while set -- "$@" ${folder.word}; [ -e ${folder.word}.. ] && [ ! ${folder.word} -ef ${folder.word}.. ]; do ${folder.name}=${folder.word}../; done
${captureStat(found, sh`"$@"`, { follow: true })}
}`;

/** Costs one process for a file or folder. For a missing path it costs none, or one with `folders`. */
export function lookAt(given: string, { inside, literal, folders }: LookOptions = {}): Place {
  const [{ name, word }, stat, above, kind] = [variable(), variable(), variable(), variable()];
  const withFolders = (start: Script, path = sh``): Script =>
    sh`${folder.name}=${start}/; ${lookUp.name} ${path} && ${stat.name}=${found.word}`;
  const statFile = folders ? sh`{ ${withFolders(sh`"\${${name}%/*}"`, word)}; }` : captureStat(stat, word);
  const statLinked = folders
    ? sh`{ ${real.name}=$(readlink -fn ${word}); ${withFolders(sh`"\${${real.name}%/*}"`, word)}; }`
    : captureStat(stat, word, { follow: true });
  const statFolders = folders
    ? sh`case ${kind.word} in A|G) { ${withFolders(above.word)}; } 2>/dev/null;; esac; printf '%s\0' ${stat.word}; ${stat.name}=`
    : sh``;
  const script = lines(
    folders && DEFINE_LOOK_UP,
    sh`${name}=${literal ? textWord(given) : expandingWord(given)} ${stat.name}=`,
    inside !== undefined &&
      sh`case ${word} in */) ${name}=${word}${textWord(inside)};; *) [ -d ${word} ] && ${name}=${word}/${textWord(inside)};; esac`,
    sh`printf '%s\0' ${word}
case ${word} in /*|'') ;; *) ${name}=./${word};; esac
if [ -L ${word} ]; then
printf 'L\0'; ${printStat(word)} || exit; printf '\0'; readlink -n ${word}; printf '\0'; readlink -fn ${word} || readlink -mn ${word} 2>/dev/null; printf '\0'
[ -e ${word} ] && ${statLinked}; printf '%s\0' ${stat.word}
elif [ -e ${word} ]; then ${statFile} || exit; printf 'E\0%s\0' ${stat.word}
else
${above.name}=${word} ${kind.name}=N
while [ -n ${above.word} ] && [ ! -e ${above.word} ] && [ ${above.word} != . ]; do ${above.name}=\${${above.name}%/*}; done
[ -d ${above.word}/ ] && ${kind.name}=P && [ -x ${above.word}/ ] && ${kind.name}=A && [ -g ${above.word}/ ] && ${kind.name}=G
printf '%s\0' ${kind.word} ${above.word}
${statFolders}
fi`,
    folders &&
      sh`${stat.name}=\${${stat.name}%%'
'*}`,
  );
  return { script, read: (answers) => readLook(answers, folders), word, folder: sh`"\${${name}%/*}/"`, stat };
}

function readLook(answers: Answers, folders = false): Look {
  const path = answers.field();
  const look: Look = {
    path,
    entry: undefined,
    target: undefined,
    realPath: path,
    link: undefined,
    ancestor: undefined,
    inOpenFolders: false,
  };
  const areOpen = (stats: string[]): boolean =>
    stats.length > 0 && stats.every((line) => isOpenFolder(modeIn(line) ?? 0));
  const readTarget = (): Stat | undefined => {
    const [line, ...above] = answers.field().split('\n');
    look.inOpenFolders = areOpen(above);
    return line ? parseStat(line) : undefined;
  };
  const kind = answers.field();
  if (kind === 'E') {
    look.entry = look.target = readTarget();
  } else if (kind === 'L') {
    look.entry = parseStat(answers.line());
    look.link = answers.field();
    look.realPath = answers.field() || (look.link.startsWith('/') ? look.link : join(dirname(path), look.link));
    look.target = readTarget();
  } else {
    const obstacle = kind === 'N' ? 'Not a directory' : kind === 'P' ? 'Permission denied' : undefined;
    const above = answers.field();
    look.ancestor = {
      path: path.startsWith('/') ? above || '/' : above.slice(2) || '.',
      obstacle,
      setgid: kind === 'G',
    };
    if (folders) look.inOpenFolders = areOpen(answers.field().split('\n'));
  }
  return look;
}

function isOpenFolder(mode: number): boolean {
  return (mode & 0o5) === 0o5;
}

/** The same as `inOpenFolders`, once the missing folders have been made with this mode. */
export function staysInOpenFolders(look: Look, newMode: number): boolean {
  return look.inOpenFolders && (missingFolders(look).length <= 1 || isOpenFolder(newMode));
}

/** The folders that must be made for a missing path to be one, outermost first and the path itself last. */
export function missingFolders({ path, ancestor }: Look): string[] {
  if (!ancestor) return [];
  const known = ancestor.path === '.' && !path.startsWith('./') ? 0 : ancestor.path.length;
  const ends = [...path.matchAll(/[^/]+/g)].map((name) => name.index + name[0].length);
  return ends.filter((end) => end > known).map((end) => path.slice(0, end));
}

/** The size in a variable that holds a line of `printStat`. */
export function sizeIn(stat: Variable): Script {
  return sh`"\${${stat.name}%%:*}"`;
}

/**
 * Why a link on the way cannot be followed, in the system's words, unless it is only that nothing is at its end. The
 * path's own link counts only with `follow`.
 */
export function obstacleBehind({ word }: Place, follow: boolean): Question<string | undefined> {
  const { name, word: last } = variable();
  const said = outputOf(sh`${name}=${word}
until [ -e ${last} ] || [ -L ${last} ] || [ ${last} = "\${${name}%/*}" ]; do ${name}=\${${name}%/*}; done
${follow ? [] : sh`[ ! -L ${word} ] &&`} [ -L ${last} ] && [ ! -e ${last} ] && LC_ALL=C cat ${word} 2>&1 >/dev/null`);
  return {
    script: said.script,
    read: (answers) =>
      /: (Permission denied|Not a directory|Too many levels of symbolic links)( \(os error \d+\))?$/.exec(
        said.read(answers),
      )?.[1],
  };
}

export function isReadableFile({ word }: Place): Script {
  return sh`[ -f ${word} ] && [ -r ${word} ]`;
}

/** The digest of what is there, if that is a readable file. */
export function checksum(place: Place, algorithm: Algorithm, { follow = true } = {}): Question<string | undefined> {
  const condition = follow ? isReadableFile(place) : sh`[ ! -L ${place.word} ] && ${isReadableFile(place)}`;
  return {
    script: sh`if ${condition}; then ${printChecksum(algorithm)} <${place.word} || exit; fi; ${END_FIELD}`,
    read: (answers) => /^[\da-f]+/.exec(answers.field())?.[0],
  };
}

/** For a result only, so it is missing on a host that has no MD5 or forbids it. */
export function optionalMd5(place: Place): Question<string | undefined> {
  return {
    ...checksum(place, 'md5'),
    script: sh`if ${isReadableFile(place)}; then (${printChecksum('md5')}) <${place.word} 2>/dev/null || :; fi; ${END_FIELD}`,
  };
}
