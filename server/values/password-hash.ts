import { createHash, pbkdf2Sync, randomInt } from 'node:crypto';
import { createRequire } from 'node:module';
import type * as Bcrypt from 'bcryptjs';
import { encrypt as shaCrypt } from 'unixcrypt';
import { InputError } from './errors.ts';
import { varying } from './variation.ts';

export interface HashOptions {
  /** Passlib's name (`sha512_crypt`, `bcrypt`) or the short one (`sha512`, `blowfish`). */
  scheme: string;
  salt?: string;
  saltSize?: number;
  rounds?: number;
  /** The version of bcrypt, such as `2y`. */
  ident?: string;
}

interface Scheme {
  /** The default, and the most. */
  saltSize: number;
  /** The salt is any bytes, and may be longer. */
  rawSalt?: boolean;
  rounds?: { usual: number; least: number; most: number };
  hash(password: string, salt: string, rounds: number, ident: string | undefined): string;
}

const ALPHABET = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

function shaScheme(id: number, usual: number): Scheme {
  return {
    saltSize: 16,
    rounds: { usual, least: 1000, most: 999_999_999 },
    hash: (password, salt, rounds) => shaCrypt(password, `$${id}$${rounds === 5000 ? '' : `rounds=${rounds}$`}${salt}`),
  };
}

function pbkdf2Scheme(digest: string, length: number, usual: number): Scheme {
  const written = (bytes: Buffer): string => bytes.toString('base64').replaceAll('+', '.').replaceAll('=', '');
  return {
    saltSize: 16,
    rawSalt: true,
    rounds: { usual, least: 1, most: 2 ** 31 - 1 },
    hash: (password, salt, rounds) =>
      `$pbkdf2-${digest}$${rounds}$${written(Buffer.from(salt))}$${written(pbkdf2Sync(password, salt, rounds, length, digest))}`,
  };
}

function ldapScheme(label: string, digest: string, saltSize: number): Scheme {
  return {
    saltSize,
    rawSalt: saltSize > 0,
    hash(password, salt) {
      const sum = createHash(digest).update(password).update(salt).digest();
      return `{${label}}${Buffer.concat([sum, Buffer.from(salt)]).toString('base64')}`;
    },
  };
}

const SCHEMES = new Map<string, Scheme>([
  ['md5', { saltSize: 8, hash: (password, salt) => md5Crypt(password, salt, '$1$') }],
  ['sha256', shaScheme(5, 535_000)],
  ['sha512', shaScheme(6, 656_000)],
  ['bcrypt', { saltSize: 22, rounds: { usual: 12, least: 4, most: 31 }, hash: bcrypt }],
  ['apr_md5', { saltSize: 8, hash: (password, salt) => md5Crypt(password, salt, '$apr1$') }],
  ['pbkdf2_sha256', pbkdf2Scheme('sha256', 32, 29_000)],
  ['pbkdf2_sha512', pbkdf2Scheme('sha512', 64, 25_000)],
  ['ldap_sha1', ldapScheme('SHA', 'sha1', 0)],
  ['ldap_salted_sha1', ldapScheme('SSHA', 'sha1', 4)],
  ['ldap_salted_sha256', ldapScheme('SSHA256', 'sha256', 8)],
  ['ldap_salted_sha512', ldapScheme('SSHA512', 'sha512', 8)],
]);

function schemeNamed(name: string): Scheme {
  const scheme = SCHEMES.get(name === 'blowfish' ? 'bcrypt' : name.replace(/_crypt$/, ''));
  if (scheme) return scheme;
  throw new InputError(`The password hash "${name}" is not supported`, {
    help: `Use ${[...SCHEMES.keys()].join(', ')}.`,
  });
}

export function randomSalt(scheme: string, size = schemeNamed(scheme).saltSize): string {
  return Array.from({ length: size }, () => ALPHABET.charAt(varying(randomInt(ALPHABET.length)))).join('');
}

/** A crypt(3) hash, with the defaults that Ansible has where passlib is installed. */
export function hashPassword(password: string, options: HashOptions): string {
  const scheme = schemeNamed(options.scheme);
  const salt = options.salt || randomSalt(options.scheme, options.saltSize || undefined);
  if (!scheme.rawSalt && !/^[./\dA-Za-z]*$/.test(salt))
    throw new InputError('A salt may hold only letters, digits, "." and "/"');
  if (!scheme.rawSalt && salt.length > scheme.saltSize) {
    throw new InputError(`A salt for ${options.scheme} has at most ${scheme.saltSize} characters`);
  }
  if (password.includes('\0')) throw new InputError('A password cannot hold a NUL character');
  const { usual, least, most } = scheme.rounds ?? { usual: 0, least: 0, most: 0 };
  const rounds = options.rounds || usual;
  if (rounds < least || rounds > most) {
    throw new InputError(`${options.scheme} takes ${most === 0 ? 'no' : `${least} to ${most}`} rounds`);
  }
  return scheme.hash(password, salt, rounds, options.ident);
}

function bcrypt(password: string, salt: string, rounds: number, ident = '2b'): string {
  if (salt.length !== 22) throw new InputError('A salt for bcrypt has exactly 22 characters');
  if (!['2', '2a', '2b', '2y'].includes(ident)) throw new InputError(`bcrypt has no version "${ident}"`);
  // Loaded on first use: templates are synchronous, and few runs need it.
  const { hashSync } = createRequire(import.meta.url)('bcryptjs') as typeof Bcrypt;
  return hashSync(password, `$${ident}$${String(rounds).padStart(2, '0')}$${salt}`);
}

function md5(parts: (Buffer | string)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), createHash('md5')).digest();
}

/** The digest's bytes in the groups in which md5-crypt prints them. */
const MD5_GROUPS = [[0, 6, 12], [1, 7, 13], [2, 8, 14], [3, 9, 15], [4, 10, 5], [11]];

function md5Crypt(password: string, salt: string, mark: string): string {
  const key = Buffer.from(password);
  const parts = [key, mark, salt, Buffer.alloc(key.length, md5([key, salt, key]))];
  for (let bits = key.length; bits > 0; bits >>= 1) parts.push(bits & 1 ? '\0' : key.subarray(0, 1));
  let digest = md5(parts);
  for (let round = 0; round < 1000; round++) {
    digest = md5([round & 1 ? key : digest, round % 3 ? salt : '', round % 7 ? key : '', round & 1 ? digest : key]);
  }
  const groups = MD5_GROUPS.map((indexes) => {
    const bits = indexes.reduce((sum, index) => (sum << 8) | digest.readUInt8(index), 0);
    return Array.from({ length: indexes.length + 1 }, (_none, place) => ALPHABET[(bits >> (6 * place)) & 63]).join('');
  });
  return `${mark}${salt}$${groups.join('')}`;
}
