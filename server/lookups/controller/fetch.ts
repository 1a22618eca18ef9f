// The program behind `fetchNow`. It reads a request from standard input, and prints a line of JSON and then the body.
import { readFileSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { Agent, type Dispatcher, errors, ProxyAgent, request } from 'undici';
import type { HttpRequest } from './http.ts';

function dispatcherFor(wanted: HttpRequest): Dispatcher {
  const timeout = wanted.timeoutSeconds * 1000;
  const patience = { connectTimeout: timeout, headersTimeout: timeout, bodyTimeout: timeout };
  const tls = {
    ca: wanted.caPath === undefined ? undefined : readFileSync(wanted.caPath),
    ciphers: wanted.ciphers,
    rejectUnauthorized: wanted.validateCertificates,
  };
  if (wanted.proxy === undefined) return new Agent({ ...patience, connect: { ...tls, socketPath: wanted.socketPath } });
  return new ProxyAgent({ ...patience, uri: wanted.proxy, requestTls: tls, proxyTunnel: false });
}

async function headersFor({ headers, cookies, url }: HttpRequest): Promise<Record<string, string>> {
  if (cookies.length === 0) return headers;
  const jar = new (await import('tough-cookie')).CookieJar();
  for (const [header, from] of cookies) jar.setCookieSync(header, from, { ignoreError: true });
  const cookie = jar.getCookieStringSync(url);
  return cookie ? { cookie, ...headers } : headers;
}

function describe(error: NodeJS.ErrnoException): string {
  const timeouts = [errors.ConnectTimeoutError, errors.HeadersTimeoutError, errors.BodyTimeoutError];
  return timeouts.some((kind) => error instanceof kind) ? 'timed out' : error.message || String(error.code);
}

try {
  const wanted = (await json(process.stdin)) as HttpRequest;
  const timeout = wanted.timeoutSeconds * 1000;
  const dispatcher = dispatcherFor(wanted);
  const options = { dispatcher, headers: await headersFor(wanted), headersTimeout: timeout, bodyTimeout: timeout };
  const { statusCode, headers, body } = await request(wanted.url, options);
  const [location] = [headers.location].flat();
  const setCookies = [headers['set-cookie'] ?? []].flat();
  process.stdout.write(`${JSON.stringify({ status: statusCode, location, setCookies })}\n`);
  if (statusCode < 300 && headers['content-encoding'] === 'gzip')
    await pipeline(body, createGunzip(), process.stdout, { end: false });
  else await pipeline(body, process.stdout, { end: false });
  await dispatcher.destroy();
} catch (error) {
  process.stderr.write(describe(error as NodeJS.ErrnoException));
  process.exit(1);
}
