/** Whether `--tags` and `--skip-tags` let a task with these rendered tags run. An empty `only` means `all`. */
export function selectedByTags(tags: readonly string[], only: readonly string[], skip: readonly string[]): boolean {
  if (only.length === 0 && skip.length === 0) return !tags.includes('never');
  const own = tags.length > 0 ? tags : ['untagged'];
  const tagged = own.some((tag) => tag !== 'untagged');
  const always = own.includes('always');
  const byDefault = only.length === 0 || only.includes('all') || (tagged && only.includes('tagged'));
  const wanted = always || own.some((tag) => only.includes(tag)) || (byDefault && !own.includes('never'));
  if (!wanted) return false;
  if (skip.includes('all')) return always && !skip.includes('always');
  return !own.some((tag) => skip.includes(tag)) && !(tagged && skip.includes('tagged'));
}
