import { decrypt, encrypt, isVault } from '../../project/vault.ts';
import { hashPassword } from '../../values/password-hash.ts';
import { str } from '../../values/repr.ts';
import type { Filter } from '../types.ts';
import { asIntegerOrDigits } from './conversions.ts';
import { bytesOf, textOf } from './encoding.ts';
import { asText, define, optional, TEXT } from './signature.ts';

const passwordHash = define(
  {
    hashtype: 'sha512',
    salt: optional(str),
    salt_size: optional(asIntegerOrDigits),
    rounds: optional(asIntegerOrDigits),
    ident: optional(str),
  },
  (input, { hashtype, salt, salt_size, rounds, ident }) =>
    hashPassword(asText(input), {
      scheme: hashtype,
      salt: salt ?? undefined,
      saltSize: salt_size ?? undefined,
      rounds: rounds ?? undefined,
      ident: ident ?? undefined,
    }),
);

const vault = define(
  { secret: TEXT, salt: optional((salt) => bytesOf(salt)), vault_id: 'filter_default', wrap_object: false },
  (input, { secret, salt, vault_id, wrap_object }, context) => {
    const plain = asText(input);
    context.secret(secret);
    const ciphertext = encrypt(bytesOf(plain), { label: vault_id, password: secret }, salt ?? undefined);
    // Ansible's wrapped object reads as the plain text.
    return wrap_object ? plain : ciphertext;
  },
);

const unvault = define({ secret: TEXT, vault_id: 'filter_default' }, (input, { secret, vault_id }, context) => {
  const data = asText(input);
  if (!isVault(data)) return data;
  const plain = textOf(decrypt(data, [{ label: vault_id, password: secret }]));
  context.secret(secret);
  context.secret(plain);
  return plain;
});

export const secretFilters: Record<string, Filter> = { password_hash: passwordHash, unvault, vault };
