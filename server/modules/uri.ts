import type { Host } from '../transport/types.ts';
import type { Plain } from '../values/convert.ts';
import { InputError } from '../values/errors.ts';
import { fromJson, toJson } from '../values/json.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { refuseTogether } from './arguments/check.ts';
import { defineModule } from './define.ts';
import { BRIDGED_HTTP_OPTIONS, HTTP_OPTIONS } from './download/options.ts';
import { cookieString, type RequestDetails, type Response, request } from './download/request.ts';
import { downloadName, install, withTemporaryFile } from './download/temporary.ts';
import { FILE_OPTIONS } from './remote-file/attributes.ts';
import { findSource } from './remote-file/content.ts';
import { ask, content, lookAt } from './remote-file/probe.ts';
import { pathInfo } from './remote-file/stat.ts';
import { ModuleFailure, type ModuleResult, NotNative, type TaskContext } from './types.ts';

const FOLLOW = { all: 'all', urllib2: 'all', yes: 'all', safe: 'safe', none: 'none', no: 'none' } as const;
const FORM = 'application/x-www-form-urlencoded';

export default defineModule({
  options: {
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
  },
  bridgedOptions: [...BRIDGED_HTTP_OPTIONS, 'unix_socket'],
  checkMode: false,
  async run(args, host, task) {
    refuseTogether(args, 'body', 'src');
    const method = args.method.toUpperCase();
    if (!/^[A-Z]+$/.test(method))
      throw new ModuleFailure("Parameter 'method' needs to be a single word in uppercase, like GET or POST.");
    if (args.body_format === 'form-multipart') throw new NotNative('a form-multipart body is not native');
    const exists = async (path: string): Promise<boolean> => Boolean((await ask(host, lookAt(path)))[0].target);
    if (args.creates && (await exists(args.creates)))
      return { data: { stdout: `skipped, since '${args.creates}' exists` } };
    if (args.removes && !(await exists(args.removes)))
      return { data: { stdout: `skipped, since '${args.removes}' does not exist` } };

    const body =
      args.src === undefined
        ? encodeBody(args.body, args.body_format)
        : await readSource(host, task, args.src, args.remote_src);
    const type = args.body_format === 'json' ? 'application/json' : body && FORM;
    const details: RequestDetails = {
      method,
      body,
      follow: FOLLOW[args.follow_redirects],
      headers: { 'content-type': type },
    };
    const accepted = args.status_code.map(Number);
    const started = Date.now();
    const conclude = (
      response: Response,
      bytes: Buffer,
      changed = false,
      extra: Record<string, Plain> = {},
    ): ModuleResult => {
      const status = response.status ?? 200;
      const failed = !accepted.includes(status);
      const data = {
        ...describe(response, bytes, args.return_content),
        ...extra,
        status,
        elapsed: Math.trunc((Date.now() - started) / 1000),
      };
      const msg = failed
        ? `Status code was ${status} and not [${accepted.join(', ')}]: ${response.message}`
        : response.message;
      return { failed, changed, data: { ...data, msg } };
    };

    const { dest } = args;
    if (dest === undefined) {
      const response = await request(host, task, args, details);
      return conclude(response, response.body);
    }
    const [{ target }] = await ask(host, lookAt(dest));
    const since =
      target?.kind === 'file' && !args.force ? new Date(target.mtime.seconds * 1000).toUTCString() : undefined;
    return withTemporaryFile(host, async (download) => {
      const response = await request(host, task, args, {
        ...details,
        headers: { ...details.headers, 'if-modified-since': since },
        saveTo: download,
      });
      const wanted = args.return_content || isJson(response);
      const bytes = wanted ? (await ask(host, lookAt(download), content()))[1] : response.body;
      if (response.status === 304 || !accepted.includes(response.status ?? 200)) return conclude(response, bytes);
      const name = downloadName(response.url, response.header('content-disposition'));
      const { path, stat } = await install(host, task, { ...args, dest }, { download, name });
      // As in Ansible, saving an answer always counts as a change.
      return conclude(response, bytes, true, { path, ...pathInfo(stat) });
    });
  },
});

function encodeBody(body: Value | undefined, format: string): Buffer | undefined {
  if (body === undefined) return undefined;
  if (typeof body === 'string') return Buffer.from(body);
  if (format !== 'form-urlencoded') return Buffer.from(format === 'json' ? toJson(body) : str(body));
  const form = new URLSearchParams();
  for (const pair of body instanceof Dict ? body.entries() : [body].flat()) {
    if (!Array.isArray(pair) || pair.length !== 2)
      throw new ModuleFailure('A form body must be a mapping, or a list of pairs.');
    for (const value of [pair[1] ?? []].flat()) form.append(str(pair[0] ?? ''), str(value));
  }
  return Buffer.from(form.toString());
}

async function readSource(host: Host, task: TaskContext, src: string, remote: boolean): Promise<Buffer> {
  if (!remote) return task.files.readBytes(findSource(task, 'files', src), { from: task.position });
  const [look, bytes] = await ask(host, lookAt(src), content());
  if (look.target?.kind !== 'file') throw new ModuleFailure(`Unable to open source file ${src}`);
  return bytes;
}

function isJson(response: Response): boolean {
  return /^[\w.-]+\/([\w.-]+\+)?(json|javascript)\b/i.test(response.header('content-type') ?? '');
}

/** Headers come first, so that none of them can stand in for a return value. */
function describe(response: Response, bytes: Buffer, withContent: boolean): Record<string, Plain> {
  const { url, redirected, cookies } = response;
  const names = response.headers
    .map(([name]) => name)
    .filter((name) => !/^(ansible|failed$|skipped$|unreachable$|rc$)/.test(name));
  const location = response.header('location');
  const charset = /charset="?(iso-8859-1|latin-?1)\b/i.test(response.header('content-type') ?? '') ? 'latin1' : 'utf8';
  const text = bytes.toString(charset);
  return {
    ...Object.fromEntries(names.map((name) => [name.replaceAll('-', '_'), response.header(name)])),
    location: location && URL.canParse(location, url) ? new URL(location, url).href : location,
    url,
    redirected,
    cookies: new Dict(cookies),
    cookies_string: cookieString(cookies),
    content: withContent ? text : undefined,
    json: isJson(response) ? parsed(text) : undefined,
  };
}

function parsed(text: string): Value | undefined {
  try {
    return fromJson(text);
  } catch (error) {
    if (error instanceof InputError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
