import { InputError } from '../../../values/errors.ts';
import { Dict, int, type Value } from '../../../values/model.ts';
import { repr, str } from '../../../values/repr.ts';
import { checkItems } from '../../budget.ts';
import type { Filter } from '../../types.ts';
import { readInteger } from '../conversions.ts';
import { isSequence, itemsOf } from '../members.ts';
import { among, define, oneOf, optional, Parameter, simple, VALUE, wrongType } from '../signature.ts';
import { QUERY, readNetwork } from './ipaddr.ts';
import { bitsOf, Network, parseAddress } from './network.ts';
import { hexGroups, usableNeighbour } from './queries.ts';

function asWhole(value: Value, what: string): bigint {
  return BigInt(readInteger(str(value)) ?? wrongType(value, what, 'an integer'));
}

const WHOLE = new Parameter(asWhole);

function networkOf(value: Value): Network {
  const read = readNetwork(value);
  if (!read) throw new InputError(`${repr(value)} is not an IP address or network`);
  return read.network;
}

function addressOf(value: Value): Network {
  const address = parseAddress(str(value));
  if (!address) throw new InputError(`${repr(value)} is not an IP address`);
  return address;
}

/** With an index, one subnet of a network; without, how many there are. */
function divide(network: Network, prefix: number, index: bigint | null): Value {
  if (index === null && prefix < network.prefix)
    throw new InputError(`a /${network.prefix} has no subnets of /${prefix}`);
  const subnet = network.withPrefix(prefix);
  const count = prefix < network.prefix ? 1n : network.size / subnet.size;
  if (index === null) return String(count);
  return (
    index < count && index >= -count && subnet.cidr(network.first + (index < 0n ? count + index : index) * subnet.size)
  );
}

/** The networks around an address, from the one of this prefix to the /31 or /127. */
function surround(address: Network, prefix: number, index: bigint | null): Value {
  const count = address.prefix - prefix;
  if (index === null && count === 0) throw new InputError(`an address is in no other /${prefix}`);
  const place = Number(index ?? 0n);
  if (place >= count || place < -count) return false;
  const network = address.withPrefix(prefix + (place < 0 ? count + place : place));
  return network.cidr(network.first);
}

const ipsubnet = define({ query: QUERY, index: optional(asWhole) }, (input, { query, index }) => {
  const network = readNetwork(input)?.network;
  if (!network) return false;
  if (query === '') return network.cidr(network.first);
  if (/^\d+$/.test(query)) {
    return (
      Number(query) <= bitsOf(network.version) && (network.size > 1n ? divide : surround)(network, Number(query), index)
    );
  }
  const parent = networkOf(query);
  if (!parent.contains(network)) throw new InputError(`${str(input)} is not in the subnet ${query}`);
  return String((network.first - parent.first) / network.size + 1n);
});

const ipmath = define({ amount: WHOLE }, (input, { amount }) => {
  const network = networkOf(input);
  const address = network.address + amount;
  if (address < 0n || address >> BigInt(bitsOf(network.version)) > 0n)
    throw new InputError('the result is outside the address space');
  return network.text(address);
});

const nthhost = define({ query: QUERY }, (input, { query }) => {
  const [network, index] = [readNetwork(input)?.network, readInteger(query)];
  const address = index === undefined ? undefined : network?.at(BigInt(index));
  return network !== undefined && address !== undefined && network.text(address);
});

function nthUsable(direction: bigint): Filter {
  return define({ offset: WHOLE }, (input, { offset }) => {
    const network = readNetwork(input)?.network;
    return network ? usableNeighbour(network, offset * direction) : false;
  });
}

function within(outer: Value, inner: Value, usableOnly: boolean): boolean {
  const [network, member] = [readNetwork(outer)?.network, readNetwork(inner)?.network];
  if (!network || !member || !network.contains(member)) return false;
  return !usableOnly || (member.first >= network.usable[0] && member.last <= network.usable[1]);
}

function byPlace(left: Network, right: Network): number {
  return left.version - right.version || Number(left.first - right.first) || left.prefix - right.prefix;
}

/** The fewest networks that cover exactly the same addresses. */
function merge(networks: Network[]): Network[] {
  const merged: Network[] = [];
  for (let network of networks.toSorted(byPlace)) {
    if (merged.at(-1)?.contains(network)) continue;
    for (let last = merged.at(-1); last?.prefix === network.prefix; last = merged.at(-1)) {
      const parent = network.withPrefix(Math.max(network.prefix - 1, 0));
      if (!parent.contains(last)) break;
      merged.pop();
      network = new Network(parent.version, parent.first, parent.prefix);
    }
    merged.push(network);
  }
  return merged;
}

function span(left: Network, right: Network): Network {
  if (left.version !== right.version) throw new InputError('it cannot span IPv4 and IPv6');
  let network = left;
  while (!network.contains(right)) network = network.withPrefix(network.prefix - 1);
  return new Network(network.version, network.first, network.prefix);
}

function listed(input: Value): Value[] {
  return isSequence(input) ? itemsOf(input) : str(input).split(',');
}

const cidrMerge = define({ action: oneOf('merge', 'span') }, (input, { action }) => {
  const networks = listed(input).map(networkOf);
  if (action === 'merge') return merge(networks).map((network) => network.cidr());
  return networks.length === 0 ? null : networks.reduce(span).cidr();
});

function usableRange(input: Value): Dict {
  const network = networkOf(input);
  if (network.address !== network.first) throw new InputError(`${str(input)} has host bits set`);
  checkItems(Number(network.size));
  const addresses = Array.from({ length: Number(network.size) }, (_none, index) =>
    network.text(network.first + BigInt(index)),
  );
  return Dict.of({ usable_ips: addresses, number_of_ips: int(network.size) });
}

/** The first bits of an address, or with a negative amount the last, in groups counted from the left. */
const ipcut = define({ amount: WHOLE }, (input, { amount }) => {
  const { version, address } = addressOf(input);
  const bits = address.toString(2).padStart(bitsOf(version), '0');
  const kept = amount < 0n ? bits.slice(Number(amount)) : bits.slice(0, Number(amount));
  const groups = (kept.match(version === 4 ? /.{1,8}/g : /.{1,16}/g) ?? []).map((group) => Number.parseInt(group, 2));
  return version === 4 ? groups.join('.') : groups.map((group) => group.toString(16)).join(':');
});

const ipv6form = define({ format: new Parameter(among(['expand', 'compress', 'x509'])) }, (input, { format }) => {
  const address = addressOf(input);
  return format === 'compress' || address.version === 4
    ? address.text()
    : hexGroups(address, format === 'expand' ? 4 : 1).join(':');
});

export const subnetFilters: Record<string, Filter> = {
  cidr_merge: cidrMerge,
  ip4_hex: define({ delimiter: '' }, (input, { delimiter }) => hexGroups(addressOf(input), 2).join(delimiter)),
  ipcut,
  ipmath,
  ipsubnet,
  ipv6form,
  network_in_network: define({ test: VALUE }, (input, { test }) => within(input, test, false)),
  network_in_usable: define({ test: VALUE }, (input, { test }) => within(input, test, true)),
  next_nth_usable: nthUsable(1n),
  nthhost,
  previous_nth_usable: nthUsable(-1n),
  reduce_on_network: define({ network: VALUE }, (input, { network }) =>
    listed(input).filter((item) => within(network, item, false)),
  ),
  usable_range: simple(usableRange),
};
