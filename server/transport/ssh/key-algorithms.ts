import type { ParsedKey } from 'ssh2';
import { wildcard } from './patterns.ts';

/** Which keys may be offered. ssh2 chooses the hash for RSA itself, so a choice of SHA-1 can only be refused. */
export class KeyAlgorithms {
  constructor(private readonly list = '*') {}

  admits({ type }: ParsedKey): boolean {
    return (type === 'ssh-rsa' ? [type, 'rsa-sha2-256', 'rsa-sha2-512'] : [type]).some((name) => this.has(name));
  }

  /** Why a key must not sign with this hash. */
  refusal(hash: string | undefined): Error | undefined {
    if (hash !== 'sha1' || this.has('ssh-rsa')) return undefined;
    return new Error(
      `the server offers only SHA-1 for RSA keys, and publickey_algorithms (${this.list}) lacks ssh-rsa`,
    );
  }

  guarded(key: ParsedKey): ParsedKey {
    const sign = (data: Buffer, hash?: string): Buffer | Error => this.refusal(hash) ?? key.sign(data, hash);
    return Object.create(key, { sign: { value: sign } }) as ParsedKey;
  }

  /** As in OpenSSH, `+` and `^` add to the usual ones, and `-` takes from them. */
  private has(name: string): boolean {
    const patterns = this.list.replace(/^[+^-]/, '').split(',');
    const listed = patterns.some((pattern) => wildcard(pattern.trim()).test(name));
    return this.list.startsWith('-') ? !listed : listed || /^[+^]/.test(this.list);
  }
}
