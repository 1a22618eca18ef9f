import { spawnSync } from 'node:child_process';
import { LIMITS } from '../../../shared/limits.ts';
import { builtProgram } from '../../config/built-program.ts';
import { InputError } from '../../values/errors.ts';

export interface HttpRequest {
  url: string;
  headers: Record<string, string>;
  /** Each `Set-Cookie` that came before, with the address that sent it. */
  cookies: [header: string, url: string][];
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
  setCookies: string[];
  body: Buffer;
}

/** One GET, without following redirects. Templates are synchronous, so a child process makes it. */
export function fetchNow(request: HttpRequest): HttpResponse {
  const { error, status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--use-openssl-ca', builtProgram('fetch.mjs')],
    {
      input: JSON.stringify(request),
      maxBuffer: LIMITS.lookupBytes,
    },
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
