import type { Host } from '../../transport/types.ts';
import { causeOf, expandingWord } from '../remote-file/script.ts';
import { parseStat, STAT, STAT_LINE, type Stat } from '../remote-file/stat.ts';
import { ModuleFailure } from '../types.ts';

/** A file up to this size is read whole each time, since it may have been rewritten. */
const WHOLE_BYTES = 1024 * 1024;
const CHUNK_BYTES = 32 * 1024 * 1024;

export interface Sighting {
  path: string;
  exists: boolean;
  stat: Stat | undefined;
  text: string;
}

/** Gives a function that looks at a path. Of a big file it reads only what is new, and a part of what came before. */
export function pathWatcher(host: Host, path: string, read: boolean): () => Promise<Sighting> {
  let offset = 0;
  let inode = '';
  return async () => {
    const content = `from=${offset}; case $line in *:${inode}:*) [ "\${line%%:*}" -ge $from ] || from=0 ;; *) from=0 ;; esac
[ -r "$path" ] || { echo "$path cannot be read" >&2; exit 3; }
printf '%s\\0' $from; tail -c +$((from + 1)) <"$path" | head -c ${CHUNK_BYTES}`;
    const result = await host.run(`path=${expandingWord(path)}; printf '%s\\0' "$path"; [ -e "$path" ] || exit 2
line=$(${STAT} -L -- "$path"); printf '%s\\0' "$line"
${read ? content : ''}`);
    if (result.rc === 3) throw new ModuleFailure(causeOf(result));
    const [head = '', expanded = path, line = '', from = '0'] =
      /^([^\0]*)\0(?:([^\0]*)\0(?:(\d+)\0)?)?/.exec(result.stdout.toString('utf8', 0, 16_384)) ?? [];
    const bytes = result.stdout.subarray(Buffer.byteLength(head));
    const stat = STAT_LINE.test(line) ? parseStat(line) : undefined;
    const nextLine = bytes.length > WHOLE_BYTES ? bytes.indexOf('\n', bytes.length - WHOLE_BYTES) + 1 : 0;
    offset = Number(from) + (nextLine || Math.max(0, bytes.length - WHOLE_BYTES));
    inode = stat?.inode ?? '';
    return { path: expanded, exists: result.rc !== 2, stat, text: bytes.toString() };
  };
}
