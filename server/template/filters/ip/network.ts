import { createRequire } from 'node:module';
import type * as IpAddr from 'ipaddr.js';

export type Version = 4 | 6;

let loaded: typeof IpAddr | undefined;

/** Loaded on first use: templates are synchronous, and most runs need none of it. */
function library(): typeof IpAddr {
  return (loaded ??= createRequire(import.meta.url)('ipaddr.js') as typeof IpAddr);
}

export function bitsOf(version: Version): number {
  return version === 4 ? 32 : 128;
}

/** An address and the length of its prefix. The address may be any in the network. */
export class Network {
  constructor(
    readonly version: Version,
    readonly address: bigint,
    readonly prefix = bitsOf(version),
  ) {}

  get size(): bigint {
    return 1n << BigInt(bitsOf(this.version) - this.prefix);
  }
  get first(): bigint {
    return this.address - (this.address % this.size);
  }
  get last(): bigint {
    return this.first + this.size - 1n;
  }
  get netmask(): bigint {
    return (1n << BigInt(bitsOf(this.version))) - this.size;
  }
  /** Without the network's own address and its broadcast address, except on a point-to-point link. */
  get usable(): [first: bigint, last: bigint] {
    return this.size > 2n ? [this.first + 1n, this.last - 1n] : [this.first, this.last];
  }

  contains(other: Network): boolean {
    return other.version === this.version && other.first >= this.first && other.last <= this.last;
  }
  withPrefix(prefix: number): Network {
    return new Network(this.version, this.address, prefix);
  }
  /** The address at an index, counted from the end if it is negative. */
  at(index: bigint): bigint | undefined {
    if (index >= this.size || index < -this.size) return undefined;
    return index < 0n ? this.last + 1n + index : this.first + index;
  }

  /** The address as octets, or as groups of 16 bits. */
  parts(address = this.address): number[] {
    const [count, width] = this.version === 4 ? [4, 8] : [8, 16];
    return Array.from({ length: count }, (_none, index) =>
      Number(BigInt.asUintN(width, address >> BigInt((count - 1 - index) * width))),
    );
  }
  text(address = this.address): string {
    if (this.version === 4) return this.parts(address).join('.');
    const high = address >> 32n;
    if (high === 0xffffn || (high === 0n && address > 0xffffn))
      return `::${high ? 'ffff:' : ''}${new Network(4, address).text()}`;
    return new (library().IPv6)(this.parts(address)).toRFC5952String();
  }
  cidr(address = this.address): string {
    return `${this.text(address)}/${this.prefix}`;
  }
}

function joinParts(parts: number[], width: bigint): bigint {
  return parts.reduce((sum, part) => (sum << width) | BigInt(part), 0n);
}

export function parseAddress(text: string): Network | undefined {
  const { IPv4, IPv6 } = library();
  if (IPv4.isValidFourPartDecimal(text)) return new Network(4, joinParts(IPv4.parse(text).octets, 8n));
  if (text.includes('%') || !IPv6.isValid(text)) return undefined;
  // The library reads `::1.2.3.4` as `::ffff:1.2.3.4`.
  return new Network(6, joinParts(IPv6.parse(text.replace(/^::(?=\d+\.)/, '0::')).parts, 16n));
}

/** The prefix that a netmask, or else a hostmask, stands for. */
export function prefixOfMask({ version, address }: Network): number | undefined {
  const bits = address.toString(2).padStart(bitsOf(version), '0');
  return (/^(1*)0*$/.exec(bits) ?? /^(0*)1*$/.exec(bits))?.[1]?.length;
}

/** An address, alone or with a prefix length or a mask after a slash. */
export function parseNetwork(text: string): Network | undefined {
  const [written = '', suffix, ...rest] = text.split('/');
  const network = parseAddress(written);
  if (!network || suffix === undefined) return network;
  const mask = parseAddress(suffix);
  const prefix = /^\d+$/.test(suffix)
    ? Number(suffix)
    : mask?.version === network.version
      ? prefixOfMask(mask)
      : undefined;
  return rest.length === 0 && prefix !== undefined && prefix <= bitsOf(network.version)
    ? network.withPrefix(prefix)
    : undefined;
}
