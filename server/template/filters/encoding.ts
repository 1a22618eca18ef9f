import { createHash, getHashes } from 'node:crypto';
import { Bytes } from '../../values/bytes.ts';
import { namesUtf8 } from '../../values/encodings.ts';
import { InputError } from '../../values/errors.ts';
import type { Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { bytesToText, textToBytes } from '../../values/text-bytes.ts';
import { uuidOf } from '../../values/uuid.ts';
import { decode, encode } from '../methods/encodings.ts';
import type { Filter } from '../types.ts';
import { define, simple } from './signature.ts';

export function bytesOf(value: Value, encoding = 'utf-8'): Buffer {
  if (value instanceof Bytes) return value.buffer;
  return namesUtf8(encoding) ? textToBytes(str(value)) : encode(str(value), encoding, 'strict');
}

export function textOf(bytes: Buffer, encoding = 'utf-8'): string {
  return namesUtf8(encoding) ? bytesToText(bytes) : decode(bytes, encoding, 'strict');
}

const b64encode = define({ encoding: 'utf-8', urlsafe: false }, (input, { encoding, urlsafe }) => {
  const text = bytesOf(input, encoding).toString('base64');
  return urlsafe ? text.replaceAll('+', '-').replaceAll('/', '_') : text;
});

/** Python skips characters outside the alphabet, but insists on the padding. */
const b64decode = define({ encoding: 'utf-8', urlsafe: false }, (input, { encoding, urlsafe }) => {
  const text = bytesOf(input)
    .toString()
    .replace(urlsafe ? /[^\w+/=-]/g : /[^A-Za-z\d+/=]/g, '');
  const digits = text.replaceAll('=', '');
  const missing = (4 - (digits.length % 4)) % 4;
  if (missing === 3 || !text.endsWith('='.repeat(missing))) throw new InputError('Incorrect padding');
  return textOf(Buffer.from(digits, 'base64'), encoding);
});

const OPENSSL_NAMES: Readonly<Record<string, string>> = { blake2b: 'blake2b512', blake2s: 'blake2s256' };

function digest(input: Value, algorithm: string): string {
  const name = algorithm.toLowerCase().replace(/^sha-/, 'sha').replace('_', '-');
  const known = Object.hasOwn(OPENSSL_NAMES, name) ? OPENSSL_NAMES[name] : getHashes().find((hash) => hash === name);
  if (known === undefined) throw new InputError(`unsupported hash type ${algorithm}`);
  return createHash(known).update(bytesOf(input)).digest('hex');
}

const toUuid = define({ namespace: '361E6D51-FAEC-444A-9079-341386DA8E2E' }, (input, { namespace }) => {
  const digits = namespace.replace(/urn:|uuid:|[{}-]/g, '');
  if (!/^[\da-f]{32}$/i.test(digits)) throw new InputError(`the namespace "${namespace}" is not a UUID`);
  return uuidOf(digits, bytesOf(input));
});

export const encodingFilters: Record<string, Filter> = {
  b64decode,
  b64encode,
  checksum: simple((input) => digest(input, 'sha1')),
  hash: define({ hashtype: 'sha1' }, (input, { hashtype }) => digest(input, hashtype)),
  md5: simple((input) => digest(input, 'md5')),
  sha1: simple((input) => digest(input, 'sha1')),
  to_uuid: toUuid,
};
