import { readFileSync } from 'node:fs';
import { expandPath } from '../config/paths.ts';
import { statOf } from '../project/disk.ts';
import { readFloat } from '../template/filters/conversions.ts';
import { flatten } from '../template/filters/lists.ts';
import { type Arguments, asDict, oneOf, optional, Parameter, wrongType } from '../template/filters/signature.ts';
import type { CallContext, Lookup } from '../template/types.ts';
import { InputError } from '../values/errors.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { bytesToText } from '../values/text-bytes.ts';
import { fetchNow, type HttpRequest } from './controller/http.ts';
import { byteLines } from './controller/shell.ts';
import { defineLookup, termText } from './define.ts';

const TEXT_LIST = new Parameter(
  (value) =>
    flatten([value])
      .flatMap((item) => str(item).split(','))
      .map((item) => item.trim()),
  [],
);

const OPTIONS = {
  ca_path: optional(str),
  ciphers: TEXT_LIST,
  follow_redirects: oneOf('urllib2', 'all', 'safe', 'yes', 'none', 'no'),
  force: false,
  force_basic_auth: false,
  headers: new Parameter(asDict, new Dict()),
  http_agent: 'ansible-httpget',
  password: optional(str),
  split_lines: true,
  timeout: new Parameter((value, what) => readFloat(value) ?? wrongType(value, what, 'a number'), 10),
  unix_socket: optional(str),
  unredirected_headers: TEXT_LIST,
  use_gssapi: false,
  use_netrc: true,
  use_proxy: true,
  username: optional(str),
  validate_certs: true,
};

type Options = Arguments<typeof OPTIONS>;

/** The options that `ansible_lookup_url_NAME` variables and `ANSIBLE_LOOKUP_URL_NAME` can also set. */
const SETTING_NAMES = {
  ca_path: 'ca_path',
  ciphers: 'ciphers',
  follow_redirects: 'follow_redirects',
  force: 'force',
  force_basic_auth: 'force_basic_auth',
  http_agent: 'agent',
  timeout: 'timeout',
  unix_socket: 'unix_socket',
  unredirected_headers: 'unredir_headers',
  use_gssapi: 'use_gssapi',
  use_netrc: 'use_netrc',
};

const MOST_REDIRECTS = 10;

function configured({ scope, templar, settings }: CallContext): [string, Value][] {
  return Object.entries(SETTING_NAMES).flatMap(([option, name]): [string, Value][] => {
    const variable = `ansible_lookup_url_${name}`;
    const value =
      scope.get(variable) ?? process.env[variable.toUpperCase()] ?? settings.given.get(`url_lookup.${name}`);
    return value === undefined ? [] : [[option, templar.resolve(value, scope)]];
  });
}

