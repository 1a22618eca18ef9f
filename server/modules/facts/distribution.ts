import { sh } from '../../transport/sh.ts';
import { has } from '../system/tools.ts';
import { LSB, UNAME, unameOf } from './platform.ts';
import type { Collector, Facts, Rules, Seen } from './probe.ts';
import { DISTRO_LIBRARY, OS_RELEASE, type Release, RELEASE_FILES, releaseOf } from './release.ts';

/** A distribution that is not here is a family of its own, whatever its `ID_LIKE` says. */
const FAMILIES = Object.entries({
  RedHat: `Alibaba,AlmaLinux,Amazon,CentOS,CloudLinux,EulerOS,EuroLinux,Fedora,Kylin Linux Advanced Server,MIRACLE,openEuler,
OracleLinux,RHEL,Rocky,Scientific,TencentOS,Virtuozzo,XenServer`,
  Debian: `Cumulus Linux,Deepin,Devuan,Kali,KDE neon,Linux Mint,Linux Mint Debian Edition,OSMC,Pardus GNU/Linux,Parrot,Pop!_OS,
SteamOS,Ubuntu,Univention Corporate Server,Uos`,
  Suse: 'ALP-Dolomite,openSUSE,openSUSE Leap,openSUSE MicroOS,openSUSE Tumbleweed,SL-Micro,SLED,SLES,SLES_SAP',
  Archlinux: 'Manjaro',
  ClearLinux: 'Clear Linux OS',
  Gentoo: 'Funtoo',
  Mandrake: 'Mandriva',
}).map(([family, names]) => ({ family, names: names.split(/,\n?/) }));

/** Stands for the first word of the file. */
const FIRST_WORD = Symbol('first word');
/** Stands for `NAME` of os-release. */
const OWN_NAME = Symbol('own name');

type Sign = [path: string, variety: string, text: RegExp, name?: string | typeof FIRST_WORD | typeof OWN_NAME];

const DEBIAN_KIN: [RegExp, string][] = [
  [/Debian|Raspbian/, 'Debian'],
  ...['Ubuntu', 'SteamOS', 'Kali', 'Parrot', 'Devuan'].map((name): [RegExp, string] => [new RegExp(name), name]),
  [/Cumulus/, 'Cumulus Linux'],
  [/Mint/, 'Linux Mint'],
  [/UOS|[Uu]os/, 'Uos'],
  [/[Dd]eepin/, 'Deepin'],
  [/LMDE/, 'Linux Mint Debian Edition'],
];

