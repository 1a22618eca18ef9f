import type { Args } from '../types.ts';

export const USER_OPTIONS = {
  name: { type: 'str', required: true, aliases: ['user'] },
  state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
  uid: { type: 'int' },
  uid_min: { type: 'int' },
  uid_max: { type: 'int' },
  non_unique: { type: 'bool', default: false },
  group: { type: 'str' },
  groups: { type: 'strings' },
  append: { type: 'bool', default: false },
  comment: { type: 'str' },
  home: { type: 'path' },
  shell: { type: 'path' },
  create_home: { type: 'bool', default: true, aliases: ['createhome'] },
  move_home: { type: 'bool', default: false },
  skeleton: { type: 'str' },
  umask: { type: 'str' },
  system: { type: 'bool', default: false },
  seuser: { type: 'str' },
  local: { type: 'bool', default: false },
  force: { type: 'bool', default: false },
  remove: { type: 'bool', default: false },
  // The module reports it as a secret itself, unless it is a mark such as `*`.
  password: { type: 'str' },
  update_password: { type: 'str', choices: ['always', 'on_create'], default: 'always' },
  password_lock: { type: 'bool' },
  expires: { type: 'float' },
  password_expire_min: { type: 'int' },
  password_expire_max: { type: 'int' },
  password_expire_warn: { type: 'int' },
  password_expire_account_disable: { type: 'int' },
  generate_ssh_key: { type: 'bool', default: false },
  ssh_key_type: { type: 'str', default: 'rsa' },
  ssh_key_bits: { type: 'int' },
  ssh_key_file: { type: 'path' },
  ssh_key_comment: { type: 'str' },
  ssh_key_passphrase: { type: 'str', secret: true },
  // These mean something only on other systems than Linux, where the task is bridged.
  authorization: { type: 'str' },
  hidden: { type: 'bool' },
  login_class: { type: 'str' },
  profile: { type: 'str' },
  role: { type: 'str' },
} as const;

/** Those that are compared with `/etc/shadow`. */
export const SHADOW_OPTIONS = [
  'password',
  'password_lock',
  'expires',
  'password_expire_min',
  'password_expire_max',
  'password_expire_warn',
  'password_expire_account_disable',
] as const;

export type UserArgs = Args<typeof USER_OPTIONS>;
