import type { Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { Network, parseAddress, parseNetwork, prefixOfMask, type Version } from '../filters/ip/network.ts';
import { inBlocks, isLoopback, isMapped, isMulticast, isPrivate, isShared, isSixToFour } from '../filters/ip/ranges.ts';
import { itemsOf } from '../filters/members.ts';
import { define, simple, VALUE } from '../filters/signature.ts';
import type { Test } from '../types.ts';

/** Unlike the filters, the tests refuse a network with host bits set. */
function strictNetwork(value: Value): Network | undefined {
  const network = parseNetwork(str(value));
  return network?.address === network?.first ? network : undefined;
}

function isNetwork(...versions: Version[]): Test {
  return simple((input) => versions.some((version) => version === strictNetwork(input)?.version));
}

function ofAddress(holds: (address: Network) => boolean): Test {
  return simple((input) => {
    const address = parseAddress(str(input));
    return address !== undefined && holds(address);
  });
}

/** An IPv4 address that is written as an IPv6 one is classed as itself. */
function classed(holds: (address: Network) => boolean): Test {
  return ofAddress((address) =>
    holds(isMapped(address) ? new Network(4, BigInt.asUintN(32, address.address)) : address),
  );
}

function isMask(kind: 'netmask' | 'hostmask'): Test {
  return ofAddress((mask) => {
    const network = mask.withPrefix(prefixOfMask(mask) ?? 0);
    const expected = kind === 'netmask' ? network.netmask : network.size - 1n;
    return mask.version === 4 && mask.address !== 0n && mask.address === expected;
  });
}

function isInside(inner: Value, outer: Value): boolean {
  const member = strictNetwork(inner);
  return member !== undefined && (strictNetwork(outer)?.contains(member) ?? false);
}

function inNetworks(accepts: (count: number) => boolean): Test {
  return define({ networks: VALUE }, (input, { networks }) =>
    accepts(itemsOf(networks).filter((network) => isInside(input, network)).length),
  );
}

const MAC = /^(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1){4}[\da-f]{2}|[\da-f]{4}(?:\.[\da-f]{4}){2}|[\da-f]{12})$/i;

export const addressTests: Record<string, Test> = {
  in_any_network: inNetworks((count) => count > 0),
  in_network: define({ network: VALUE }, (input, { network }) => isInside(input, network)),
  in_one_network: inNetworks((count) => count === 1),
  ip: isNetwork(4, 6),
  ip_address: ofAddress(() => true),
  ipv4: isNetwork(4),
  ipv4_address: ofAddress(({ version }) => version === 4),
  ipv4_hostmask: isMask('hostmask'),
  ipv4_netmask: isMask('netmask'),
  ipv6: isNetwork(6),
  ipv6_address: ofAddress(({ version }) => version === 6),
  ipv6_ipv4_mapped: ofAddress(isMapped),
  ipv6_sixtofour: ofAddress(isSixToFour),
  ipv6_teredo: ofAddress(inBlocks('2001::/32')),
  loopback: classed(isLoopback),
  mac: simple((input) => MAC.test(str(input))),
  multicast: classed(isMulticast),
  private: classed(isPrivate),
  public: classed((address) => !isPrivate(address) && !isShared(address)),
  reserved: classed(inBlocks('240.0.0.0/4 ::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9')),
  subnet_of: define({ network_b: VALUE }, (input, { network_b }) => isInside(input, network_b)),
  supernet_of: define({ network_b: VALUE }, (input, { network_b }) => isInside(network_b, input)),
  unspecified: classed(({ address }) => address === 0n),
};
