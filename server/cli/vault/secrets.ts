import { loadSettings } from '../../config/load.ts';
import type { Settings } from '../../config/settings.ts';
import {
  configuredSalt,
  encrypt,
  parseVaultId,
  readVaultSecrets,
  vaultIdsOf,
  type VaultSecret,
} from '../../project/vault.ts';
import { InputError } from '../../values/errors.ts';
import { printWarning } from '../errors.ts';
import { askPassword } from '../passwords.ts';

export interface PasswordOptions {
  vaultId?: string[];
  vaultPasswordFile?: string[];
  askVaultPassword?: boolean;
  encryptVaultId?: string;
  newVaultId?: string;
  newVaultPasswordFile?: string;
}

export const BAD_OPTIONS = 5;

/** The passwords that flags and settings name. Where they name none, one is asked for. */
export class Keyring {
  readonly settings: Settings = loadSettings({ directory: process.cwd(), env: process.env, warn: () => {} });
  private readonly options: PasswordOptions;
  private readonly inputIsData: boolean;

  constructor(options: PasswordOptions, { inputIsData = false } = {}) {
    this.options = options;
    this.inputIsData = inputIsData;
  }

  forOpening(): Promise<VaultSecret[]> {
    return this.read(this.ids(), 'Vault password', printWarning);
  }

  async forEncrypting(): Promise<VaultSecret> {
    return this.choose(await this.read(this.ids(), 'New vault password'));
  }

  async forRekeying(): Promise<VaultSecret> {
    const { newVaultId, newVaultPasswordFile } = this.options;
    const given = newVaultId ?? newVaultPasswordFile;
    const ids = given
      ? vaultIdsOf(newVaultId ? { vaultId: [given] } : { vaultPasswordFile: [given] }, {
          ...this.settings,
          askVaultPass: false,
        })
      : this.wantedLabel()
        ? this.settings.vaultIdentities
        : [];
    const secrets = await this.read(ids, 'New vault password');
    return given && secrets[0] && !this.options.encryptVaultId ? secrets[0] : this.choose(secrets);
  }

  encrypt(plain: Buffer | string, secret: VaultSecret): string {
    return encrypt(plain, secret, configuredSalt(this.settings));
  }

  private wantedLabel(): string | undefined {
    return this.options.encryptVaultId ?? this.settings.vaultEncryptIdentity;
  }

  private ids(): string[] {
    return [...this.settings.vaultIdentities, ...vaultIdsOf(this.options, this.settings)];
  }

  private choose(secrets: VaultSecret[]): VaultSecret {
    const wanted = this.wantedLabel();
    const [first, ...others] = secrets.filter(({ label }) => wanted === undefined || label === wanted);
    if (first && (wanted !== undefined || others.length === 0)) return first;
    const problem = first ? 'Several passwords were given' : `No password has the vault id "${wanted}"`;
    throw new InputError(`${problem}.`, {
      help: `Choose one with --encrypt-vault-id: ${secrets.map(({ label }) => label).join(', ')}.`,
      exitCode: BAD_OPTIONS,
    });
  }

  /** Without `warn` a source that fails is an error, so that nothing is encrypted with another password than was meant. */
  private async read(
    ids: string[],
    question: 'Vault password' | 'New vault password',
    warn = (message: string): void => {
      if (this.wantedLabel() === undefined) throw new InputError(message);
      printWarning(message);
    },
  ): Promise<VaultSecret[]> {
    if (ids.some((id) => parseVaultId(id).label.includes(';'))) {
      throw new InputError('The label of a vault id cannot hold a semicolon.', { exitCode: BAD_OPTIONS });
    }
    const secrets = readVaultSecrets(ids, process.cwd(), warn);
    for (const { label, prompts } of [...new Set(ids.length > 0 ? ids : [`${this.settings.vaultIdentity}@prompt`])].map(
      parseVaultId,
    )) {
      if (!prompts) continue;
      if (this.inputIsData && !process.stdin.isTTY) {
        throw new InputError('Standard input holds the data, so no password can be asked for.', {
          help: 'Give it with --vault-password-file or --vault-id.',
        });
      }
      const password = (await askPassword(`${question}${label === 'default' ? '' : ` (${label})`}: `)).trim();
      if (password === '') throw new InputError('The vault password is empty.');
      const confirms = question === 'New vault password' && process.stdin.isTTY;
      if (confirms && (await askPassword('The same again: ')).trim() !== password) {
        throw new InputError('The two passwords differ.');
      }
      secrets.push({ label, password });
    }
    return secrets;
  }
}
