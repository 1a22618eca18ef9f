import ipaddr from 'ipaddr.js';
import { type Script, sh } from '../../transport/sh.ts';
import { variable } from '../shell/words.ts';
import { has, SYSTEM_PATH } from '../system/tools.ts';
import { bsdNetwork } from './bsd.ts';
import { unameOf } from './platform.ts';
import { type Collector, type Facts, fieldsOf, type Seen } from './probe.ts';

const NET = '/sys/class/net';

const TYPES = new Map([
  ['1', 'ether'],
  ['32', 'infiniband'],
  ['512', 'ppp'],
  ['772', 'loopback'],
  ['65534', 'tunnel'],
]);

interface Address {
  device: string;
  /** The device, or an alias such as `eth0:1`. */
  label: string;
  family: string;
  address: string;
  prefix: string;
  broadcast: string;
  scope: string;
  /** In the network of an earlier address. */
  secondary: boolean;
}

/** Where the links to each interface's hardware and driver lead, without a process for each. */
function printHardware(): Script {
  const { name, word } = variable();
  return sh`for ${name} in ${NET}/*/device ${NET}/*/device/driver/module; do cd -P ${word} && echo ${word} "\${PWD##*/}"; done`;
}

export const network: Collector = {
  files: [
    'address',
    'mtu',
    'operstate',
    'type',
    'flags',
    'speed',
    'bridge/bridge_id',
    'bridge/stp_state',
    ...['slaves', 'mode', 'miimon', 'lacp_rate', 'primary', 'all_slaves_active'].map((name) => `bonding/${name}`),
    'bonding_slave/perm_hwaddr',
  ].map((name) => `${NET}/*/${name}`),
  paths: [`${NET}/*/brif/*`],
  commands: ({ section }) => ({
    ...bsdNetwork.commands?.({ section }),
    // `route get` only consults the routing table. Nothing is sent to these addresses.
    addresses: sh`(${SYSTEM_PATH}; ${has('ip')} || exit; ip -o addr
${section('route4')}; ip -4 route get 8.8.8.8
${section('route6')}; ip -6 route get 2404:6800:400a:800::1012
${section('reachable')}; ip route show table local; ip -6 route show table local
${section('hardware')}; ${printHardware()})`,
  }),
  facts(seen, rules) {
    if (unameOf(seen).system !== 'Linux') return bsdNetwork.facts(seen, rules);
    // Without `ip`, as in many containers, there are none: roles ask whether `default_ipv4` is defined.
    if (seen.sections('route4').length === 0) return {};
    const addresses = seen.output('addresses').split('\n').flatMap(parseAddress);
    const names = seen.names(/^\/sys\/class\/net\/([^/]+)\/mtu$/);
    const facts: Facts = {};
    const aliases = addresses.filter(({ label, device }) => label !== device);
    for (const name of names)
      facts[name] = {
        ...device(name, seen),
        ...addressFacts(
          addresses.filter((each) => each.device === name),
          name,
        ),
      };
    for (const alias of aliases)
      facts[alias.label] = alias.secondary ? { ipv4_secondaries: [ipv4(alias)] } : { ipv4: ipv4(alias) };
    const all = (family: string): string[] =>
      addresses
        .filter((each) => each.family === family && !/^(?:127\.|::1$)/.test(each.address))
        .map((each) => each.address);
    const reachable = [...new Set(seen.output('reachable').match(/(?<=^local )\S+/gm))];
    return {
      ...Object.fromEntries(Object.entries(facts).map(([name, value]) => [name.replace(/[-:]/g, '_'), value])),
      interfaces: Object.keys(facts).map((name) => name.replaceAll(':', '_')),
      default_ipv4: defaultRoute(seen.output('route4'), addresses, seen),
      default_ipv6: defaultRoute(seen.output('route6'), addresses, seen),
      all_ipv4_addresses: all('inet'),
      all_ipv6_addresses: all('inet6'),
      locally_reachable_ips: {
        ipv4: reachable.filter((each) => !each.includes(':')),
        ipv6: reachable.filter((each) => each.includes(':')),
      },
    };
  },
};

function parseAddress(line: string): Address[] {
  const [, device, family, address, own, peers, rest = ''] =
    /^\d+: ([^\s@]+)\S*\s+(inet6?) ([^\s/]+)(?:\/(\d+)| peer [^\s/]+(?:\/(\d+))?)?([^\\]*)/.exec(line) ?? [];
  if (!device || !family || !address) return [];
  const after = (word: string): string => new RegExp(` ${word} (\\S+)`).exec(rest)?.[1] ?? '';
  const label = family === 'inet' ? (rest.trim().split(' ').at(-1) ?? device) : device;
  const prefix = own ?? (family === 'inet' ? '32' : (peers ?? '128'));
  const secondary = rest.includes(' secondary ');
  return [{ device, label, family, address, prefix, broadcast: after('brd'), scope: after('scope'), secondary }];
}

