/** Spacing within a value means nothing: the kernel answers with tabs. */
export function sameValue(left: string, right: string): boolean {
  const words = (value: string): string => value.trim().split(/\s+/).join(' ');
  return words(left) === words(right);
}

/**
 * Sets a key in the text of a `sysctl.conf`, or removes it where there is no value. As in Ansible, a file that is
 * rewritten has every setting as `key=value`, and once. The last of a key's values is the one in force.
 */
export function withSetting(text: string, name: string, value: string | undefined): string {
  const lines = (text === '' ? [] : text.replace(/\n$/, '').split('\n')).map((line) => line.trim());
  const settings = lines.map((line) => /^([^#;=][^=]*?)\s*=\s*(.*)$/.exec(line));
  const values = new Map(settings.flatMap((found) => (found ? [[found[1] ?? '', found[2] ?? ''] as const] : [])));
  const current = values.get(name);
  if (value === undefined ? current === undefined : current !== undefined && sameValue(current, value)) return text;
  if (value === undefined) values.delete(name);
  else values.set(name, value);
  const take = (key: string): string[] => {
    const kept = values.get(key);
    values.delete(key);
    return kept === undefined ? [] : [`${key}=${kept}`];
  };
  const edited = [...lines.flatMap((line, at) => (settings[at] ? take(settings[at][1] ?? '') : line)), ...take(name)];
  return edited.map((line) => `${line}\n`).join('');
}
