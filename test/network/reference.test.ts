import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { nativeName } from '../../server/modules/registry.ts';
import { ModuleFailure } from '../../server/modules/types.ts';
import { testHosts } from '../support/hosts.ts';
import { startIos } from '../support/ios/simulator.ts';
import { runModule } from '../support/modules.ts';
import { writeProject } from '../support/project.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures/network');
const cases = parse(readFileSync(join(FIXTURES, 'cases.yml'), 'utf8'));
const recorded = JSON.parse(readFileSync(join(FIXTURES, 'recorded.json'), 'utf8'));

const NESTED = ['router bgp 65000', 'address-family ipv4', 'network 198.51.100.0', 'network 203.0.113.0'];
const INTERFACES = ['interface GigabitEthernet0/0', 'description Core', 'mtu 9000', 'interface GigabitEthernet0/1'];
/** Where Playhead differs on purpose (docs/network-devices.md), the commands that it sends. */
const DIFFERENT = {
  'exact and equal under two parents': [],
  'replace a block under two parents': NESTED,
  'a template by blocks': [
    ...[...INTERFACES, 'description Spare', 'mtu 9000', ...NESTED],
    ...['address-family ipv6', 'network 2001:db8::/32', 'ntp server 192.0.2.7'],
  ],
};

/** The commands that can change a device. The reference sends its whole change once for each entry of `lines`. */
function changes(log) {
  const visits = log.join('\n').split(/^config(?:ure)? terminal$/m);
  const trimmed = visits.map((visit) =>
    visit.split('\n').filter((line) => line && !/^(show |terminal |end$)/.test(line)),
  );
  return [...new Set(trimmed.map((lines) => lines.join('\n')))].filter(Boolean).flatMap((visit) => visit.split('\n'));
}

describe('the network modules against what cisco.ios and ansible.netcommon did on the same simulator', () => {
  const hosts = testHosts({ settings: { persistentCommandTimeout: 30, persistentConnectTimeout: 30 } });
  let device;
  beforeAll(async () => {
    device = await startIos();
  });
  afterAll(async () => {
    await hosts.close();
    await device.stop();
  });

  const comparable = cases.filter((task) => !('gather_facts' in task) && task.name !== 'the same backup again');
  it.each(comparable)('$name', async ({ name, check_mode: check = false, diff = false, ...task }) => {
    const directory = writeProject({});
    cpSync(join(FIXTURES, 'templates'), join(directory, 'templates'), { recursive: true });
    const [[spelling, given]] = Object.entries(task);
    const args = JSON.parse(JSON.stringify(given).replace('{{ playbook_dir }}', directory));
    device.reset();
    const host = hosts.open({ ...device.variables, ansible_buffer_read_timeout: 0 });
    const context = { directory, check, diff, hostName: 'router', vars: 'inventory_hostname: router' };
    const ours = await runModule(host, nativeName(spelling), args, context).catch((error) => {
      if (!(error instanceof ModuleFailure)) throw error;
      return { changed: false, ...error.data, failed: true };
    });
    const { sent, result } = recorded[name];

    expect(device.log.filter((line) => line === 'configure terminal').length).toBeLessThan(2);
    if (DIFFERENT[name]) {
      expect(changes(sent)).not.toEqual(DIFFERENT[name]);
      expect(changes(device.log)).toEqual(DIFFERENT[name]);
      return expect(ours.changed).toBe(DIFFERENT[name].length > 0);
    }
    expect(changes(device.log)).toEqual(changes(sent));
    expect(ours.failed ?? false).toBe(result.failed);
    // The reference says "unchanged" after it has applied some of the lines.
    expect(ours.changed).toBe(name === 'a rejected line' || result.changed);
    for (const key of ['commands', 'updates', 'banners', 'stdout', 'json', 'failed_conditions']) {
      if (key in result || !result.changed) expect(ours[key], key).toEqual(result[key]);
    }
    if (Array.isArray(result.stdout)) expect(ours.stdout_lines).toEqual(result.stdout_lines);
    if (result.diff)
      expect(ours.diff).toEqual([{ before: `${result.diff.before}\n`, after: `${result.diff.after}\n` }]);
    const timeless = (path) => path?.replace(directory, 'PROJECT').replace(/\d{4}-\d\d-\d\d@\d\d:\d\d:\d\d$/, '');
    for (const key of ['backup_path', 'filename', 'shortname']) expect(timeless(ours[key])).toBe(timeless(result[key]));
  });
});
