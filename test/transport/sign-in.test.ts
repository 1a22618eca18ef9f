import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { testHosts } from '../support/hosts.ts';
import { lacks } from '../support/programs.ts';
import { makeKey, startSshd } from '../support/sshd.ts';

const keygen = (...args) => execFileSync('ssh-keygen', ['-q', ...args], { stdio: 'pipe' });
/** An option that ssh2 does not know and that changes nothing here. */
const BY_SYSTEM = '-o RekeyLimit=1G';

describe.skipIf(lacks('sshd'))('signing in', () => {
  let sshd, hosts, at, name, ecdsaKey, authority;
  beforeAll(async () => {
    sshd = await startSshd({
      config(folder) {
        authority = makeKey(join(folder, 'ca'));
        ecdsaKey = makeKey(join(folder, 'ecdsa'), '-t', 'ecdsa');
        keygen('-s', join(folder, 'ca'), '-I', 'host', '-h', join(folder, 'host_key.pub'));
        return [
          `HostKey ${folder}/ecdsa`,
          `HostCertificate ${folder}/host_key-cert.pub`,
          `TrustedUserCAKeys ${folder}/ca.pub`,
          'AcceptEnv GREETING',
        ];
      },
    });
    name = `[127.0.0.1]:${sshd.port}`;
  });
  afterAll(() => sshd.stop());
  beforeEach(() => {
    hosts = testHosts();
    const folder = mkdtempSync(join(sshd.directory, 'tëst '));
    at = (file) => join(folder, file);
    vi.stubEnv('SSH_AUTH_SOCK', '');
  });
  afterEach(() => hosts.close());

  async function output(variables, request, script = 'printf in') {
    return (await hosts.open({ ...sshd.hosts[0].variables, ...variables }, request).run(script)).stdout.toString();
  }
  function allowedKey(...options) {
    appendFileSync(sshd.authorizedKeys, `${makeKey(at('key'), ...options)}\n`);
    return { ansible_ssh_private_key_file: at('key') };
  }
  async function startAgent(key) {
    const agent = spawn('ssh-agent', ['-D', '-a', at('agent')]);
    onTestFinished(() => void agent.kill());
    await once(agent.stdout, 'data');
    vi.stubEnv('SSH_AUTH_SOCK', at('agent'));
    execFileSync('ssh-add', ['-q', key]);
  }

  test.each([
    ['ECDSA', ['-t', 'ecdsa']],
    ['RSA in PEM', ['-t', 'rsa', '-b', '1024', '-m', 'PEM']],
    ['RSA in PKCS#8', ['-t', 'rsa', '-b', '1024', '-m', 'PKCS8']],
  ])('with a key of %s', async (_kind, options) => {
    expect(await output(allowedKey(...options))).toBe('in');
  });

  test.each(['', BY_SYSTEM])('with an encrypted key and its passphrase %s', async (ansible_ssh_extra_args) => {
    const variables = { ...allowedKey('-N', 'open sesame', '-a', '1'), ansible_ssh_extra_args };
    await expect(output(variables)).rejects.toThrow('Permission denied (publickey)');
    expect(await output({ ...variables, ansible_private_key_passphrase: 'open sesame' })).toBe('in');
    expect(hosts.secrets).toContain('open sesame');
  });

  test('with the text of a key, as pasted on Windows', async () => {
    const ansible_private_key = readFileSync(sshd.key, 'utf8').replaceAll('\n', '\r\n');
    expect(await output({ ansible_ssh_private_key_file: at('absent'), ansible_private_key })).toBe('in');
  });

  test('a refusal names the key that could not be used', async () => {
    await expect(output({ ansible_ssh_private_key_file: at('absent') })).rejects.toThrow(/denied.*absent was not used/);
  });

  test('with an agent, which is forwarded only on request', async () => {
    await startAgent(sshd.key);
    copyFileSync(`${sshd.key}.pub`, at('only.pub'));
    const variables = { ansible_ssh_private_key_file: at('only') };
    expect(await output(variables, {}, 'echo "[$SSH_AUTH_SOCK]"')).toBe('[]\n');
    expect(await output({ ...variables, ansible_ssh_extra_args: '-A' }, {}, 'ssh-add -l')).toContain('ED25519');
  });

  test.each(['a file', 'the agent'])('with a certificate in %s', async (place) => {
    makeKey(at('key'));
    keygen('-s', join(sshd.directory, 'ca'), '-I', 'user', '-n', userInfo().username, at('key.pub'));
    if (place === 'the agent') await startAgent(at('key'));
    const key = place === 'a file' ? at('key') : at('absent');
    expect(await output({ ansible_ssh_private_key_file: key, ansible_ssh_args: '-o IdentitiesOnly=no' })).toBe('in');
  });

  test('with chosen algorithms and a variable to send', async () => {
    const ansible_ssh_extra_args = '-c aes256-ctr,unheard-of -o MACs=^hmac-sha2-512 -o SetEnv=GREETING=a=b';
    expect(await output({ ansible_ssh_extra_args }, {}, 'printf $GREETING')).toBe('a=b');
  });

  describe.each([
    ['ssh2', ''],
    ["the system's ssh", BY_SYSTEM],
  ])('host keys through %s', (_carrier, carrierArgs) => {
    function known(text, args = '') {
      if (text !== undefined) writeFileSync(at('known'), text);
      const files = `-o 'UserKnownHostsFile="${at('known')}" ${sshd.directory}/second'`;
      return { ansible_ssh_common_args: `-F none ${files} -o UpdateHostKeys=no ${carrierArgs} ${args}` };
    }

    test('a hashed entry of a type that is not the first choice is found', async () => {
      const variables = known(`${name} ${ecdsaKey}\n`);
      keygen('-H', '-f', at('known'));
      writeFileSync(at('known'), `# comment\r\n\r\n${readFileSync(at('known'), 'utf8').trim()}\r\n`);
      expect(await output(variables)).toBe('in');
    });

    test('a certificate of a known authority is accepted', async () => {
      expect(await output(known(`@cert-authority * ${authority}\n`))).toBe('in');
    });

    test('an unknown key fails where nobody can be asked, or may be', async () => {
      const confirmHostKey = vi.fn();
      await expect(output(known(`127.0.0.1:1 ${sshd.hostKey}\n`))).rejects.toThrow('Host key verification failed');
      await expect(output(known('', '-o StrictHostKeyChecking=yes'), { confirmHostKey })).rejects.toThrow('failed');
      expect(confirmHostKey).not.toHaveBeenCalled();
    });

    test('people see the fingerprint of an unknown key, and their answer holds', async () => {
      const confirmHostKey = vi.fn().mockResolvedValueOnce(false).mockResolvedValueOnce(true);
      const variables = known(carrierArgs ? '# comment\n' : '# no final newline');
      await expect(output(variables, { confirmHostKey })).rejects.toThrow('Host key verification failed');
      expect(await output(variables, { confirmHostKey })).toBe('in');
      const [, fingerprint] = keygen('-lf', join(sshd.directory, 'host_key.pub')).toString().split(' ');
      expect(confirmHostKey).toHaveBeenLastCalledWith(expect.objectContaining({ address: name, fingerprint }));
      expect(readFileSync(at('known'), 'utf8')).toContain(`\n${name} ${sshd.hostKey}`);
    });

    test('accept-new records a key in a form that OpenSSH finds', async () => {
      expect(await output(known(undefined, '-o StrictHostKeyChecking=accept-new -o HashKnownHosts=yes'))).toBe('in');
      expect(keygen('-F', name, '-f', at('known')).toString()).toMatch(/^\|1\|/m);
    });

    test('a changed key fails, also where checking is off', async () => {
      const variables = { ...known(`\n${name} ${makeKey(at('other'))}\n`), ansible_host_key_checking: false };
      await expect(output(variables, { confirmHostKey: async () => true })).rejects.toThrow(/has changed/i);
      await expect(output(variables)).rejects.toThrow('known:2');
      expect(await output({ ...variables, ...known('') })).toBe('in');
    });

    test('a revoked key fails although it is also listed', async () => {
      await expect(output(known(`${name} ${sshd.hostKey}\n@revoked * ${sshd.hostKey}\n`))).rejects.toThrow('revoked');
    });
  });
});
