import { InputError } from '../../values/errors.ts';
import { Dict, type Value } from '../../values/model.ts';
import type { Filter } from '../types.ts';
import { bytesOf } from './encoding.ts';
import { isSequence, itemsOf } from './members.ts';
import { among, asText, define, simple } from './signature.ts';

export interface UrlParts {
  fragment: string;
  hostname: string | null;
  netloc: string;
  password: string | null;
  path: string;
  port: string | null;
  query: string;
  scheme: string;
  username: string | null;
}

/** Python's `urlsplit`. Unlike `URL`, it takes partial addresses and normalises nothing. */
export function splitUrl(url: string): UrlParts {
  const cleaned = url.replace(/^[\0- ]+|[\t\r\n]/g, '');
  const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/is.exec(cleaned) ?? [];
  const at = netloc.lastIndexOf('@');
  const [, username = null, password = null] = at < 0 ? [] : (/^([^:]*)(?::(.*))?$/s.exec(netloc.slice(0, at)) ?? []);
  const [, bracketed, bare, port] = /^(?:\[([^\]]*)\]|([^:]*))(?::(.*))?/s.exec(netloc.slice(at + 1)) ?? [];
  const hostname = (bracketed ?? bare)?.replace(/^[^%]*/, (name) => name.toLowerCase()) || null;
  return {
    fragment,
    hostname,
    netloc,
    password,
    path,
    port: port || null,
    query,
    scheme: scheme.toLowerCase(),
    username,
  };
}

const urlsplit = define({ query: '' }, (input, { query }) => {
  const parts = splitUrl(asText(input));
  if (parts.port !== null && !(/^\d+$/.test(parts.port) && Number(parts.port) <= 65535)) {
    throw new InputError(`"${parts.port}" is not a port`);
  }
  const dict = Dict.of({ ...parts, port: parts.port === null ? null : Number(parts.port) });
  return query === '' ? dict : (dict.get(among(Object.keys(parts))(query, 'the part')) ?? null);
});

function percentEncode(value: Value, unsafe: RegExp): string {
  return bytesOf(value)
    .toString('latin1')
    .replace(unsafe, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}

function urlencode(input: Value): string {
  if (!(input instanceof Dict) && !isSequence(input)) return percentEncode(input, /[^\w.~/-]/g);
  const pairs = input instanceof Dict ? input.entries() : itemsOf(input).map(itemsOf);
  if (pairs.some((pair) => pair.length !== 2)) throw new InputError('each item must be a pair of a name and a value');
  return pairs
    .map((pair) => pair.map((part) => percentEncode(part, /[^\w.~ -]/g).replaceAll(' ', '+')).join('='))
    .join('&');
}

function urldecode(input: Value): string {
  return asText(input)
    .replaceAll('+', ' ')
    .replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

export const urlFilters: Record<string, Filter> = {
  urldecode: simple(urldecode),
  urlencode: simple(urlencode),
  urlsplit,
};
