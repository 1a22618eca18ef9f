import { truthy } from '../../../values/compare.ts';
import { didYouMean, InputError } from '../../../values/errors.ts';
import { isInt, type Value } from '../../../values/model.ts';
import { str } from '../../../values/repr.ts';
import type { Filter } from '../../types.ts';
import { isSequence, itemsOf } from '../members.ts';
import { asInteger, define, optional, Parameter, wrongType } from '../signature.ts';
import { bitsOf, Network, parseNetwork, type Version } from './network.ts';
import { QUERIES, type Written } from './queries.ts';

export const QUERY = new Parameter((value) => (value === null ? '' : str(value)), '');

/** The filters also take an address as one number, such as `3221225991/24`. */
function numbered(text: string, version: number | null): Network | undefined {
  const [, digits, prefix] = /^(\d+)(?:\/(\d+))?$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const versions: Version[] = version === 6 ? [6] : [4, 6];
  const fitting = versions.find(
    (candidate) => BigInt(digits) >> BigInt(bitsOf(candidate)) === 0n && Number(prefix ?? 0) <= bitsOf(candidate),
  );
  return fitting && new Network(fitting, BigInt(digits), prefix === undefined ? undefined : Number(prefix));
}

export function readNetwork(
  value: Value,
  version: number | null = null,
): { network: Network; written: Written } | undefined {
  if (!truthy(value) || (typeof value !== 'string' && !isInt(value))) return undefined;
  const text = str(value);
  const fromNumber = numbered(text, version);
  const network = fromNumber ?? parseNetwork(text);
  if (!network || (version !== null && network.version !== version)) return undefined;
  return { network, written: { text: fromNumber?.cidr() ?? text, bare: !text.includes('/') } };
}

function answer(value: Value, query: string, version: number | null): Value {
  if (isSequence(value))
    return itemsOf(value)
      .map((item) => answer(item, query, version))
      .filter(truthy);
  const read = readNetwork(value, version);
  if (!read) return false;
  const { network, written } = read;
  if (query === '') return written.bare ? network.text() : network.cidr();
  const named = QUERIES.get(query);
  if (named) return named(network, written);
  if (/^-?\d+$/.test(query)) {
    if (network.size === 1n) return written.bare ? network.text() : network.cidr();
    const address = network.at(BigInt(query));
    return address !== undefined && network.cidr(address);
  }
  const enclosing = parseNetwork(query);
  if (!enclosing) throw new InputError(`"${query}" is not a query`, { help: didYouMean(query, QUERIES.keys()) });
  return enclosing.contains(network) ? written.text : null;
}

function checked(input: Value): Value {
  const fits = typeof input === 'string' || typeof input === 'boolean' || isInt(input) || isSequence(input);
  return fits ? input : wrongType(input, 'the input', 'a string, a number or a list');
}

function ofVersion(version: Version): Filter {
  return define({ query: QUERY }, (input, { query }) => answer(checked(input), query, version));
}

/** What is no address passes through, so that host names can be in the same list. */
function wrap(value: Value): Value {
  return answer(value, 'wrap', null) || value;
}

export const addressFilters: Record<string, Filter> = {
  ipaddr: define(
    { query: QUERY, version: optional((value, what) => (truthy(value) ? asInteger(value, what) : null)), alias: null },
    (input, { query, version }) => answer(checked(input), query, version),
  ),
  ipv4: ofVersion(4),
  ipv6: ofVersion(6),
  ipwrap: define({ query: QUERY }, (input) => (isSequence(checked(input)) ? itemsOf(input).map(wrap) : wrap(input))),
};
