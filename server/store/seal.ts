import { createCipheriv, createDecipheriv, createHmac, createSecretKey, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { InputError } from '../values/errors.ts';
import { createPrivateFile } from './folder.ts';
import { Refusal } from './refusal.ts';

/** Encrypts JSON with AES-256-GCM. What was sealed for one `owner`, such as a run, opens for no other. */
export interface Sealer {
  seal(owner: string, data: unknown): Buffer;
  open<Data>(owner: string, sealed: Buffer): Data;
  /** Equal for equal texts, but of no help in guessing one without the key. */
  fingerprint(text: string): string;
}

const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export interface Key {
  text: string;
  /** The file or variable that it came from. */
  source: string;
}

export function openSealer(keyFile: string): Sealer {
  createPrivateFile(keyFile, () => `${randomBytes(KEY_BYTES).toString('hex')}\n`);
  return createSealer({ text: readFileSync(keyFile, 'utf8'), source: keyFile });
}

export function createSealer({ text, source }: Key): Sealer {
  const bytes = Buffer.from(text.trim(), 'hex');
  if (bytes.length !== KEY_BYTES) throw new InputError(`${source} does not hold a key of 64 hexadecimal digits.`);
  const key = createSecretKey(bytes);
  return {
    fingerprint: (text) => createHmac('sha256', key).update(text).digest('hex'),
    seal(owner: string, data: unknown): Buffer {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(owner));
      return Buffer.concat([nonce, cipher.update(JSON.stringify(data), 'utf8'), cipher.final(), cipher.getAuthTag()]);
    },
    open<Data>(owner: string, sealed: Buffer): Data {
      try {
        const cipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(0, NONCE_BYTES));
        cipher.setAAD(Buffer.from(owner)).setAuthTag(sealed.subarray(-TAG_BYTES));
        const plain = Buffer.concat([cipher.update(sealed.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]);
        return JSON.parse(plain.toString()) as Data;
      } catch {
        throw new Refusal('conflict', `What was sealed for ${owner} does not open with the key in ${source}.`, {
          help: 'Put back the key that was there when it was stored.',
        });
      }
    },
  };
}

/** For what is only shown: a lost key hides it, and stops nothing else. */
export function openIfPossible<Data>(sealer: Sealer, owner: string, sealed: Buffer | null): Data | undefined {
  try {
    return sealed ? sealer.open<Data>(owner, sealed) : undefined;
  } catch {
    return undefined;
  }
}