function ipv4({ address, prefix, broadcast }: Address): Facts {
  return {
    address,
    broadcast,
    netmask: ipaddr.IPv4.subnetMaskFromPrefixLength(Number(prefix)).toString(),
    network: ipaddr.IPv4.networkAddressFromCIDR(`${address}/${prefix}`).toString(),
    prefix,
  };
}

function ipv6({ address, prefix, scope }: Address): Facts {
  return { address, prefix, scope };
}

function addressFacts(addresses: readonly Address[], name: string): Facts {
  const [first, ...more] = addresses.filter(
    ({ family, label, secondary }) => family === 'inet' && (label === name || secondary),
  );
  const six = addresses.filter(({ family }) => family === 'inet6');
  return {
    ipv4: first && ipv4(first),
    ipv4_secondaries: more.length > 0 ? more.map(ipv4) : undefined,
    ipv6: six.length > 0 ? six.map(ipv6) : undefined,
  };
}

function device(name: string, seen: Seen): Facts {
  const read = (file: string): string | undefined => seen.file(`${NET}/${name}/${file}`);
  const [address, speed, bridge, bond] = [
    read('address'),
    read('speed'),
    read('bridge/bridge_id'),
    read('bonding/mode'),
  ];
  const links = fieldsOf(seen.output('hardware'), ' ');
  const linked = (path: string): string | undefined => links.get(`${NET}/${name}/${path}`);
  const members = (): string[] => seen.names(new RegExp(`^${NET}/${name.replace(/\W/g, '\\$&')}/brif/(.+)`));
  return {
    device: name,
    macaddress: address === '00:00:00:00:00:00' ? undefined : address,
    mtu: Number(read('mtu')),
    active: read('operstate') !== 'down',
    type: TYPES.get(read('type') ?? '') ?? 'unknown',
    module: linked('device/driver/module'),
    pciid: linked('device'),
    perm_macaddress: read('bonding_slave/perm_hwaddr'),
    speed: speed === undefined ? undefined : Number(speed),
    promisc: (Number(read('flags')) & 0x100) !== 0,
    ...(bridge && { type: 'bridge', id: bridge, stp: read('bridge/stp_state') === '1', interfaces: members() }),
    ...(bond && bonding((file) => read(`bonding/${file}`))),
  };
}

function bonding(read: (file: string) => string | undefined): Facts {
  const word = (file: string): string | undefined => read(file)?.split(' ')[0];
  return {
    type: 'bonding',
    slaves: read('slaves')?.split(' ') ?? [],
    ...Object.fromEntries(['mode', 'miimon', 'lacp_rate', 'primary'].map((file) => [file, word(file)])),
    all_slaves_active: read('primary') === undefined ? undefined : read('all_slaves_active') === '1',
  };
}

function defaultRoute(route: string, addresses: readonly Address[], seen: Seen): Facts {
  const after = (word: string): string | undefined => new RegExp(` ${word} (\\S+)`).exec(route)?.[1];
  const name = after('dev');
  if (!name || route.startsWith('unreachable')) return {};
  const source = addresses.find(({ address }) => address === after('src'));
  const { macaddress, mtu, type } = device(source?.device ?? name, seen);
  const details = source && (source.family === 'inet' ? ipv4(source) : ipv6(source));
  // It comes last, as in Ansible: roles seed random numbers with these values in their order.
  const alias = source?.family === 'inet' && { alias: source.label };
  return { gateway: after('via'), interface: name, address: after('src'), ...details, macaddress, mtu, type, ...alias };
}

export const dns: Collector = {
  files: ['/etc/resolv.conf'],
  facts(seen) {
    const lines = (seen.file('/etc/resolv.conf') ?? '').split('\n').map((line) => line.trim().split(/\s+/));
    const values = (keyword: string): string[][] =>
      lines.filter(([first]) => first === keyword).map((words) => words.slice(1));
    const [servers, options] = [values('nameserver').flat(), values('options').at(-1)];
    return {
      dns: {
        nameservers: servers.length > 0 ? servers : undefined,
        domain: values('domain').at(-1)?.[0],
        search: values('search').at(-1),
        sortlist: values('sortlist').at(-1),
        options: options && Object.fromEntries(options.map((option) => [...option.split(':', 2), true].slice(0, 2))),
      },
    };
  },
};
