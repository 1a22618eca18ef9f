import { unescape as percentDecoded } from 'node:querystring';
import type { Host } from '../transport/types.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Plain } from '../values/convert.ts';
import { encodingNamed, namesUtf8 } from '../values/encodings.ts';
import { InputError } from '../values/errors.ts';
import { fromJson } from '../values/json.ts';
import { Dict, type Value } from '../values/model.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { refuseTogether } from './arguments/check.ts';
import { toInt } from './arguments/convert.ts';
import { defineModule, skippedEarly } from './define.ts';
import { encodeBody } from './download/body.ts';
import { BRIDGED_HTTP_OPTIONS, HTTP_OPTIONS } from './download/options.ts';
import { type RequestDetails, type Response, request } from './download/request.ts';
import { downloadName, install, withTemporaryFile } from './download/temporary.ts';
import { findSource } from './files/content.ts';
import { lookAt } from './files/look.ts';
import { content, refuseOversized } from './files/read.ts';
import { pathInfo } from './files/stat.ts';
import { FILE_OPTIONS } from './files/wanted.ts';
import { MATCHED } from '../values/matched-words.ts';
import { ask } from './shell/ask.ts';
import { type Args, ModuleFailure, NotNative, type Report, type TaskContext } from './types.ts';

const FOLLOW = { all: 'all', urllib2: 'urllib2', yes: 'all', safe: 'safe', none: 'none', no: 'none' } as const;
const FORM = 'application/x-www-form-urlencoded';

const OPTIONS = {
  ...HTTP_OPTIONS,
  url_username: { type: 'str', aliases: ['user'] },
  method: { type: 'str', default: 'GET' },
  body: { type: 'raw' },
  body_format: { type: 'str', default: 'raw', choices: ['raw', 'json', 'form-urlencoded', 'form-multipart'] },
  src: { type: 'path' },
  remote_src: { type: 'bool', default: false },
  dest: { type: 'path' },
  return_content: { type: 'bool', default: false },
  follow_redirects: { type: 'str', default: 'safe', choices: ['all', 'safe', 'none', 'urllib2', 'yes', 'no'] },
  status_code: { type: 'strings', default: [200] },
  timeout: { type: 'int', default: 30 },
  ca_path: { type: 'path' },
  creates: { type: 'path' },
  removes: { type: 'path' },
  ...FILE_OPTIONS,
} as const;

export default defineModule({
  skipsUnread: true,
  options: OPTIONS,
  bridgedOptions: [...BRIDGED_HTTP_OPTIONS, 'unix_socket'],
  // Servers act on a GET too.
  repeatable: false,
  decide(args, host, task) {
    refuseTogether(args, 'body', 'src');
    const odd = args.status_code.find((code) => toInt(code) === undefined);
    if (odd !== undefined) throw new ModuleFailure(`"status_code" takes numbers, not "${odd}".`);
    return { kind: 'unpredictable', predict: () => skippedEarly(task), apply: () => send(args, host, task) };
  },
});

