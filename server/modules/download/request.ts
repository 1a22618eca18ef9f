import { sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { str } from '../../values/repr.ts';
import { textToBytes } from '../../values/text-bytes.ts';
import { ask, expanded } from '../shell/ask.ts';
import { type Args, ModuleFailure, NotNative, type TaskContext } from '../types.ts';
import { Cookies } from './cookies.ts';
import { type Answer, type Exchange, exchange } from './exchange.ts';
import { netrcLogin } from './netrc.ts';
import { whyNoAnswer } from './no-answer.ts';
import type { HTTP_OPTIONS } from './options.ts';

const MOST_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface RequestArgs extends Partial<Args<typeof HTTP_OPTIONS>> {
  url: string;
  url_username?: string;
  timeout?: number;
  ca_path?: string;
}

export interface RequestDetails extends Partial<Pick<Exchange, 'method' | 'body' | 'saveTo' | 'scratch' | 'onlyJson'>> {
  /** Sent unless the task sets them itself. */
  headers?: Record<string, string | undefined>;
  /** `safe` follows only for GET and HEAD, and `urllib2` also where a POST becomes a GET. By default all are followed. */
  follow?: 'all' | 'safe' | 'urllib2' | 'none';
}

export interface Response extends Answer {
  /** Where the answer came from. */
  url: string;
  redirected: boolean;
  cookies: [name: string, value: string][];
  /** In Ansible's words. */
  message: string;
  header(name: string): string | undefined;
}

/** Requests an address from the host, with redirects, cookies and Basic authentication. */
export async function request(
  host: Host,
  task: TaskContext,
  args: RequestArgs,
  details: RequestDetails = {},
): Promise<Response> {
  let url = parseUrl(args.url);
  const { origin } = url;
  // The parsed form resolves dots and escapes quotes, and servers must get the address as it was written.
  let address = url.protocol === 'ftp:' ? args.url : args.url.trim().replace(/^(\w+:\/\/)[^/?#]*@/, '$1');
  const named = basicCredentials(url, args, task);
  const credentials = named ?? (await netrcCredentials(host, url, args, task));
  const headers = headersOf(args, details);
  if (credentials && (args.force_basic_auth || !named)) headers.set('authorization', credentials);
  const [caPath, clientCert, clientKey] = await Promise.all(
    [args.ca_path, args.client_cert, args.client_key].map(async (path) =>
      path && /^~|\$/.test(path) ? (await ask(host, expanded(path)))[0] : path || undefined,
    ),
  );
  const cookies = new Cookies();
  const ownCookie = headers.get('cookie');
  let { method = 'GET', body } = details;

  for (let redirects = 0; ; ) {
    const answer = await exchange(host, {
      url: escaped(address),
      method,
      headers: /^(POST|PUT|PATCH)$/.test(method) && !body ? new Map([...headers, ['content-length', '0']]) : headers,
      body,
      saveTo: details.saveTo,
      scratch: details.scratch,
      onlyJson: details.onlyJson && method !== 'HEAD',
      timeout: args.timeout ?? 10,
      validateCerts: args.validate_certs ?? true,
      useProxy: args.use_proxy ?? true,
      decompress: args.decompress ?? true,
      caPath,
      clientCert,
      clientKey,
    });
    const all = (name: string): string[] => answer.headers.flatMap(([each, value]) => (each === name ? value : []));
    for (const line of all('set-cookie')) await cookies.take(line, url);

    if (answer.status === 401 && credentials && url.origin === origin && headers.get('authorization') !== credentials) {
      const challenge = all('www-authenticate').join();
      // The password goes only to a server that asks for it.
      if (/\bbasic\b/i.test(challenge)) {
        headers.set('authorization', credentials);
        continue;
      }
      if (/\bdigest\b/i.test(challenge)) throw new NotNative('Digest authentication is not native');
    }
    const [location] = [...all('location'), ...all('uri')];
    const status = answer.status ?? 0;
    if (!location || !follows(details, method, status) || redirects === MOST_REDIRECTS) {
      const header = (name: string): string | undefined => all(name).join(', ') || undefined;
      return {
        ...answer,
        url: address,
        redirected: address !== args.url,
        cookies: await cookies.all(),
        header,
        message: messageOf(answer, header),
      };
    }

    const next = parseUrl(location, url);
    next.username = next.password = '';
    if (!/^https?:$/.test(next.protocol))
      throw new ModuleFailure(`A redirect to a ${next.protocol} address is not followed.`);
    for (const name of args.unredirected_headers ?? []) headers.delete(name.toLowerCase());
    // Credentials and cookies stay with the server that they are for.
    if (next.origin !== url.origin) for (const name of ['authorization', 'cookie']) headers.delete(name);
    const held =
      (next.origin === origin && headers.get('cookie') === ownCookie && ownCookie) || (await cookies.headerFor(next));
    if (held) headers.set('cookie', held);
    else if (cookies.any) headers.delete('cookie');
    if (status !== 307 && status !== 308) {
      if (status === 301 ? method === 'POST' : method !== 'HEAD') method = 'GET';
      body = undefined;
      headers.delete('content-type');
    }
    url = next;
    address = next.href;
    redirects++;
  }
}

function follows({ follow = 'all' }: RequestDetails, method: string, status: number): boolean {
  if (follow === 'none' || !REDIRECTS.has(status)) return false;
  if (follow === 'all' || method === 'GET' || method === 'HEAD') return true;
  return follow === 'urllib2' && method === 'POST' && status <= 303;
}

/** Only what no request line can hold. */
function escaped(address: string): string {
  const [, start = '', rest = ''] = /^(\w+:\/\/[^/?#]*)?(.*)$/s.exec(address) ?? [];
  return (
    start + rest.replace(/[^!-~]+/g, (text) => textToBytes(text).toString('hex').toUpperCase().replace(/../g, '%$&'))
  );
}

function parseUrl(text: string, base?: URL): URL {
  if (URL.canParse(text, base?.href)) return new URL(text, base);
  throw new ModuleFailure(`unknown url type: '${text}'`, { status: -1 });
}

function headersOf(args: RequestArgs, details: RequestDetails): Map<string, string> {
  const usual = {
    'user-agent': args.http_agent ?? 'ansible-httpget',
    connection: 'close',
    'accept-encoding': 'identity',
    'cache-control': args.force ? 'no-cache' : undefined,
  };
  const headers = new Map<string, string>();
  for (const [name, value] of Object.entries({ ...usual, ...details.headers }))
    if (value !== undefined) headers.set(name, value);
  for (const [name, value] of args.headers?.entries() ?? []) headers.set(str(name).toLowerCase(), str(value));
  for (const [name, value] of headers) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[\r\n\0\u0100-\uffff]/.test(value))
      throw new ModuleFailure(`The header "${name}" is not valid.`);
  }
  return headers;
}

function basicCredentials(url: URL, args: RequestArgs, task: TaskContext): string | undefined {
  if (url.protocol === 'ftp:') return undefined;
  if (args.url_username) return basic(args.url_username, args.url_password ?? '', task);
  if (!url.username) return undefined;
  return basic(decodeURIComponent(url.username), decodeURIComponent(url.password), task);
}

async function netrcCredentials(
  host: Host,
  url: URL,
  args: RequestArgs,
  task: TaskContext,
): Promise<string | undefined> {
  if (args.use_netrc === false || !url.protocol.startsWith('http')) return undefined;
  const { stdout } = await host.run(sh`cat -- "\${NETRC:-$HOME/.netrc}" 2>/dev/null`);
  const { login, password } = netrcLogin(stdout.toString(), url.hostname) ?? {};
  return login && password ? basic(login, password, task) : undefined;
}

function basic(user: string, password: string, task: TaskContext): string {
  task.secret(password);
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

function messageOf({ status, reason }: Answer, header: Response['header']): string {
  if (status === -1) return whyNoAnswer(reason);
  if (status !== null && status >= 300) return `HTTP Error ${status}: ${reason}`;
  return `OK (${header('content-length') ?? 'unknown'} bytes)`;
}
