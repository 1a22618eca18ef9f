import { isIP, isIPv6 } from 'node:net';
import { LIMITS } from '../../shared/limits.ts';
import { InputError } from '../values/errors.ts';
import { tooManyHosts } from './graph.ts';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

/**
 * Reads a host name, an IPv4 or an IPv6 address, with `:port` if it has one (IPv6 then in brackets). It may hold
 * ranges such as `[01:20]`. Undefined where the text is none of these.
 */
export function parseAddress(text: string): { host: string; port: number | undefined } | undefined {
  const [, bracketed, bracketedPort] = /^\[(.+)\]:(\d+)$/.exec(text) ?? [];
  const [, plain, plainPort] = /^((?:[^:[\]]|\[[^\]]*\])*):(\d+)$/.exec(bracketed ?? text) ?? [];
  const host = plain ?? bracketed ?? text;
  const port = plainPort ?? bracketedPort;
  if (!isHostName(host) && !isIPv6(host.replace(/\[[\da-f]+:[\da-f]+(?::\d+)?\]/gi, '0'))) return undefined;
  return { host, port: port === undefined ? undefined : Number(port) };
}

/** `inventory_hostname_short`, which leaves an address whole. */
export function shortHostName(host: string): string {
  return isIP(host) ? host : (host.split('.')[0] ?? host);
}

function isHostName(text: string): boolean {
  const labels = text.replace(/\[(?:[a-z]:[a-z]|\d+:\d+)(?::\d+)?\]/gi, '0').split('.');
  return labels.every((label) => /^[\p{L}\p{N}_][\p{L}\p{N}_-]*$/u.test(label) && !/[_-]$/.test(label));
}

/** The hosts that an entry such as `web[01:20].example.com:2222` stands for. */
export function expandHosts(entry: string): { names: string[]; port: number | undefined } {
  const { host, port } = parseAddress(entry) ?? { host: entry, port: undefined };
  let names = [''];
  let done = 0;
  for (let open = host.indexOf('['); open !== -1; open = host.indexOf('[', done)) {
    const close = host.indexOf(']', open);
    if (close === -1) throw new InputError(`The range in ${entry} has no closing bracket.`);
    const steps = expandRange(host.slice(open + 1, close));
    if (names.length * steps.length > LIMITS.inventoryHosts) throw tooManyHosts();
    const between = host.slice(done, open);
    names = names.flatMap((name) => steps.map((step) => name + between + step));
    done = close + 1;
  }
  return { names: names.map((name) => name + host.slice(done)), port };
}

function expandRange(range: string): string[] {
  const refuse = (problem: string): InputError => new InputError(`The host range [${range}] ${problem}.`);
  const [written, last, stride = '1', extra] = range.split(':');
  const first = written || '0';
  if (!last || extra !== undefined) throw refuse('is not of the form [first:last] or [first:last:step]');
  if (!/^\d+$/.test(stride) || Number(stride) === 0) throw refuse('needs a step above 0');
  const letters = /^[a-z]$/i.test(first) && /^[a-z]$/i.test(last);
  if (!letters && !/^\d+$/.test(first + last)) throw refuse('must run between two numbers or two letters');
  const width = first.length > 1 && first.startsWith('0') ? first.length : 0;
  if (width > 0 && last.length !== width) throw refuse('has leading zeros, so both ends need as many digits');
  const [from, to] = letters ? [LETTERS.indexOf(first), LETTERS.indexOf(last)] : [Number(first), Number(last)];
  if (letters && from > to) throw refuse('ends before it starts');
  const length = Math.floor((to - from) / Number(stride)) + 1;
  if (!(length <= LIMITS.inventoryHosts)) throw tooManyHosts();
  return Array.from({ length }, (_, index) => {
    const at = from + index * Number(stride);
    return letters ? LETTERS.charAt(at) : String(at).padStart(width, '0');
  });
}
