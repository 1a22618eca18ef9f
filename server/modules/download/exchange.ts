import { unescape as percentDecoded } from 'node:querystring';
import { LIMITS } from '../../../shared/limits.ts';
import { lines, type Script, type Step, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import { checkSize } from '../files/write.ts';
import { causeOf, removeOnExit } from '../shell/steps.ts';
import { pathWord, textWord, variable } from '../shell/words.ts';
import { has } from '../system/tools.ts';
import { ModuleFailure, NotNative } from '../types.ts';

export interface Exchange {
  url: string;
  method: string;
  headers: ReadonlyMap<string, string>;
  body?: Buffer;
  /** Seconds without progress. */
  timeout: number;
  validateCerts: boolean;
  useProxy: boolean;
  caPath?: string;
  clientCert?: string;
  clientKey?: string;
  /** Unpack an answer that came in gzip. */
  decompress: boolean;
  /** A file on the host that takes the answer's body, which is then not sent back. */
  saveTo?: string;
  /** A temporary path that the host removes unless an answer comes whole. After a Cancel nobody else can. */
  scratch?: string;
  /** The body of a success is read only if it is JSON. Any other may be huge, or never end. */
  onlyJson?: boolean;
}

export interface Answer {
  /** -1 where there was no answer, and null for a `file:` or `ftp:` address that could be read. */
  status: number | null;
  reason: string;
  /** With names in lower case. */
  headers: [string, string][];
  body: Buffer;
}

const NO_CLIENT = 96;
const TOO_LARGE = 95;

// For hosts without curl, such as a minimal Debian. It leaves the same two files behind as curl does.
const PYTHON_CLIENT = `
import json, shutil, ssl, sys, urllib.request as u
work, out = sys.argv[1:]
job = json.load(open(work + '/job', encoding='utf-8'))
tls = ssl.create_default_context(cafile=job.get('caPath'))
if not job['validateCerts']: tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
if job.get('clientCert'): tls.load_cert_chain(job['clientCert'], job.get('clientKey'))
class Plain(u.HTTPErrorProcessor):
    http_response = https_response = lambda self, request, response: response
opener = u.build_opener(Plain, u.HTTPSHandler(context=tls), u.ProxyHandler(None if job['useProxy'] else {}))
data = open(work + '/body', 'rb').read() if job['hasBody'] else None
try:
    got = opener.open(u.Request(job['url'], data, dict(job['headers']), method=job['method']), timeout=job['timeout'])
    kind = got.headers.get('content-type', '').lower()
    if not job.get('onlyJson') or (got.getcode() or 200) >= 300 or 'json' in kind or 'javascript' in kind:
        with open(out, 'wb') as file: shutil.copyfileobj(got, file)
        if getattr(got, 'length', None): sys.exit('the answer was cut short')
except Exception as error: sys.exit(str(error))
if job['url'].lower().startswith('http'):
    lines = ['HTTP/1.1 %d %s' % (got.status, got.reason)] + ['%s: %s' % pair for pair in got.headers.items()]
    open(work + '/head', 'wb').write('\\r\\n'.join(lines).encode('latin-1'))
elif got.headers.get('content-length'): open(work + '/head', 'w').write('Content-Length: ' + got.headers['content-length'])
`;

/** One request from the host, with no redirect followed. Its address and headers stay off every command line. */
export async function exchange(host: Host, request: Exchange): Promise<Answer> {
  const { body, saveTo, scratch, ...job } = request;
  const json = JSON.stringify({ ...job, headers: [...job.headers], hasBody: body !== undefined });
  const { name, word: folder } = variable();
  const out = saveTo ? pathWord(saveTo) : sh`${folder}/answer`;
  const gunzip = sh`if grep -qi '^content-encoding: *gzip' ${folder}/head && [ -s ${out} ]; then gzip -dc <${out} >${folder}/plain; cat ${folder}/plain >${out}; fi`;
  const tidy = removeOnExit(folder);
  const script = lines(
    sh`set -e; umask 077; ${name}=$(mktemp -d)`,
    scratch ? removeOnExit(folder, pathWord(scratch)) : tidy,
    sh`cat >${folder}/body; : >${folder}/head; : >${out}`,
    body && checkSize(sh`$(wc -c <${folder}/body)`, body.length),
    /^file:/i.test(request.url) && refusingFolder(request.url),
    sh`if ${has('curl')}; then printf %s ${textWord(curlConfig(request))} >${folder}/job`,
    // Python reads HTTP_PROXY in either case, and no ALL_PROXY.
    sh`export http_proxy="\${http_proxy-$HTTP_PROXY}"; unset all_proxy ALL_PROXY`,
    exemptingPort(request.url),
    trusting(request.caPath, folder),
    runCurl(request, folder, out),
    sh`elif ${has('python3')}; then printf %s ${json} >${folder}/job`,
    sh`python3 -I -c ${PYTHON_CLIENT} ${folder} ${out}`,
    sh`else ${tidy}; exit ${NO_CLIENT}; fi`,
    // curl writes the header of an answer to HEAD in place of its body.
    request.method === 'HEAD' ? sh`: >${out}` : request.decompress && gunzip,
    !saveTo && sh`[ $(wc -c <${out}) -le ${LIMITS.remoteFileBytes} ] || exit ${TOO_LARGE}`,
    sh`cat ${folder}/head; printf '\0'`,
    !saveTo && sh`cat ${out}`,
    scratch !== undefined && tidy,
  );
  const result = await host.run(script, { stdin: body, isolated: true });
  if (result.rc === NO_CLIENT) throw new NotNative('a request needs curl or python3 on the host');
  if (result.rc === TOO_LARGE) {
    throw new ModuleFailure(`The answer is past the limit of ${LIMITS.remoteFileBytes} bytes. Save it with "dest".`);
  }
  if (result.rc !== 0) return { status: -1, reason: causeOf(result), headers: [], body: Buffer.alloc(0) };
  const end = result.stdout.indexOf(0);
  return { ...parseHead(result.stdout.toString('latin1', 0, end)), body: result.stdout.subarray(end + 1) };
}

/** curl takes a folder for an empty file, or lists it. */
function refusingFolder(url: string): Script {
  const path = percentDecoded(new URL(url).pathname);
  return sh`[ ! -d ${pathWord(path)} ] || { printf '%s\n' ${textWord(`Is a directory: ${path}`)} >&2; exit 1; }`;
}

/** An entry of `no_proxy` may name a port, which curl does not understand. */
function exemptingPort(url: string): Step {
  const authority = /^\w+:\/\/([^/?#]+:\d+)(?:[/?#]|$)/.exec(url)?.[1];
  const { name, word } = variable();
  return (
    authority !== undefined &&
    sh`set -f; IFS=', '; for ${name} in \${no_proxy-$NO_PROXY}; do
case ${word} in *:*) case ${`.${authority}`} in *."\${${name}#.}") export no_proxy='*';; esac;; esac; done; unset IFS; set +f`
  );
}

/** As in Python, a file of authorities that the task names is the only one, and `SSL_CERT_FILE` always counts. */
function trusting(caPath: string | undefined, folder: Script): Script {
  return caPath
    ? sh`mkdir ${folder}/none; set -- --capath ${folder}/none`
    : sh`set --; [ ! -f "$SSL_CERT_FILE" ] || set -- --cacert "$SSL_CERT_FILE" \${SSL_CERT_DIR:+--capath "$SSL_CERT_DIR"}`;
}

/** With further options from `"$@"`. */
function runCurl({ body, onlyJson }: Exchange, folder: Script, out: Script): Script {
  const [head, log, failed] = [sh`${folder}/head`, sh`${folder}/log`, sh`${folder}/failed`];
  const curl = sh`curl -q -K ${folder}/job "$@" -D ${head} ${body ? sh`--data-binary @${folder}/body` : []} 2>${log}`;
  const needed = '^(HTTP/[^ ]+ [3-9]|content-type:.*(json|javascript))';
  // The first byte of the body shows that all headers have come. Closing the pipe then ends the transfer.
  const unneeded = sh`[ -s ${out} ] && grep -Eq '^.?$' ${head} && ! grep -Eqi ${needed} ${head}`;
  return lines(
    onlyJson
      ? lines(
          sh`{ ${curl} -N || : >${failed}; } | { dd bs=1 count=1 >${out} 2>/dev/null; ${unneeded} || cat >>${out}; }`,
          sh`if ${unneeded}; then : >${out}; rm -f ${failed}; fi`,
        )
      : sh`${curl} -o ${out} || : >${failed}`,
    // Only the log tells why a connection failed. The rest of it has the headers, and stays on the host.
    sh`[ ! -e ${failed} ] || { grep -E '^curl: |^[*] (connect to .* failed|Immediate connect fail)' ${log} >&2; exit 1; }`,
  );
}

/** As Python sends it. Some servers mind. */
const titled = (name: string): string => name.replace(/(?<![a-z])[a-z]/g, (letter) => letter.toUpperCase());

function curlConfig({ url, method, headers, timeout, ...request }: Exchange): string {
  const values: [string, string | undefined][] = [
    ['url', url],
    ['request', method === 'HEAD' ? undefined : method],
    ['connect-timeout', String(timeout)],
    ['speed-time', String(timeout)],
    ['speed-limit', '1'],
    ['proto', '=http,https,ftp,file'],
    ['cacert', request.caPath],
    ['cert', request.clientCert],
    ['key', request.clientKey],
    ['noproxy', request.useProxy ? undefined : '*'],
    // `Name:` removes a header that curl would add, and `Name;` sends an empty one.
    ['header', 'Expect:'],
    ['header', headers.has('accept') ? undefined : 'Accept:'],
    ...[...headers].map(([name, value]): [string, string] => [
      'header',
      value === '' ? `${titled(name)};` : `${titled(name)}: ${bytesToText(Buffer.from(value, 'latin1'))}`,
    ]),
  ];
  const flags = [
    'silent',
    'show-error',
    'verbose',
    // Python speaks no HTTP/2, whose answers have no reason and other headers.
    'http1.1',
    'globoff',
    'path-as-is',
    method === 'HEAD' && 'head',
    !request.validateCerts && 'insecure',
  ];
  const settings = values.flatMap(([name, value]) =>
    value === undefined ? [] : `${name} = "${value.replace(/["\\]/g, '\\$&')}"`,
  );
  return [...flags.filter(Boolean), ...settings, ''].join('\n');
}

/** The last block counts: a proxy's, or that of `100 Continue`, may come before it. */
function parseHead(text: string): Omit<Answer, 'body'> {
  const [first = '', ...fields] = (
    text
      .trim()
      .split(/\r?\n\r?\n/)
      .at(-1) ?? ''
  ).split(/\r?\n/);
  const [, status, reason = ''] = /^HTTP\/\S+ (\d{3}) ?(.*)/.exec(first) ?? [];
  // The answer for a `file:` address has headers alone.
  if (status === undefined)
    return {
      status: null,
      reason: 'OK',
      headers:
        first
          .match(/^Content-Length: (\d+)/)
          ?.slice(1)
          .map((size) => ['content-length', size]) ?? [],
    };
  const headers = fields.map((line): [string, string] => {
    const colon = line.indexOf(':');
    return [line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim()];
  });
  return { status: Number(status), reason, headers };
}
