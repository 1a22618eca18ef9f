// A Vault value is decrypted only when a task reads it, which may be after others have changed the host.
import type { Diagnostic } from '../../shared/diagnostic.ts';
import type { Task } from '../playbook/types.ts';
import { startOf } from '../project/reader.ts';
import { findInSearchPath } from '../project/search.ts';
import { isVault, VaultLocked } from '../project/vault.ts';
import { ifItLoads, InputError } from '../values/errors.ts';
import { Dict, TemplateText, type Value, VaultText } from '../values/model.ts';
import { str } from '../values/repr.ts';
import type { Workspace } from './workspace.ts';

/** The options by which a task names a file that it decrypts, and the folder in which that is looked for. */
const READS: Readonly<Record<string, { folder: string; options: string[] }>> = {
  include_vars: { folder: 'vars', options: ['file', '_raw_params'] },
  copy: { folder: 'files', options: ['src'] },
  template: { folder: 'templates', options: ['src'] },
};

function* leavesOf(value: Value | undefined, seen = new Set<Value>()): Iterable<Value> {
  if (value === undefined || seen.has(value)) return;
  if (!Array.isArray(value) && !(value instanceof Dict)) return yield value;
  seen.add(value);
  for (const item of value.values()) yield* leavesOf(item, seen);
}

export function fileOf({ action = '', args, context }: Task): string | undefined {
  const reads = Object.hasOwn(READS, action) ? READS[action] : undefined;
  const name = reads?.options.map((option) => args.get(option)).find((value) => typeof value === 'string');
  return reads && name !== undefined ? findInSearchPath(context.searchPath, reads.folder, name) : undefined;
}

function evaluatedBy({ args, argTemplates, context, changedWhen, failedWhen, loop, retry }: Task): Value[] {
  const conditions = [...context.when, ...changedWhen, ...failedWhen, ...(retry?.until ?? [])];
  const source = loop?.source;
  const items = source?.kind === 'list' ? source.value : source?.kind === 'lookup' ? source.terms : null;
  const expression = source?.kind === 'expression' ? source.expression : null;
  const keywords = Object.values(context.keywords).flatMap((value) => (value instanceof TemplateText ? [value] : []));
  const { environment } = context;
  return [
    args,
    ...argTemplates,
    ...conditions.map(({ value }) => value),
    items,
    expression,
    ...keywords,
    ...environment,
  ];
}

/** The words of all that the tasks evaluate, and of the variables that those words name. */
function wordsRead({ files }: Workspace, tasks: Task[], variables: Dict[]): Set<string> {
  const words = new Set<string>();
  const read = (value: Value | undefined, bare: boolean): void => {
    for (const leaf of leavesOf(value)) {
      const text = leaf instanceof TemplateText ? leaf.source : bare && typeof leaf === 'string' ? leaf : '';
      for (const [word] of text.matchAll(/\w+/g)) words.add(word);
    }
  };
  for (const task of tasks) {
    const template = task.action === 'template' ? fileOf(task) : undefined;
    read([...evaluatedBy(task), (template && ifItLoads(() => files.readText(template))) ?? null], true);
  }
  const byName = new Map<string, Value[]>();
  for (const [key, value] of variables.flatMap((vars) => vars.entries())) {
    const name = str(key);
    if (name.startsWith('ansible_')) words.add(name);
    if (byName.has(name)) byName.get(name)?.push(value);
    else byName.set(name, [value]);
  }
  // A set's iterator also visits what is added meanwhile.
  for (const word of words) read(byName.get(word), false);
  return words;
}

function lockOf(open: () => unknown): VaultLocked | undefined {
  try {
    open();
    return undefined;
  } catch (error) {
    if (error instanceof VaultLocked) return error;
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * The Vault values and files that tasks name, and that no password at hand opens. Whether a run gets to them is not
 * known. So it is refused only where its passwords are `unproved` and open none of these either.
 */
export function vaultNeeds(
  workspace: Workspace,
  { tasks, variables }: { tasks: Task[]; variables: Dict[] },
  unproved: boolean,
): Diagnostic[] {
  const { files } = workspace;
  const inline = (value: Value, name?: string) =>
    [...leavesOf(value)].flatMap((leaf) => (leaf instanceof VaultText ? [{ name, lock: lockOf(leaf.decrypt) }] : []));
  const paths = new Set(tasks.flatMap((task) => fileOf(task) ?? []));
  const vaults = [...paths].filter((path) => files.stat(path)?.kind === 'file' && isVault(startOf(path, 32)));
  const all = [
    ...variables.flatMap((vars) => vars.entries().flatMap(([name, value]) => inline(value, str(name)))),
    ...tasks.flatMap(({ args }) => inline(args)),
    ...vaults.map((path) => ({ name: undefined, lock: lockOf(() => files.readBytes(path)) })),
  ];
  if (!all.some(({ lock }) => lock)) return [];
  const words = wordsRead(workspace, tasks, variables);
  // A template whose name is worked out in the run may read any variable.
  const unseen = tasks.some(({ action, args }) => action === 'template' && args.get('src') instanceof TemplateText);
  const fatal = unproved && all.every(({ lock }) => lock);
  return all.flatMap(({ name, lock }): Diagnostic[] => {
    if (!lock || (name !== undefined && !unseen && !words.has(name))) return [];
    const { message, help, position, tried } = lock;
    const outcome = `A task that reads ${name ?? 'it'} will fail.`;
    const severity = tried ? 'error' : 'warning';
    return [{ rule: 'vault', severity, message: `${message} ${outcome}`, help, position, fatal: fatal || undefined }];
  });
}
