import { InputError } from '../../../values/errors.ts';
import { int, type Value } from '../../../values/model.ts';
import { Network } from './network.ts';
import { isLinkLocal, isLoopback, isMapped, isMulticast, isPrivate, isShared, isSixToFour } from './ranges.ts';

/** How a value was written: its text, and whether it is an address without a prefix. */
export interface Written {
  text: string;
  bare: boolean;
}

/** As in the collection, some answer False and others None where they do not apply. */
type Query = (network: Network, written: Written) => Value;

/** Whether the address is a host's, and not that of its network. */
function isHost(network: Network): boolean {
  return network.size <= 2n || network.address !== network.first;
}

function isInterface(network: Network): boolean {
  return network.size > 1n && isHost(network);
}

function keeping(holds: (network: Network) => boolean): Query {
  return (network, { text }) => (holds(network) ? text : null);
}

function ofUsable(answer: (network: Network, first: bigint, last: bigint) => Value): Query {
  return (network, { bare }) => {
    if (bare) throw new InputError('the query needs a network, and this is an address without a prefix');
    return network.size === 1n ? null : answer(network, ...network.usable);
  };
}

export function usableNeighbour(network: Network, step: bigint): string | null {
  const [[first, last], address] = [network.usable, network.address + step];
  return network.size > 1n && address >= first && address <= last ? network.text(address) : null;
}

function peer(network: Network): string {
  const [first, last] = network.usable;
  if (last - first !== 1n || network.address < first || network.address > last) {
    throw new InputError('this is not an end of a point-to-point network');
  }
  return network.text(network.address === first ? last : first);
}

export function hexGroups(network: Network, width: number): string[] {
  return network.parts().map((part) => part.toString(16).padStart(width, '0'));
}

function reverseName(network: Network): string {
  const labels = network.version === 4 ? network.parts() : Array.from(hexGroups(network, 4).join(''));
  return `${labels.reverse().join('.')}.${network.version === 4 ? 'in-addr' : 'ip6'}.arpa.`;
}

const sixToFour: Query = (network, { text, bare }) => {
  if (network.version === 6) return (bare || network.address !== network.first) && isSixToFour(network) && text;
  if (network.size > 1n && network.address === network.first) return false;
  return `2002:${hexGroups(network, 2).join('').replace(/.{4}/, '$&:')}::1/48`;
};

const asVersion4: Query = (network, { text }) => {
  if (network.version === 4) return text;
  const embeds = network.prefix >= 96 && (isMapped(network) || network.address >> 32n === 0n);
  return embeds && new Network(4, BigInt.asUintN(32, network.address), network.prefix - 96).cidr();
};

const address: Query = (network) => (isHost(network) || network.version === 6 ? network.text() : null);
const gateway: Query = (network) =>
  network.address >= network.usable[0] && network.address <= network.usable[1] && network.cidr();
const hostmask: Query = (network) => network.text(network.size - 1n);
const networkAddress: Query = (network) => network.text(network.first);
const subnet: Query = (network) => network.cidr(network.first);
const isUnroutable = (network: Network): boolean => isPrivate(network) || isShared(network);

export const QUERIES: ReadonlyMap<string, Query> = new Map(
  Object.entries<Query>({
    '6to4': sixToFour,
    address,
    'address/prefix': gateway,
    bool: () => true,
    broadcast: (network) => (network.size > 2n ? network.text(network.last) : null),
    cidr: (network) => network.cidr(),
    first_usable: ofUsable((network, first) => network.text(first)),
    gateway,
    gw: gateway,
    host: (network) => (isHost(network) ? network.cidr() : null),
    'host/prefix': gateway,
    hostmask,
    hostnet: gateway,
    int: (network, { bare }) => (bare ? int(network.address) : `${network.address}/${network.prefix}`),
    ip: address,
    'ip/prefix': (network) => (isInterface(network) ? network.cidr() : null),
    ip_netmask: (network) => (isInterface(network) ? `${network.text()} ${network.text(network.netmask)}` : null),
    ipv4: asVersion4,
    ipv6: (network, { text }) =>
      network.version === 6 ? text : new Network(6, (0xffffn << 32n) | network.address, network.prefix + 96).cidr(),
    last_usable: ofUsable((network, _first, last) => network.text(last)),
    'link-local': keeping(isLinkLocal),
    lo: keeping(isLoopback),
    loopback: keeping(isLoopback),
    multicast: keeping(isMulticast),
    net: (network) => (network.size > 1n && network.address === network.first ? network.cidr() : null),
    netmask: (network) => network.text(network.netmask),
    network: networkAddress,
    'network/prefix': subnet,
    network_id: networkAddress,
    network_netmask: (network) => `${network.text(network.first)} ${network.text(network.netmask)}`,
    network_wildcard: (network) => `${network.text(network.first)} ${network.text(network.size - 1n)}`,
    next_usable: ofUsable((network) => usableNeighbour(network, 1n)),
    peer,
    prefix: (network) => network.prefix,
    previous_usable: ofUsable((network) => usableNeighbour(network, -1n)),
    private: keeping(isUnroutable),
    public: keeping((network) => !isUnroutable(network) && !isMulticast(network)),
    range_usable: ofUsable((network, first, last) => `${network.text(first)}-${network.text(last)}`),
    revdns: reverseName,
    router: gateway,
    size: (network) => int(network.size),
    size_usable: ({ size, usable: [first, last] }) => (size === 1n ? 0 : int(last - first + 1n)),
    subnet,
    type: (network) => (network.size > 1n && network.address === network.first ? 'network' : 'address'),
    unicast: keeping((network) => !isMulticast(network)),
    version: (network) => network.version,
    wildcard: hostmask,
    wrap: (network, { text, bare }) =>
      network.version === 4 ? text : `[${network.text()}]${bare ? '' : `/${network.prefix}`}`,
  }),
);
