import { spawnSync } from 'node:child_process';
import { createCipheriv, createHmac, pbkdf2Sync, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { resolvePath } from '../config/paths.ts';
import type { Settings } from '../config/settings.ts';
import type { Position } from '../../shared/position.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { isProgram } from '../config/programs.ts';
import { textOfFile } from '../config/text.ts';
import { bytesToText, textToBytes } from '../values/text-bytes.ts';

export interface VaultSecret {
  label: string;
  password: string;
}

const MARK = '$ANSIBLE_VAULT';
const DEFAULT_LABEL = 'default';

export function isVault(data: Buffer | string): boolean {
  const head = typeof data === 'string' ? data.slice(0, 32) : data.toString('utf8', 0, 32);
  return head.replace(/^\uFEFF/, '').startsWith(MARK);
}

export function vaultLabel(data: Buffer): string {
  return data.toString().trim().split('\n', 1)[0]?.split(';')[3]?.trim() ?? DEFAULT_LABEL;
}

/** Format 1.1, or 1.2 where the secret has a label of its own. */
export function encrypt(plain: Buffer | string, secret: VaultSecret, salt: Buffer = randomBytes(32)): string {
  const keys = rememberedKeys(secret, salt);
  const bytes = typeof plain === 'string' ? textToBytes(plain) : plain;
  const padding = 16 - (bytes.length % 16);
  const cipher = keys.crypt(Buffer.concat([bytes, Buffer.alloc(padding, padding)]));
  const body = Buffer.from([salt, keys.sign(cipher), cipher].map((part) => part.toString('hex')).join('\n'));
  const labelled = secret.label !== '' && secret.label !== DEFAULT_LABEL;
  const header = labelled ? `${MARK};1.2;AES256;${secret.label}` : `${MARK};1.1;AES256`;
  return `${header}\n${body.toString('hex').replace(/.{1,80}/g, '$&\n')}`;
}

export function configuredSalt({ vaultSalt }: Pick<Settings, 'vaultSalt'>): Buffer | undefined {
  return vaultSalt ? textToBytes(vaultSalt) : undefined;
}

/** Sound Vault data that no password at hand opens. `tried` tells whether there was any. */
export class VaultLocked extends InputError {
  constructor(
    message: string,
    readonly tried: boolean,
    position?: Position,
  ) {
    const help = 'Give the password in the launch form, or with --vault-password-file, --vault-id or --ask-vault-pass.';
    super(message, { position, help });
  }
}

/** Tries the secrets with the data's label first, and the others too unless `matchLabel` is set. */
export function decrypt(data: Buffer | string, secrets: readonly VaultSecret[], { matchLabel = false } = {}): Buffer {
  const [header = '', ...lines] = data.toString().trim().split('\n');
  const [mark, , cipherName, label = DEFAULT_LABEL] = header.split(';').map((part) => part.trim());
  if (mark !== MARK) throw new InputError(`This is not Vault data: it does not start with ${MARK}.`);
  if (cipherName !== 'AES256') throw new InputError('The Vault header does not name the cipher AES256.');
  const body = Buffer.from(lines.join('').replace(/\s/g, ''), 'hex').toString('latin1');
  const [salt, signature, cipher] = body.split('\n').map((part) => Buffer.from(part, 'hex'));
  if (!salt || signature?.length !== 32 || !cipher?.length) throw new InputError('The Vault data is damaged.');
  const matching = secrets.filter((secret) => secret.label === label);
  for (const secret of matchLabel ? matching : new Set([...matching, ...secrets])) {
    const keys = rememberedKeys(secret, salt);
    if (!timingSafeEqual(keys.sign(cipher), signature)) continue;
    const padded = keys.crypt(cipher);
    return padded.subarray(0, padded.length - (padded.at(-1) ?? 0));
  }
  const problem = secrets.length === 0 ? 'no vault password was given' : 'none of the vault passwords fits';
  const id = label === DEFAULT_LABEL ? '' : ` (vault id "${label}")`;
  throw new VaultLocked(`Decryption failed: ${problem}${id}.`, secrets.length > 0);
}

type Keys = Record<'crypt' | 'sign', (data: Buffer) => Buffer>;

const derived = new WeakMap<VaultSecret, Map<string, Keys>>();

/** Deriving takes milliseconds, and a file may be read ahead, and then once for each host. */
function rememberedKeys(secret: VaultSecret, salt: Buffer): Keys {
  const bySalt = derived.get(secret) ?? new Map<string, Keys>();
  const keys = bySalt.get(salt.toString('hex')) ?? deriveKeys(secret.password, salt);
  derived.set(secret, bySalt.set(salt.toString('hex'), keys));
  return keys;
}

function deriveKeys(password: string, salt: Buffer): Keys {
  const keys = pbkdf2Sync(textToBytes(password), salt, 10_000, 80, 'sha256');
  return {
    // In counter mode, encrypting and decrypting are the same operation.
    crypt: (data) => createCipheriv('aes-256-ctr', keys.subarray(0, 32), keys.subarray(64)).update(data),
    sign: (data) => createHmac('sha256', keys.subarray(32, 64)).update(data).digest(),
  };
}

/** Splits `label@source`. `prompts` is true where the password is typed in rather than read. */
export function parseVaultId(id: string): { label: string; source: string; prompts: boolean } {
  const at = id.indexOf('@');
  const source = id.slice(at + 1);
  const prompts = source === 'prompt' || source === 'prompt_ask_vault_pass';
  return { label: at > 0 ? id.slice(0, at) : DEFAULT_LABEL, source, prompts };
}

/** The vault ids that flags give. The setting `vault_identity` labels those without a label. */
export function vaultIdsOf(
  {
    vaultId = [],
    vaultPasswordFile = [],
    askVaultPassword,
  }: { vaultId?: string[]; vaultPasswordFile?: string[]; askVaultPassword?: boolean },
  { vaultIdentity, askVaultPass }: Pick<Settings, 'vaultIdentity' | 'askVaultPass'>,
): string[] {
  const labelled = (source: string): string => `${vaultIdentity}@${source}`;
  return [
    ...vaultId.map((id) => (id.includes('@') || vaultIdentity === DEFAULT_LABEL ? id : labelled(id))),
    ...vaultPasswordFile.map(labelled),
    ...(askVaultPassword || askVaultPass ? [labelled('prompt')] : []),
  ];
}

/**
 * Reads password files and runs password scripts. Ids that prompt are left to the caller. As in Ansible, a source
 * that fails is only a warning while another gives a password.
 */
export function readVaultSecrets(
  ids: readonly string[],
  directory: string,
  warn?: (message: string) => void,
): VaultSecret[] {
  const secrets: VaultSecret[] = [];
  const failures: InputError[] = [];
  for (const id of new Set(ids)) {
    // The path of a password file may itself hold an @.
    const whole = id.includes('@') && existsSync(resolvePath(id, directory));
    const { label, source, prompts } = whole ? { label: DEFAULT_LABEL, source: id, prompts: false } : parseVaultId(id);
    if (prompts) continue;
    try {
      const named = source === id ? undefined : label;
      secrets.push({ label, password: readPassword(resolvePath(source, directory), named, directory, secrets) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push(error);
    }
  }
  if (failures[0] && secrets.length === 0) throw failures[0];
  for (const failure of failures) warn?.(failure.message);
  return secrets;
}

function readPassword(path: string, label: string | undefined, directory: string, earlier: VaultSecret[]): string {
  const password = isProgram(path) ? runScript(path, label, directory) : readPasswordFile(path, earlier);
  if (password === '') throw new InputError(`The vault password from ${path} is empty.`);
  return password;
}

function readPasswordFile(path: string, earlier: VaultSecret[]): string {
  let text: string;
  try {
    text = stripped(readFileSync(path));
  } catch (error) {
    throw new InputError(`Cannot read the vault password file ${path}: ${messageOf(error)}`);
  }
  return isVault(text) ? stripped(decrypt(text, earlier)) : text;
}

/** A password may be any bytes, of which only ASCII white space is layout. */
function stripped(bytes: Buffer): string {
  return textOfFile(bytes).replace(/^[ \t-\r]+|[ \t-\r]+$/g, '');
}

function runScript(path: string, label: string | undefined, directory: string): string {
  const args = label !== undefined && parse(path).name.endsWith('-client') ? ['--vault-id', label] : [];
  // The script may ask at the terminal.
  const result = spawnSync(path, args, { cwd: directory, stdio: ['inherit', 'pipe', 'inherit'] });
  if (result.error) throw new InputError(`Cannot run the vault password script ${path}: ${result.error.message}`);
  if (result.status !== 0) {
    throw new InputError(`The vault password script ${path} ended with ${result.signal ?? `code ${result.status}`}.`);
  }
  return bytesToText(result.stdout).replace(/^[\r\n]+|[\r\n]+$/g, '');
}
