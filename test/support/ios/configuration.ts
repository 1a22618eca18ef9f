/** The modes of the simulated IOS: the lines that each takes, and those that enter another mode. */
const MODES = {
  config: {
    takes: /^(hostname|ip (name-server|domain|route|http)|ntp|logging|service|username|snmp-server|access-list) /,
    enters: [
      [/^interface \S+$/, 'config-if'],
      [/^router \w+ \d+$/, 'config-router'],
      [/^ip access-list extended \S+$/, 'config-ext-nacl'],
    ],
  },
  'config-if': { takes: /^(description |ip address |mtu \d+$|shutdown$)/ },
  'config-router': { takes: /^(neighbor|bgp) /, enters: [[/^address-family /, 'config-router-af']] },
  'config-router-af': { takes: /^(neighbor|network) / },
  'config-ext-nacl': { takes: /^(permit|deny|remark) / },
};
/** A second such line replaces the first. */
const SINGLE = /^(hostname|description|mtu|ip address) /;

export const FACTORY = `hostname r1
service timestamps log datetime
username old privilege 1
ntp server 192.0.2.1
interface GigabitEthernet0/0
 description Core
 ip address 192.0.2.2 255.255.255.0
interface GigabitEthernet0/1
 shutdown
router bgp 65000
 neighbor 192.0.2.9 remote-as 65001
 address-family ipv4
  network 198.51.100.0
  neighbor 192.0.2.9 activate
ip access-list extended EDGE
 permit ip host 192.0.2.1 any
 permit ip host 192.0.2.2 any
 deny ip any any`;

/** A running configuration. A session's place in it is a stack of sections, from `root` down. */
export class Configuration {
  root = { mode: 'config', lines: new Map() };
  banners = new Map([['login', 'Authorised use only']]);

  constructor(text) {
    const place = [this.root];
    for (const line of text.split('\n')) this.apply(place, line.trim());
  }

  get hostname() {
    return [...this.root.lines.keys()].find((line) => line.startsWith('hostname '))?.slice(9) ?? 'Router';
  }

  /** Like IOS, it tries the enclosing modes where the present one does not know the line. False if none does. */
  apply(place, typed) {
    const line = typed.replace(/^no /, '');
    for (let depth = place.length - 1; depth >= 0; depth--) {
      const { mode, lines } = place[depth];
      const entered = MODES[mode].enters?.find(([pattern]) => pattern.test(line))?.[1];
      if (!entered && !MODES[mode].takes.test(line)) continue;
      place.length = depth + 1;
      const replaced = line === typed ? SINGLE.exec(line)?.[0] : `${line} `;
      for (const old of lines.keys())
        if (replaced && old !== typed && `${old} `.startsWith(replaced)) lines.delete(old);
      if (line !== typed) return true;
      if (!lines.has(line)) lines.set(line, { mode: entered, lines: new Map() });
      if (entered) place.push(lines.get(line));
      return true;
    }
    return false;
  }

  text() {
    const print = ({ lines }, indent) =>
      [...lines].flatMap(([line, section]) => [
        indent + line,
        ...print(section, `${indent} `),
        ...(section.mode && !indent ? ['!'] : []),
      ]);
    const banners = [...this.banners].map(([name, text]) => `banner ${name} ^C\n${text}\n^C`);
    return ['!', 'version 15.9', ...print(this.root, ''), ...banners, '!', 'end'].join('\n');
  }
}