function netrcLogin(host: string): string | undefined {
  const path = process.env.NETRC ?? expandPath('~/.netrc');
  if (!statOf(path)?.isFile()) return undefined;
  const entries = readFileSync(path, 'utf8')
    .replace(/^\s*#.*/gm, '')
    .split(/(?<!\S)(?=machine\s|default\s)/);
  const entry =
    entries.find((text) => /^machine\s+(\S+)/.exec(text)?.[1] === host) ??
    entries.find((text) => text.startsWith('default'));
  const [login, password] = [/\slogin\s+(\S+)/, /\spassword\s+(\S+)/].map((field) => field.exec(entry ?? '')?.[1]);
  return login && password ? `${login}:${password}` : undefined;
}

/** `user:password`, and whether to send it before the server asks. */
function loginFor(url: URL, options: Options): { login: string | undefined; unasked: boolean } {
  const written = url.username && decodeURIComponent(`${url.username}:${url.password}`);
  const login = options.username ? `${options.username}:${options.password ?? ''}` : written;
  return login
    ? { login, unasked: options.force_basic_auth }
    : { login: options.use_netrc ? netrcLogin(url.hostname) : undefined, unasked: true };
}

function proxyFor(url: URL): string | undefined {
  const setting = (name: string): string | undefined => process.env[name] ?? process.env[name.toUpperCase()];
  const exempt = (setting('no_proxy') ?? '').split(',').map((name) => name.trim().replace(/^\./, '').toLowerCase());
  const isExempt = exempt.some(
    (name) => name === '*' || [url.hostname, url.host].some((host) => `.${host}`.endsWith(`.${name}`)),
  );
  const proxy = isExempt ? undefined : setting(`${url.protocol.slice(0, -1)}_proxy`);
  return proxy ? proxy.replace(/^(?!\w+:\/\/)/, 'http://') : undefined;
}

/** The headers that do not follow a redirect. No login follows one to another server. */
function droppedHeaders(from: URL, to: URL, options: Options): string[] {
  const named = options.unredirected_headers.map((name) => name.toLowerCase());
  return to.origin === from.origin ? named : [...named, 'authorization', 'cookie'];
}

function requestFor(url: URL, options: Options, dropped: string[], cookies: HttpRequest['cookies']): HttpRequest {
  const own = options.headers.entries().map(([name, value]) => [str(name).toLowerCase(), str(value)] as const);
  return {
    url: url.href,
    headers: {
      'accept-encoding': 'identity',
      'user-agent': options.http_agent,
      ...(options.force ? { 'cache-control': 'no-cache' } : {}),
      ...Object.fromEntries(own.filter(([name]) => !dropped.includes(name))),
    },
    cookies: cookies.filter(([, from]) => new URL(from).origin === url.origin),
    timeoutSeconds: options.timeout,
    validateCertificates: options.validate_certs,
    caPath: options.ca_path ?? undefined,
    ciphers: options.ciphers.join(':') || undefined,
    socketPath: options.unix_socket ?? undefined,
    proxy: options.use_proxy && !options.unix_socket ? proxyFor(url) : undefined,
  };
}

function parseUrl(address: string, base?: URL): URL {
  if (URL.canParse(address, base?.href)) return new URL(address, base);
  throw new InputError(`"${address}" is not a URL`);
}

function download(first: URL, options: Options, context: CallContext): Buffer {
  if (first.protocol === 'file:')
    return context.files.readBytes(decodeURIComponent(first.pathname), { decrypt: false });
  const { login, unasked } = loginFor(first, options);
  if (login) context.secret(login.slice(login.indexOf(':') + 1));
  const cookies: HttpRequest['cookies'] = [];
  for (let [url, hops] = [first, 0]; hops <= MOST_REDIRECTS; hops++) {
    [url.username, url.password] = ['', ''];
    const dropped = hops > 0 ? droppedHeaders(first, url, options) : [];
    const request = requestFor(url, options, dropped, cookies);
    const authorization =
      login && !dropped.includes('authorization') ? `Basic ${Buffer.from(login).toString('base64')}` : undefined;
    const signed = authorization ? { ...request, headers: { authorization, ...request.headers } } : request;
    let response = fetchNow(unasked ? signed : request);
    if (response.status === 401 && authorization && !unasked) response = fetchNow(signed);
    if (response.status < 300) return response.body;
    const follows = response.status < 400 && !options.follow_redirects.startsWith('no');
    if (!follows || response.location === undefined)
      throw new InputError(`${url.href} answered with HTTP status ${response.status}`);
    for (const header of response.setCookies) cookies.push([header, url.href]);
    url = parseUrl(response.location, url);
  }
  throw new InputError(`${first.href} redirects more than ${MOST_REDIRECTS} times`);
}

const lookUp = defineLookup(OPTIONS, (terms, { options, context }) => {
  if (options.use_gssapi) throw new InputError('"use_gssapi" is not supported');
  return terms.flatMap((term) => {
    const text = bytesToText(download(parseUrl(termText(term)), options, context));
    return options.split_lines ? byteLines(text) : [text];
  });
});

export default ((terms, keywords, context) =>
  lookUp(terms, new Map([...configured(context), ...keywords]), context)) satisfies Lookup;
