import { configuredSalt, decrypt, encrypt, isVault } from '../../project/vault.ts';
import { InputError } from '../../values/errors.ts';
import { VaultText } from '../../values/model.ts';
import { hashPassword } from '../../values/password-hash.ts';
import { str, typeName } from '../../values/repr.ts';
import { beginExcursion } from '../budget.ts';
import type { Filter } from '../types.ts';
import { asIntegerOrDigits } from './conversions.ts';
import { bytesOf, textOf } from './encoding.ts';
import { isText } from './markup.ts';
import { asText, define, oneOf, optional, TEXT } from './signature.ts';
import { varying } from '../../values/variation.ts';
import { decrypted } from '../vault-trail.ts';

/** From 2.19, only the `password` lookup makes these. */
export const LOOKUP_ONLY_HASH = /^(?:apr|ldap|pbkdf2)_/;

const passwordHash = define(
  {
    hashtype: 'sha512',
    salt: optional(str),
    salt_size: optional(asIntegerOrDigits),
    rounds: optional(asIntegerOrDigits),
    ident: optional(str),
  },
  (input, { hashtype, salt, salt_size, rounds, ident }, context) => {
    beginExcursion();
    if (context.settings.ansible.rules.limitsPasswordHashes && LOOKUP_ONLY_HASH.test(hashtype)) {
      throw new InputError(`from Ansible 2.19 it does not make "${hashtype}"`, { help: 'Use the password lookup.' });
    }
    const hash = hashPassword(asText(input), {
      scheme: hashtype,
      salt: salt ?? undefined,
      saltSize: salt_size ?? undefined,
      rounds: rounds ?? undefined,
      ident: ident ?? undefined,
    });
    // A hash lets its password be guessed at leisure.
    context.secret(hash);
    return hash;
  },
);

/** Made by the `vault` filter. */
export class WrappedVault extends VaultText {}

const vault = define(
  { secret: TEXT, salt: optional((salt) => bytesOf(salt)), vault_id: 'filter_default', wrap_object: false },
  (input, { secret, salt, vault_id, wrap_object }, context) => {
    const plain = asText(input);
    context.secret(secret);
    const chosen = salt ?? configuredSalt(context.settings) ?? varying(undefined);
    const ciphertext = encrypt(bytesOf(plain), { label: vault_id, password: secret }, chosen);
    if (!wrap_object) return ciphertext;
    // Either way, `to_yaml` writes it as an inline Vault value.
    const text = context.settings.ansible.rules.vaultValuesStayMarked ? plain : ciphertext;
    return decrypted(new WrappedVault(ciphertext, () => text), text);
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

const registerSecret = define(
  { validation_action: oneOf('error', 'warn', 'ignore') },
  (input, { validation_action: action }, context) => {
    const text = isText(input) ? asText(input) : undefined;
    if (text?.trim()) context.secret(text);
    else if (action !== 'ignore') {
      const problem = `A secret must be text that is not blank, and this is ${text === undefined ? `of the type ${typeName(input)}` : 'blank'}.`;
      if (action === 'error') throw new InputError(problem);
      context.warn(problem);
    }
    return input;
  },
);

const maskSecrets = define({ mask_placeholder: '$REDACTED$' }, (input, { mask_placeholder }, context) => {
  const text = asText(input);
  return context.redact?.(text, mask_placeholder) ?? text;
});

export const secretFilters: Record<string, Filter> = {
  mask_secrets: maskSecrets,
  password_hash: passwordHash,
  register_secret: registerSecret,
  unvault,
  vault,
};
