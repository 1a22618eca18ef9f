/** The source of a pattern for names that say their value is a secret. `update_password` only chooses a behaviour. */
export const PASSWORD_NAMES = String.raw`(?!update_password\b)(?:(?:\w{0,60}_)?(?:pass|passwd|password|passphrase|pw|secret|(?:api|secret|private)_key)|\w{1,60}_token)`;

const PASSWORD_NAME = new RegExp(`^${PASSWORD_NAMES}$`, 'i');

export function isPasswordName(name: unknown): boolean {
  return typeof name === 'string' && PASSWORD_NAME.test(name);
}
