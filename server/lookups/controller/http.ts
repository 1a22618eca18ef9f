import { spawnSync } from 'node:child_process';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { LIMITS } from '../../../shared/limits.ts';
import { InputError } from '../../values/errors.ts';

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  /** How long the server may be silent. */
  timeoutSeconds: number;
  validateCertificates: boolean;
  caPath: string | undefined;
  ciphers: string | undefined;
  socketPath: string | undefined;
  proxy: string | undefined;
}

export interface HttpResponse {
  status: number;
  location: string | undefined;
  body: Buffer;
}

/**
 * The whole program of the child process, passed as its source text: it may use nothing from outside itself.
 * It reads a request from standard input, and prints a line of JSON and then the body.
 */
function childProgram(): void {
  const { readFileSync } = process.getBuiltinModule('node:fs');
  const http = process.getBuiltinModule('node:http');
  const https = process.getBuiltinModule('node:https');
  const tls = process.getBuiltinModule('node:tls');
  process.on('uncaughtException', (error) => {
    process.stderr.write(error.message || String((error as NodeJS.ErrnoException).code));
    process.exit(1);
  });
  const request = JSON.parse(readFileSync(0, 'utf8')) as HttpRequest;
  const url = new URL(request.url);
  const timeout = request.timeoutSeconds * 1000;
  const ca = request.caPath === undefined ? undefined : readFileSync(request.caPath);
  const security = { ca, ciphers: request.ciphers, rejectUnauthorized: request.validateCertificates };
  const options = { ...security, headers: request.headers, socketPath: request.socketPath, timeout };
  const clientFor = (target: URL): typeof http | typeof https => (target.protocol === 'https:' ? https : http);
  const send = (sent: ClientRequest): ClientRequest =>
    sent.on('timeout', () => sent.destroy(new Error('timed out'))).end();
  const print = (response: IncomingMessage): void => {
    process.stdout.write(`${JSON.stringify({ status: response.statusCode, location: response.headers.location })}\n`);
    response.on('error', (error) => process.emit('uncaughtException', error)).pipe(process.stdout);
  };
  if (request.proxy === undefined) return void send(clientFor(url).request(url, options, print));

  const proxy = new URL(request.proxy);
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: url.host, ...(proxy.username ? { 'proxy-authorization': `Basic ${login}` } : {}) };
  if (url.protocol !== 'https:') {
    const forwarded = { timeout, path: url.href, headers: { ...request.headers, ...headers } };
    return void send(clientFor(proxy).request(proxy.origin, forwarded, print));
  }
  const tunnel = { method: 'CONNECT', path: `${url.hostname}:${url.port || 443}`, headers, timeout };
  send(clientFor(proxy).request(proxy.origin, tunnel)).on('connect', ({ statusCode }, socket) => {
    if (statusCode !== 200) throw new Error(`the proxy answered with HTTP status ${statusCode}`);
    const servername = /^[\d.]+$|:/.test(url.hostname) ? undefined : url.hostname;
    const createConnection = (): ReturnType<typeof tls.connect> =>
      tls.connect({ ...security, socket, host: url.hostname, servername });
    send(https.request(url, { ...options, createConnection, defaultPort: 443 }, print));
  });
}

/** One GET, without following redirects. Templates are synchronous, so a child process makes it. */
export function fetchNow(request: HttpRequest): HttpResponse {
  const { error, status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--use-openssl-ca', '--eval', `(${childProgram.toString()})()`],
    { input: JSON.stringify(request), maxBuffer: LIMITS.lookupBytes },
  );
  if (error && 'code' in error && error.code === 'ENOBUFS') {
    throw new InputError(`${request.url} is over the limit of ${LIMITS.lookupBytes} bytes`);
  }
  if (error || status !== 0) throw new InputError(`cannot get ${request.url}: ${error?.message ?? stderr.toString()}`);
  const end = stdout.indexOf('\n');
  return {
    ...(JSON.parse(stdout.toString('utf8', 0, end)) as Omit<HttpResponse, 'body'>),
    body: stdout.subarray(end + 1),
  };
}