async function send(args: Args<typeof OPTIONS>, host: Host, task: TaskContext): Promise<Report> {
  const method = args.method.toUpperCase();
  if (!/^[A-Z]+$/.test(method)) throw new ModuleFailure(`"${args.method}" is not a method of HTTP.`);
  if (args.body_format === 'form-multipart') throw new NotNative('a form-multipart body is not native');
  const exists = async (path: string): Promise<boolean> => Boolean((await ask(host, lookAt(path)))[0].target);
  if (args.creates && (await exists(args.creates)))
    return { data: { stdout: `skipped, since '${args.creates}' exists` } };
  if (args.removes === '' || (args.removes && !(await exists(args.removes))))
    return { data: { stdout: `skipped, since '${args.removes}' does not exist` } };

  const body = args.src
    ? await readSource(host, task, args.src, args.remote_src)
    : encodeBody(args.body, args.body_format);
  const type =
    args.body_format === 'json'
      ? 'application/json'
      : body || args.body_format === 'form-urlencoded'
        ? FORM
        : undefined;
  const details: RequestDetails = {
    method,
    body,
    follow: FOLLOW[args.follow_redirects],
    headers: { 'content-type': type },
  };
  const accepted = args.status_code.map(Number);
  const started = Date.now();
  const conclude = async (
    response: Response,
    bytes: Buffer,
    changed = false,
    extra: Record<string, Plain> = {},
  ): Promise<Report> => {
    const status = response.status ?? 200;
    const failed = !accepted.includes(status);
    const unread =
      status >= 300 &&
      !failed &&
      !args.return_content &&
      !isJson(response) &&
      (args.dest === undefined || status === 304);
    const data = {
      ...(await describe(response, bytes, args.return_content)),
      ...(unread && { body: bytesToText(bytes) }),
      ...extra,
      status,
      elapsed: Math.trunc((Date.now() - started) / 1000),
    };
    const msg = failed ? `${MATCHED.unexpectedStatus(status, accepted)}: ${response.message}` : response.message;
    return { failed, changed, data: { ...data, msg } };
  };

  const { dest } = args;
  if (dest === undefined) {
    const response = await request(host, task, args, { ...details, onlyJson: !args.return_content });
    return conclude(response, response.body);
  }
  const [look] = await ask(host, lookAt(dest));
  const { target } = look;
  const since =
    target?.kind === 'file' && !args.force ? new Date(target.mtime.seconds * 1000).toUTCString() : undefined;
  return withTemporaryFile(host, async (download) => {
    const response = await request(host, task, args, {
      ...details,
      headers: { ...details.headers, 'if-modified-since': since },
      saveTo: download,
    });
    const wanted = args.return_content || isJson(response);
    const bytes = wanted ? await readOnHost(host, download) : response.body;
    if (response.status === -1) return conclude(response, bytes);
    if (response.status === 304 || !accepted.includes(response.status ?? 200))
      return conclude(response, bytes, false, { path: look.path, ...pathInfo(target) });
    // Unlike `get_url`, this passes over a last slash and decodes the name.
    const name = downloadName(response.url, response.header('content-disposition'), (path) =>
      percentDecoded(path.replace(/\/+$/, '')),
    );
    const { path, stat, changes } = await install(host, task, { ...args, dest }, { download, name });
    // As in Ansible, saving an answer always counts as a change.
    return { ...(await conclude(response, bytes, true, { path, ...pathInfo(stat) })), changes };
  });
}

async function readSource(host: Host, task: TaskContext, src: string, remote: boolean): Promise<Buffer> {
  if (!remote) return task.files.readBytes(findSource(task, 'files', src), { from: task.position });
  return readOnHost(host, src);
}

async function readOnHost(host: Host, path: string): Promise<Buffer> {
  const place = lookAt(path);
  const [{ target }, bytes] = await ask(host, place, content(place, LIMITS.remoteFileBytes));
  refuseOversized(path, target?.size ?? 0);
  if (!bytes) throw new ModuleFailure(`${path} is not a file on the host.`);
  return bytes;
}

function isJson(response: Response): boolean {
  return /^[\w.-]+\/([\w.-]+\+)?(json|javascript)\s*([;,]|$)/i.test(response.header('content-type') ?? '');
}

/** Headers come first, so that none of them can stand in for a return value. */
async function describe(response: Response, bytes: Buffer, withContent: boolean): Promise<Record<string, Plain>> {
  const { url, redirected, cookies } = response;
  const names = response.headers
    .map(([name]) => name)
    .filter((name) => !/^(ansible|failed$|skipped$|unreachable$|rc$)/.test(name));
  const location = response.header('location');
  const text = withContent || isJson(response) ? textOf(response, bytes) : '';
  return {
    ...Object.fromEntries(names.map((name) => [name.replaceAll('-', '_'), response.header(name)])),
    location: location && URL.canParse(location, url) ? new URL(location, url).href : location,
    url,
    redirected,
    cookies: new Dict(cookies),
    cookies_string: cookies.map((pair) => pair.join('=')).join('; '),
    content: withContent ? text : undefined,
    json: isJson(response) ? parsed(text) : undefined,
  };
}

/** In the charset that the server names. Without one that is known, every byte is kept. */
function textOf(response: Response, bytes: Buffer): string {
  const charset = /charset="?([\w.:-]+)/i.exec(response.header('content-type') ?? '')?.[1];
  const encoding = charset && !namesUtf8(charset) ? encodingNamed(charset) : undefined;
  return encoding ? encoding.decode(bytes) : bytesToText(bytes);
}

function parsed(text: string): Value | undefined {
  try {
    return fromJson(text);
  } catch (error) {
    if (error instanceof InputError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
