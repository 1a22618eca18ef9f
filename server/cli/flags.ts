import type { Command } from 'commander';

/** Further spellings that ansible-playbook takes. */
const ALIASES: Readonly<Record<string, string>> = {
  '--ask-vault-pass': '--ask-vault-password',
  '--become-pass-file': '--become-password-file',
  '--conn-pass-file': '--connection-password-file',
  '--inventory-file': '--inventory',
  '--key-file': '--private-key',
  '--vault-pass-file': '--vault-password-file',
};

/** Spells out what Python's argparse takes and commander does not: aliases, unambiguous prefixes and `-e=value`. */
export function expandFlags(args: readonly string[], command: Command): string[] {
  const byFlag = new Map(
    command.options.flatMap((option) =>
      [option.short, option.long].flatMap((flag) => (flag ? [[flag, option] as const] : [])),
    ),
  );
  for (const [alias, flag] of Object.entries(ALIASES)) {
    const option = byFlag.get(flag);
    if (option) byFlag.set(alias, option);
  }
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  let isValue = false;
  return args.map((arg, index) => {
    const [, flag, value = ''] = (index < end && !isValue && /^(--[^=]+|-\w)(=.*)?$/s.exec(arg)) || [];
    isValue = false;
    if (flag === undefined) return arg;
    const names = byFlag.has(flag) ? [flag] : [...byFlag.keys()].filter((name) => name.startsWith(flag));
    const [option, ...others] = new Set(names.map((name) => byFlag.get(name)));
    if (others.length > 0) command.error(`error: option '${flag}' is ambiguous: it could be ${names.join(', ')}`);
    if (!option?.long) return arg;
    isValue = option.required && value === '';
    return option.long + value;
  });
}
