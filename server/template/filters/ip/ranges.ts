import { Network, parseNetwork } from './network.ts';

type Range = (network: Network) => boolean;

/** Whether the address, not its whole network, is in one of the blocks. */
export function inBlocks(blocks: string): Range {
  let parsed: (Network | undefined)[] | undefined;
  return ({ version, address }) => {
    parsed ??= blocks.trim().split(/\s+/).map(parseNetwork);
    return parsed.some((block) => block?.contains(new Network(version, address)));
  };
}

// IANA's registries of special-purpose addresses.
const notGlobal = inBlocks(`
  0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 198.18.0.0/15
  198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
  ::/127 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 2002::/16 fc00::/7 fe80::/10`);
const globalWithin = inBlocks(`
  192.0.0.9 192.0.0.10 2001:1::1 2001:1::2 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28`);

export const isPrivate: Range = (network) => notGlobal(network) && !globalWithin(network);
/** Carrier-grade NAT: not public, and private only to the filters. */
export const isShared = inBlocks('100.64.0.0/10');
export const isLoopback = inBlocks('127.0.0.0/8 ::1');
export const isLinkLocal = inBlocks('169.254.0.0/16 fe80::/10');
export const isMulticast = inBlocks('224.0.0.0/4 ff00::/8');
export const isMapped = inBlocks('::ffff:0:0/96');
export const isSixToFour = inBlocks('2002::/16');
