import { accessSync, constants, existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { decrypt, isVault, type VaultSecret, vaultLabel } from '../../project/vault.ts';
import { printable } from '../../report/paint.ts';
import { InputError, messageOf } from '../../values/errors.ts';
import { collect } from '../launch-options.ts';
import { output } from '../output.ts';
import { askPassword } from '../passwords.ts';
import { editText } from './editor.ts';
import { replaceFile } from './replace-file.ts';
import { BAD_OPTIONS, Keyring, type PasswordOptions } from './secrets.ts';

interface VaultOptions extends PasswordOptions {
  output?: string;
  name?: string[];
  stdinName?: string;
  prompt?: boolean;
  showInput?: boolean;
}

interface Source {
  name: string;
  data: Buffer;
}

export default function defineVault(vault: Command): void {
  vault.addOption(new Option('-v, --verbose').hideHelp());
  const action = (usage: string, summary: string): Command =>
    vault
      .command(usage)
      .description(summary)
      .addOption(new Option('-J, --ask-vault-password', 'ask for the vault password').conflicts('vaultPasswordFile'))
      .option('--vault-password-file <file>', 'a file or program that gives it; may be repeated', collect)
      .option('--vault-id <label@source>', 'a labelled password; the source may be "prompt"', collect);
  const encrypting = (usage: string, summary: string): Command =>
    action(usage, summary).option('--encrypt-vault-id <label>', 'which of several passwords encrypts');
  const toFile = ['--output <file>', 'write here instead; - is standard output'] as const;

  encrypting('create <file>', 'write a new encrypted file in an editor')
    .addOption(new Option('--skip-tty-check').hideHelp())
    .action(create);
  encrypting('edit <file...>', 'change encrypted files in an editor').action(edit);
  action('view <file...>', 'print encrypted files').action(view);
  encrypting('encrypt [file...]', 'encrypt files, or standard input')
    .option(...toFile)
    .action(encryptFiles);
  action('decrypt [file...]', 'decrypt files, or standard input')
    .option(...toFile)
    .action(decryptFiles);
  encrypting('encrypt_string [text...]', 'encrypt values, or standard input, to paste into YAML')
    .option('-n, --name <variable>', 'the name of a value; may be repeated', collect)
    .option('--stdin-name <variable>', 'the name of the value on standard input')
    .option('-p, --prompt', 'ask for the value, and do not show it')
    .option('--show-input', 'show it while it is typed')
    .option(...toFile)
    .action(encryptStrings);
  encrypting('rekey <file...>', 'give encrypted files a new password')
    .addOption(new Option('--new-vault-id <label@source>', 'the new password').conflicts('newVaultPasswordFile'))
    .option('--new-vault-password-file <file>', 'a file or program that gives it')
    .action(rekey);
}

async function readSource(name: string): Promise<Source> {
  if (name === '-') {
    if (process.stdin.isTTY) output.writeError('Type the text, and end it with Ctrl-D.\n');
    return { name, data: await buffer(process.stdin) };
  }
  try {
    return { name, data: readFileSync(name) };
  } catch (error) {
    throw new InputError(`Cannot read ${name}: ${messageOf(error)}`);
  }
}

function write(name: string, data: Buffer | string, { keepMode = false } = {}): void {
  if (name === '-' || name === '/dev/stdout') process.stdout.on('error', failUnlessReaderLeft).write(data);
  else replaceFile(name, data, { keepMode });
}

function failUnlessReaderLeft(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') return;
  output.writeError(`${error.message}\n`);
  process.exitCode = 1;
}

function open({ name, data }: Source, secrets: VaultSecret[], { settings }: Keyring): Buffer {
  try {
    return decrypt(data, secrets, { matchLabel: settings.vaultIdMatch });
  } catch (error) {
    throw new InputError(`${name === '-' ? 'Standard input' : name}: ${messageOf(error)}`);
  }
}

/** Converts all before it writes any, so that one bad file leaves the others as they were. */
async function convertAll(
  files: string[],
  convert: (source: Source) => Buffer | string,
  { to, keepMode, done }: { to?: string; keepMode?: boolean; done?: string },
): Promise<void> {
  const sources = await Promise.all([...new Set(files)].map(readSource));
  const results = sources.map((source) => [to ?? source.name, convert(source)] as const);
  for (const [name, data] of results) {
    write(name, data, { keepMode });
    if (done && name !== '-' && process.stderr.isTTY) output.writeError(printable(`${done} ${name}\n`));
  }
}

function filesOrInput(given: string[], options: VaultOptions): { files: string[]; keyring: Keyring } {
  if (options.output !== undefined && given.length > 1) {
    throw new InputError('--output takes the result of one file only.', { exitCode: BAD_OPTIONS });
  }
  const files = given.length > 0 ? given : ['-'];
  return { files, keyring: new Keyring(options, { inputIsData: files.includes('-') }) };
}

async function encryptFiles(given: string[], options: VaultOptions): Promise<void> {
  const { files, keyring } = filesOrInput(given, options);
  const secret = await keyring.forEncrypting();
  const convert = ({ name, data }: Source): string => {
    if (isVault(data)) throw new InputError(`${name === '-' ? 'Standard input' : name} is already encrypted.`);
    if (name !== '-' && options.output === undefined && statSync(name).nlink > 1) {
      throw new InputError(`${name} has another name (a hard link), under which it would stay plain text.`, {
        help: 'Remove the other name first.',
      });
    }
    return keyring.encrypt(data, secret);
  };
  await convertAll(files, convert, { to: options.output, done: 'Encrypted' });
}

async function decryptFiles(given: string[], options: VaultOptions): Promise<void> {
  const { files, keyring } = filesOrInput(given, options);
  const secrets = await keyring.forOpening();
  await convertAll(files, (source) => open(source, secrets, keyring), { to: options.output, done: 'Decrypted' });
}

async function view(given: string[], options: VaultOptions): Promise<void> {
  const { files, keyring } = filesOrInput(given, options);
  const secrets = await keyring.forOpening();
  await convertAll(files, (source) => open(source, secrets, keyring), { to: '-' });
}

async function rekey(given: string[], options: VaultOptions): Promise<void> {
  const { files, keyring } = filesOrInput(given, options);
  const secrets = await keyring.forOpening();
  const secret = await keyring.forRekeying();
  await convertAll(files, (source) => keyring.encrypt(open(source, secrets, keyring), secret), {
    keepMode: true,
    done: 'Rekeyed',
  });
}

async function encryptStrings(texts: string[], options: VaultOptions): Promise<void> {
  const inputIsData = texts.includes('-') || options.stdinName !== undefined || (texts.length === 0 && !options.prompt);
  if (inputIsData && options.prompt) {
    throw new InputError('--prompt cannot go with a value on standard input.', { exitCode: BAD_OPTIONS });
  }
  const keyring = new Keyring(options, { inputIsData });
  const secret = await keyring.forEncrypting();
  const values: { value: Buffer | string; name: string | undefined }[] = texts
    .filter((text) => text !== '-')
    .map((value, index) => ({ value, name: options.name?.[index] }));
  const spare = options.name?.[values.length];
  if (options.prompt) {
    const name = spare ?? (await askPassword('Name of the variable, or Enter for none: ', { hidden: false }));
    values.unshift({ name, value: await askPassword('Value to encrypt: ', { hidden: !options.showInput }) });
  }
  if (inputIsData) values.unshift({ value: (await readSource('-')).data, name: options.stdinName ?? spare });
  const blocks = values.map(({ value, name }) => {
    if (value.length === 0) throw new InputError('The value to encrypt is empty.', { exitCode: BAD_OPTIONS });
    return `${name ? `${name}: ` : ''}!vault |\n${keyring.encrypt(value, secret).replace(/.+/g, `${' '.repeat(10)}$&`)}`;
  });
  write(options.output ?? '-', blocks.join(''));
}

async function create(name: string, options: VaultOptions): Promise<void> {
  if (existsSync(name)) throw new InputError(`${name} already exists.`, { help: 'Use playhead vault edit.' });
  const keyring = new Keyring(options);
  const secret = await keyring.forEncrypting();
  mkdirSync(dirname(name), { recursive: true });
  await editAndSave(name, undefined, secret, keyring);
}

async function edit(names: string[], options: VaultOptions): Promise<void> {
  const sources = await Promise.all(
    [...new Set(names.map((name) => (existsSync(name) ? realpathSync(name) : name)))].map(readSource),
  );
  const keyring = new Keyring(options);
  const secrets = await keyring.forOpening();
  for (const source of sources) await editOne(source, secrets, keyring, options.encryptVaultId);
}

async function editOne(
  source: Source,
  secrets: VaultSecret[],
  keyring: Keyring,
  label: string | undefined,
): Promise<void> {
  const text = open(source, secrets, keyring);
  const secret = secrets.find((one) => (label === undefined ? fits(source.data, one) : one.label === label));
  if (!secret) throw new InputError(`No password has the vault id "${label}".`, { exitCode: BAD_OPTIONS });
  const before = { data: source.data, text, rekeys: label !== undefined };
  await editAndSave(source.name, before, { ...secret, label: label ?? vaultLabel(source.data) }, keyring);
}

function fits(data: Buffer, secret: VaultSecret): boolean {
  try {
    decrypt(data, [secret]);
    return true;
  } catch {
    return false;
  }
}

async function editAndSave(
  name: string,
  before: { data: Buffer; text: Buffer; rekeys: boolean } | undefined,
  secret: VaultSecret,
  keyring: Keyring,
): Promise<void> {
  // Better found before the work than after it.
  accessSync(dirname(name), constants.W_OK);
  const original = before?.text ?? Buffer.alloc(0);
  const { text, failure } = await editText(process.env.EDITOR || keyring.settings.editor, name, original);
  const edited = !text.equals(original);
  const overtaken = existsSync(name) && !before?.data.equals(readFileSync(name));
  const problem = failure ?? (overtaken ? 'Something else wrote the file during the edit.' : undefined);
  if (problem === undefined) {
    if (edited || !before || before.rekeys) saveWork(name, keyring.encrypt(text, secret));
    return;
  }
  // Inventories and group_vars pass over names that end in a tilde.
  const draft = `${name}.${Date.now()}~`;
  if (edited) saveWork(draft, keyring.encrypt(text, secret));
  throw new InputError(`${problem} ${name} was not written.`, {
    help: edited ? `What you saved is in ${draft}, encrypted.` : undefined,
  });
}

/** The editor's copy is gone by now, so a full disk must not take the work with it. */
function saveWork(name: string, encrypted: string): void {
  try {
    replaceFile(name, encrypted, { keepMode: true });
  } catch (error) {
    output.write(encrypted);
    throw new InputError(`${name} was not written: ${messageOf(error)}`, {
      help: 'What you saved is printed above, encrypted. Copy it into a file.',
    });
  }
}