/** The first file that is there and holds the text names the distribution: as its variety, if no name is given. */
const SIGNS: readonly Sign[] = [
  ['/etc/altlinux-release', 'Altlinux', /ALT/],
  ['/etc/oracle-release', 'OracleLinux', /Oracle Linux/],
  ['/etc/slackware-version', 'Slackware', /Slackware/],
  ['/etc/centos-release', 'CentOS', /CentOS Stream/],
  ['/etc/centos-release', 'CentOS', /TencentOS Server/, 'TencentOS'],
  ['/etc/redhat-release', 'RedHat', /Red Hat/],
  ['/etc/redhat-release', 'RedHat', /./, FIRST_WORD],
  ['/etc/openwrt_release', 'OpenWrt', /OpenWrt/],
  [OS_RELEASE, 'Amazon', /Amazon/],
  ['/etc/system-release', 'Amazon', /Amazon/],
  ['/etc/alpine-release', 'Alpine', /./],
  ['/etc/arch-release', 'Archlinux', /^/],
  [OS_RELEASE, 'Archlinux', /Arch Linux/],
  [OS_RELEASE, 'SUSE', /suse/i, OWN_NAME],
  ...[OS_RELEASE, '/etc/lsb-release'].flatMap((path) =>
    DEBIAN_KIN.map(([text, name]): Sign => [path, 'Debian', text, name]),
  ),
  ['/usr/lib/os-release', 'ClearLinux', /NAME="Clear Linux/, OWN_NAME],
  [OS_RELEASE, 'Flatcar', /^ID="?flatcar/m],
  [OS_RELEASE, 'NA', /./, OWN_NAME],
];

/** The varieties for which Ansible also tells the text that it found. */
const TELLS_TEXT = new Set(['Altlinux', 'OracleLinux', 'RedHat']);

const SUSE_PRODUCTS = [
  { name: 'SLES_SAP', variant: /^s(?:erver|les)-sap$/ },
  { name: 'SL-Micro', variant: /^transactional$/ },
];

export const distribution: Collector = {
  files: RELEASE_FILES,
  paths: Object.values(DISTRO_LIBRARY),
  commands: () => ({
    ...UNAME,
    ...LSB,
    macos: sh`${has('sw_vers')} && sw_vers -productVersion`,
    product: sh`[ -L /etc/products.d/baseproduct ] && readlink -f /etc/products.d/baseproduct`,
  }),
  facts(seen, rules) {
    const { system, release, version } = unameOf(seen);
    if (system === 'Linux') return linux(seen, rules);
    const number = seen.output('macos') || (/^[\d.]+/.exec(release)?.[0] ?? version);
    return {
      distribution: system === 'Darwin' ? 'MacOSX' : system,
      distribution_release: release,
      distribution_version: number,
      distribution_major_version: number.split('.')[0],
      os_family: system,
    };
  },
};

function linux(seen: Seen, rules: Rules): Facts {
  const release = releaseOf(seen, rules);
  const sign = SIGNS.find(([path, , text]) => seen.exists(path) && text.test(seen.file(path) ?? ''));
  const [path, variety, text, given] = sign ?? [];
  const name = nameOf(sign, release, seen);
  const own = variety === undefined ? {} : particulars(variety, name, release, seen);
  const version = release.version ?? 'NA';
  return {
    distribution: name,
    distribution_release: release.codename ?? 'NA',
    distribution_version: version,
    distribution_major_version: version.split('.')[0],
    distribution_file_path: path,
    distribution_file_variety: variety,
    distribution_file_parsed: sign && path !== '/etc/arch-release' ? true : undefined,
    distribution_file_search_string: TELLS_TEXT.has(variety ?? '') && !given ? text?.source : undefined,
    distribution_cpe_name: release.fields.get('CPE_NAME'),
    ...Object.fromEntries(
      Object.entries(own).flatMap(([key, value]) => (value === undefined ? [] : [[`distribution_${key}`, value]])),
    ),
    os_family: FAMILIES.find(({ names }) => names.includes(name))?.family ?? name,
  };
}

function nameOf(sign: Sign | undefined, { id, fields }: Release, seen: Seen): string {
  if (!sign) return id ? id.charAt(0).toUpperCase() + id.slice(1) : 'OtherLinux';
  const [path, variety, , given = variety] = sign;
  if (given === FIRST_WORD) return seen.file(path)?.split(/\s/)[0] ?? variety;
  if (given !== OWN_NAME) return given;
  const variant = fields.get('VARIANT_ID');
  const product = SUSE_PRODUCTS.find((each) =>
    variant === undefined ? seen.output('product').endsWith(`${each.name}.prod`) : each.variant.test(variant),
  );
  return (variety === 'SUSE' ? product?.name : undefined) ?? fields.get('NAME') ?? variety;
}

type Particulars = Partial<Record<'release' | 'version' | 'minor_version', string>>;

/** Where a distribution keeps these in a place of its own. */
function particulars(variety: string, name: string, { fields, version }: Release, seen: Seen): Particulars {
  const inPrettyName = /\(([^)]+)\)/.exec(fields.get('PRETTY_NAME') ?? '')?.[1];
  switch (variety === 'Debian' ? name : variety) {
    case 'Debian':
      return { release: inPrettyName, minor_version: /\d+\.(\d+)/.exec(seen.file('/etc/debian_version') ?? '')?.[1] };
    case 'Devuan':
      return { release: inPrettyName };
    case 'Cumulus Linux':
      return { release: fields.get('VERSION') };
    case 'CentOS':
      return name === 'CentOS' ? { release: 'Stream' } : {};
    case 'Amazon':
      return { minor_version: version && (version.split('.')[1] ?? 'NA') };
    case 'Alpine':
      return { version: seen.file('/etc/alpine-release') };
    case 'Slackware':
      return { version: /\d+\.\w+\+?/.exec(seen.file('/etc/slackware-version') ?? '')?.[0] };
    case 'ClearLinux':
      return { release: fields.get('ID') };
    case 'SUSE': {
      const [number, minor] = /^\d+(?:\.(\d+))?/.exec(version ?? '') ?? [];
      return { version: number, release: number && (minor ?? (/open/i.test(seen.file(OS_RELEASE) ?? '') ? '' : '0')) };
    }
    case 'NA':
      return { version: version ?? fields.get('VERSION') };
    default:
      return {};
  }
}
