import type { Host } from '../transport/types.ts';
import { defineModule } from './define.ts';
import { BRIDGED_HTTP_OPTIONS, HTTP_OPTIONS } from './download/options.ts';
import { type RequestArgs, type Response, request } from './download/request.ts';
import { downloadName, install, withTemporaryFile } from './download/temporary.ts';
import { FILE_OPTIONS } from './remote-file/attributes.ts';
import { type Algorithm, ask, CHECKSUMS, checksum, lookAt, NOTHING } from './remote-file/probe.ts';
import { pathInfo } from './remote-file/stat.ts';
import { ModuleFailure, type ModuleResult, NotNative, type TaskContext } from './types.ts';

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
  checkMode: true,
  async run(args, host, task) {
    const { url } = args;
    const expected = await expectedChecksum(host, task, args);
    const [{ path, target }, present] = await ask(
      host,
      lookAt(args.dest),
      expected ? checksum(expected.algorithm) : NOTHING,
    );
    const existing = target?.kind === 'file' ? target : undefined;
    const keep = async (msg: string, status?: number | null): Promise<ModuleResult> => {
      const { changed, stat } = await install(host, task, args, { download: undefined });
      const note = changed && status === undefined ? ' but file attributes changed' : '';
      return {
        changed,
        data: { msg: msg + note, url, dest: path, status_code: status, elapsed: 0, ...pathInfo(stat) },
      };
    };
    if (existing && expected && present === expected.digest && !args.force) return keep('file already exists');

    const unconditional = !existing || args.force || expected;
    const headers = {
      'if-modified-since': unconditional ? undefined : new Date(existing.mtime.seconds * 1000).toUTCString(),
    };
    const started = Date.now();
    const fetchInto = async (download: string): Promise<ModuleResult> => {
      const response = await request(host, task, args, {
        method: task.check ? 'HEAD' : 'GET',
        headers,
        saveTo: download,
      });
      if (response.status === 304) return keep(response.message, 304);
      const data = {
        url,
        dest: path,
        status_code: response.status,
        elapsed: Math.trunc((Date.now() - started) / 1000),
      };
      checkStatus(response, data);
      if (task.check) return { changed: true, data: { ...data, msg: response.message } };
      const [, digest, md5sum] = await ask(
        host,
        lookAt(download),
        expected ? checksum(expected.algorithm) : NOTHING,
        checksum('md5'),
      );
      if (expected && digest !== expected.digest) {
        throw new ModuleFailure(`The checksum for ${url} did not match ${expected.digest}; it was ${digest}.`, data);
      }
      const name = downloadName(response.url, response.header('content-disposition'));
      const { changed, stat, ...placed } = await install(host, task, args, { download, name });
      const sums = { checksum_src: placed.after, checksum_dest: placed.before ?? null, md5sum };
      const rest = { msg: response.message, src: download, dest: placed.path, backup_file: placed.backupFile };
      return { changed, data: { ...data, ...rest, ...sums, ...pathInfo(stat) } };
    };
    return withTemporaryFile(host, fetchInto, args.tmp_dest);
  },
});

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
    throw new ModuleFailure('The checksum parameter has to be in format <algorithm>:<checksum>');
  const algorithm = CHECKSUMS.find((each) => each === name.toLowerCase());
  if (!algorithm) throw new NotNative(`the checksum algorithm "${name}" is not native`);
  let digest = given;
  if (/^(https?|ftp|file):\/\//.test(given)) {
    const response = await request(host, task, { ...args, url: given });
    checkStatus(response, { url: given, status_code: response.status });
    digest = digestFor(downloadName(args.url, undefined), response.body.toString()) ?? '';
    if (digest === '') throw new ModuleFailure(`Unable to find a checksum for the file of ${args.url} in ${given}`);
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
