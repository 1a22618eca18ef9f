import { execFileSync } from 'node:child_process';
import { chmodSync, linkSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decrypt, encrypt } from '../../server/project/vault.ts';
import { runCli } from '../support/cli.ts';
import { findProgram, lacks, TOOLS } from '../support/programs.ts';
import { writeProject } from '../support/project.ts';
import { eventually } from '../support/server.ts';

const secret = { label: 'live', password: 'one' };

const ANSIBLE_VAULT = findProgram('ansible-vault', [join(TOOLS, 'ansible/bin')]);

test.skipIf(lacks('ansible-vault', ANSIBLE_VAULT ?? false))(
  'ansible-vault and Playhead open what the other wrote',
  async () => {
    const text = 'word: žluť\r\n\0';
    const directory = writeProject({ old: 'one\n', next: 'two\n', 'v.yml': text });
    await runCli(directory, ['vault', 'encrypt', 'v.yml', '--vault-id', 'live@old']);
    execFileSync(ANSIBLE_VAULT, ['rekey', 'v.yml', '--vault-id', 'live@old', '--new-vault-id', 'staging@next'], {
      cwd: directory,
      stdio: 'ignore',
    });
    expect((await runCli(directory, ['vault', 'view', 'v.yml', '--vault-id', 'next'])).stdout).toBe(text);
  },
);

test('a failed editor leaves the file as it was, its work encrypted, and no plain text', async () => {
  const before = encrypt('a: 1\n', secret);
  const directory = writeProject({ pw: 'one', 'v.yml': before, 'tmp/keep': '' });
  const env = { TMPDIR: join(directory, 'tmp'), EDITOR: `sh -c 'echo "b: 2" >> "$0"; cp "$0" "$0.swp"; exit 3'` };
  const { code, stderr } = await runCli(directory, ['vault', 'edit', 'v.yml', '--vault-pass-file', 'pw'], { env });
  expect(code).toBe(1);
  expect(readFileSync(join(directory, 'v.yml'), 'utf8')).toBe(before);
  const draft = readFileSync(/is in (.*~)/.exec(stderr)?.[1] ?? '');
  expect(decrypt(draft, [secret], { matchLabel: true }).toString()).toBe('a: 1\nb: 2\n');
  expect(readdirSync(env.TMPDIR).filter((name) => name.startsWith('playhead-vault'))).toEqual([]);
});

test('no plain text outlives a killed Playhead, or hides behind a hard link, and a link is written through', async () => {
  const directory = writeProject({ pw: 'one', 'v.yml': encrypt('a: 1\n', secret), plain: 'text', 'tmp/keep': '' });
  linkSync(join(directory, 'plain'), join(directory, 'twin'));
  symlinkSync('made', join(directory, 'link'));
  const env = { TMPDIR: join(directory, 'tmp'), EDITOR: `sh -c 'kill -9 $PPID'` };
  const vault = (...args: string[]) => runCli(directory, ['vault', ...args, '-v', '--vault-id', 'pw'], { env });
  const [killed, twin] = await Promise.all([
    vault('edit', 'v.yml'),
    vault('encrypt', 'plain'),
    vault('encrypt', 'plain', '--output', 'link'),
  ]);
  expect([killed.code, twin.stderr]).toEqual([null, expect.stringContaining('a hard link')]);
  expect(decrypt(readFileSync(join(directory, 'made')), [secret]).toString()).toBe('text');
  await eventually(() => !readdirSync(env.TMPDIR).some((name) => name.startsWith('playhead-vault')));
});

test('rekey changes all files or, if one does not open, none', async () => {
  const directory = writeProject({ pw: 'one', next: 'two', good: encrypt('text', secret), plain: 'text' });
  const rekey = ['vault', 'rekey', '--vault-id', 'pw', '--new-vault-id', 'new@next', 'good'];
  expect((await runCli(directory, [...rekey, 'plain'])).stderr).toContain('plain: This is not Vault data');
  expect((await runCli(directory, rekey)).code).toBe(0);
  const secrets = [{ label: 'new', password: 'two' }];
  expect(decrypt(readFileSync(join(directory, 'good')), secrets, { matchLabel: true }).toString()).toBe('text');
});

test('the settings give the label and the salt, and a client script hears only of a label that was given', async () => {
  const directory = writeProject({ pw: 'one', 'key-client': '#!/bin/sh\necho "asked: $*" >&2; echo one\n' });
  chmodSync(join(directory, 'key-client'), 0o755);
  const env = { ANSIBLE_VAULT_IDENTITY: 'live', ANSIBLE_VAULT_ENCRYPT_SALT: 'grain' };
  const [set, bare, file, faulty] = await Promise.all([
    runCli(directory, ['vault', 'encrypt', '--vault-password-file', 'pw'], { env, input: 'text' }),
    runCli(directory, ['vault', 'encrypt', '--vault-id', 'key-client'], { input: 'text' }),
    runCli(directory, ['vault', 'encrypt', '--vault-password-file', 'key-client'], { input: 'text' }),
    runCli(directory, ['vault', 'encrypt', '--vault-id', 'a;b@pw'], { input: 'text' }),
  ]);
  expect(set.stdout).toBe(encrypt('text', secret, Buffer.from('grain')));
  expect([bare.stderr, file.stderr, faulty.code]).toEqual(['asked: \n', 'asked: --vault-id default\n', 5]);
});

test('encrypt_string names what is piped in or asked for, and edit takes several files', async () => {
  const directory = writeProject({ pw: 'one', a: encrypt('a\n', secret), b: encrypt('b\n', secret) });
  const vault = (args: string, input = '') =>
    runCli(directory, ['vault', ...args.split(' '), '--vault-id', 'pw'], {
      input,
      env: { EDITOR: `sh -c 'echo more >> "$0"'` },
    });
  const [piped, asked] = await Promise.all([
    vault('encrypt_string --stdin-name first -n second word', 'text'),
    vault('encrypt_string -p', 'name\ntext\n'),
    vault('edit a b'),
  ]);
  expect((piped.stdout + asked.stdout).match(/^\w+/gm)).toEqual(['first', 'second', 'name']);
  expect(['a', 'b'].map((name) => decrypt(readFileSync(join(directory, name)), [secret]).toString())).toEqual([
    'a\nmore\n',
    'b\nmore\n',
  ]);
});
