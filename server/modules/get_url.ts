import { dirname } from 'node:path/posix';
import { unescape as percentDecoded } from 'node:querystring';
import { lines, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import { defineModule } from './define.ts';
import { BRIDGED_HTTP_OPTIONS, HTTP_OPTIONS } from './download/options.ts';
import { type RequestArgs, type Response, request } from './download/request.ts';
import { downloadName, install, keeping, requireFolder, withTemporaryFile } from './download/temporary.ts';
import { fresh } from './files/attributes.ts';
import { checksum, type Look, lookAt, optionalMd5 } from './files/look.ts';
import { pathChange, pathState } from './files/path-change.ts';
import { pathInfo, type Stat } from './files/stat.ts';
import { FILE_OPTIONS, wantedAttributes } from './files/wanted.ts';
import { decisionOn } from './files/work.ts';
import { ask, holds, NOTHING, type Question } from './shell/ask.ts';
import { type Algorithm, CHECKSUMS } from './shell/dialects.ts';
import { decided } from './system/decided.ts';
import { ModuleFailure, NotNative, type Report, type TaskContext, type Tell } from './types.ts';

interface Expected {
  algorithm: Algorithm;
  digest: string;
}

export default defineModule({
  options: {
    ...HTTP_OPTIONS,
    url_username: { type: 'str', aliases: ['username'] },
    dest: { type: 'path', required: true },
    checksum: { type: 'str', default: '' },
    backup: { type: 'bool', default: false },
    timeout: { type: 'int', default: 10 },
    tmp_dest: { type: 'path' },
    ...FILE_OPTIONS,
  },
  bridgedOptions: BRIDGED_HTTP_OPTIONS,
  repeatable: true,
  async decide(args, host, task) {
    const { url } = args;
    const expected = await expectedChecksum(host, task, args);
    const place = lookAt(args.dest);
    const [look, wanted, present] = await ask(
      host,
      place,
      wantedAttributes(place, args),
      expected ? checksum(place, expected.algorithm) : NOTHING,
    );
    const { path, target } = look;
    const existing = target?.kind === 'file' ? target : undefined;
    const keep = keeping(host, task, look, wanted);
    const kept = (stat: Stat | undefined, msg: string, status?: number): Report => ({
      changed: keep.changes.length > 0,
      changes: keep.changes,
      data: {
        msg,
        url,
        dest: path,
        status_code: status,
        elapsed: 0,
        ...(!status && { checksum_dest: null, checksum_src: null }),
        ...pathInfo(stat),
      },
    });
    if (existing && expected && present === expected.digest && !args.force) {
      const note = keep.changes.length > 0 ? ' but file attributes changed' : '';
      return decisionOn(keep, (stat) => kept(stat, `file already exists${note}`));
    }

    const unconditional = !existing || args.force || expected;
    const headers = {
      'if-modified-since': unconditional ? undefined : new Date(existing.mtime.seconds * 1000).toUTCString(),
      // A cache may be where the wrong content came from.
      'cache-control': args.force || (existing && expected) ? 'no-cache' : undefined,
    };
    const started = Date.now();
    const dataOf = (response: Response): Record<string, string | number | null> => {
      const data = {
        url,
        dest: path,
        status_code: response.status,
        elapsed: Math.trunc((Date.now() - started) / 1000),
      };
      checkStatus(response, data);
      return data;
    };
    const fetchInto = async (download: string, tell?: Tell): Promise<Report> => {
      const response = await request(host, task, args, { headers, saveTo: download, scratch: download });
      if (response.status === 304) return kept(await keep.apply(), response.message, 304);
      const data = dataOf(response);
      const fetched = lookAt(download, { literal: true });
      const name = downloadName(response.url, response.header('content-disposition'));
      const [, , digest, md5sum = null] = await ask(
        host,
        usablePlace(args.dest, name, data),
        fetched,
        expected ? checksum(fetched, expected.algorithm) : NOTHING,
        optionalMd5(fetched),
      );
      if (expected && digest !== expected.digest) {
        throw new ModuleFailure(
          `What ${url} sent has the checksum ${digest}, which did not match ${expected.digest}.`,
          data,
        );
      }
      const { changes, stat, ...placed } = await install(host, task, args, { download, name, tell });
      const sums = { checksum_src: placed.after, checksum_dest: placed.before ?? null, md5sum };
      const rest = { msg: response.message, src: download, dest: placed.path, backup_file: placed.backupFile };
      return { changed: changes.length > 0, changes, data: { ...data, ...rest, ...sums, ...pathInfo(stat) } };
    };
    // Otherwise only the server knows whether the file is to change.
    const certain = !target || (existing && expected && present !== expected.digest);
    const after = pathState(existing ?? fresh('file', wanted), { wanted });
    return decided(certain ? [pathChange(path, existing && pathState(existing), after)] : undefined, {
      async predict() {
        const response = await request(host, task, args, { method: 'HEAD', headers });
        if (response.status === 304) return kept(keep.predict(), response.message, 304);
        const data = dataOf(response);
        const name = downloadName(response.url, response.header('content-disposition'));
        const [found] = await ask(host, usablePlace(args.dest, name, data));
        const same = found.target && /^file:/i.test(url) && (await holdsFileOf(host, found.path, url));
        if (same) return kept(keep.predict(), response.message);
        return { changed: true, data: { ...data, dest: found.path, msg: response.message, ...pathInfo(found.target) } };
      },
      apply: (tell) => withTemporaryFile(host, (download) => fetchInto(download, tell), args.tmp_dest),
    });
  },
});

/** Where the download goes. A file that the user may not read and write is not replaced, although its folder allows it. */
function usablePlace(dest: string, name: string, data: Record<string, string | number | null>): Question<Look> {
  const place = lookAt(dest, { inside: name });
  const { word, folder } = place;
  const writable = holds(sh`if [ -e ${word} ]; then [ -w ${word} ]; else [ -w ${folder} ]; fi`);
  const readable = holds(sh`[ ! -e ${word} ] || [ -r ${word} ]`);
  return {
    script: lines(place.script, writable.script, readable.script),
    read(answers) {
      const [look, canWrite, canRead] = [place.read(answers), writable.read(answers), readable.read(answers)];
      requireFolder(look, data);
      if (canWrite && canRead) return look;
      const subject = look.target ? look.path : dirname(look.path);
      throw new ModuleFailure(`Destination ${subject} is not ${canWrite ? 'readable' : 'writable'}`, data);
    },
  };
}

async function holdsFileOf(host: Host, path: string, url: string): Promise<boolean> {
  const [from, to] = [
    lookAt(percentDecoded(new URL(url).pathname), { literal: true }),
    lookAt(path, { literal: true }),
  ];
  const [, given, , held] = await ask(host, from, checksum(from, 'sha1'), to, checksum(to, 'sha1'));
  return given === held;
}

function checkStatus({ status, message }: Response, data: Record<string, string | number | null>): void {
  if (status === -1) throw new ModuleFailure(message, data);
  if (status !== null && status !== 200) throw new ModuleFailure('Request failed', { ...data, response: message });
}

/** `sha256:DIGEST`, or `sha256:URL` of a file with one digest, or with one for each name. */
async function expectedChecksum(
  host: Host,
  task: TaskContext,
  args: RequestArgs & { checksum: string },
): Promise<Expected | undefined> {
  if (args.checksum === '') return undefined;
  const [, name, given] = /^([^:]+):(.*)$/s.exec(args.checksum) ?? [];
  if (name === undefined || given === undefined)
    throw new ModuleFailure('"checksum" must name its algorithm first, as in sha256:DIGEST or sha256:URL.');
  const algorithm = CHECKSUMS.find((each) => each === name.toLowerCase());
  if (!algorithm) throw new NotNative(`the checksum algorithm "${name}" is not native`);
  let digest = given;
  if (/^(https?|ftp|file):\/\//.test(given)) {
    const response = await request(host, task, { ...args, url: given });
    checkStatus(response, { url: given, status_code: response.status });
    digest = digestFor(downloadName(args.url, undefined), response.body.toString()) ?? '';
    if (digest === '') throw new ModuleFailure(`${given} has no checksum for the file of ${args.url}`);
  }
  digest = digest.replace(/\W+/g, '').toLowerCase();
  if (!/^[\da-f]+$/.test(digest)) throw new ModuleFailure('The checksum format is invalid');
  return { algorithm, digest };
}

function digestFor(file: string, listing: string): string | undefined {
  if (/^\s*\S+\s*$/.test(listing)) return listing;
  for (const line of listing.split('\n')) {
    const tagged = /^\w+ ?\((.*)\) ?= (\S+)/.exec(line);
    const [, digest, name] = tagged ? [line, tagged[2], tagged[1]] : (/^(\S+)\s+\*?(.*?)\s*$/.exec(line) ?? []);
    if (name?.replace(/^[./]+/, '') === file) return digest;
  }
  return undefined;
}
