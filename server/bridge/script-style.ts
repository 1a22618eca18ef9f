/** How a module that is a plain program takes its arguments. */
export type ScriptStyle = 'binary' | 'json-file' | 'json-inside' | 'assignments';

export const JSON_ARGUMENTS = '<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>';

const USES_ANSIBLE =
  /^\s*(?:from|import) +(?:ansible\.module_utils|ansible_collections\.|\.\.+module_utils)|INCLUDE_ANSIBLE_MODULE_COMMON/m;

/** Undefined for a module that only Ansible can put together. */
export function scriptStyleOf(path: string, content: Buffer): ScriptStyle | undefined {
  if (path.endsWith('.ps1')) return undefined;
  if (content.subarray(0, 1024).includes(0)) return 'binary';
  const text = content.toString();
  if (USES_ANSIBLE.test(text)) return undefined;
  if (text.includes(JSON_ARGUMENTS)) return 'json-inside';
  return text.includes('WANT_JSON') ? 'json-file' : 'assignments';
}
