import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commandBehaviour, gatherFacts } from '../support/command-behaviour.ts';
import { testHosts } from '../support/hosts.ts';
import { startTarget } from '../support/target.ts';

describe.each([
  ['busybox', {}, { ansible_distribution: 'OtherLinux', ansible_pkg_mgr: 'unknown' }],
  [
    'debian',
    { ansible_become: true, ansible_become_user: 'admin', ansible_become_flags: '-E' },
    { ansible_distribution_release: 'bookworm', ansible_pkg_mgr: 'apt', ansible_service_mgr: 'systemd' },
  ],
])('command modules on %s', (kind, variables, facts) => {
  const hosts = testHosts();
  let target;
  beforeAll(async () => {
    target = await startTarget(kind);
  });
  afterAll(async () => {
    await hosts.close();
    await target.stop();
  });
  const open = (request) => hosts.open({ ...target.variables, ...variables }, request);

  commandBehaviour(open);

  test('facts name the system and its address', async () => {
    const ansible_default_ipv4 = { address: '192.0.2.10', gateway: '192.0.2.1', netmask: '255.255.255.0' };
    expect(await gatherFacts(open())).toMatchObject({ ...facts, ansible_default_ipv4, ansible_fqdn: 'target' });
  });
});
