import { basename, dirname, extname, join, resolve } from 'node:path';
import { findInProject } from '../project/search.ts';
import { InputError } from '../values/errors.ts';
import { MATCHED } from '../values/matched-words.ts';
import { mergeDicts } from '../values/merge.ts';
import { Dict, type Value } from '../values/model.ts';
import { compileRegex } from '../values/regex.ts';
import { str } from '../values/repr.ts';
import { defineModule, done } from './define.ts';
import { type Args, FinalFailure, ModuleFailure, type TaskContext } from './types.ts';

const options = {
  file: { type: 'path', aliases: ['_raw_params'] },
  dir: { type: 'path' },
  name: { type: 'str' },
  depth: { type: 'int' },
  files_matching: { type: 'str' },
  ignore_files: { type: 'raw' },
  extensions: { type: 'strings' },
  ignore_unknown_extensions: { type: 'bool' },
  hash_behaviour: { type: 'str', choices: ['replace', 'merge'] },
} as const;

type Given = Args<typeof options>;

const FOLDER_OPTIONS = [
  'dir',
  'depth',
  'files_matching',
  'ignore_files',
  'extensions',
  'ignore_unknown_extensions',
] as const;

export default defineModule({
  options,
  repeatable: true,
  touchesWorld: false,
  decide(args, _host, task) {
    try {
      const paths = args.dir === undefined ? [findFile(args, task)] : findFolderFiles(args.dir, args, task);
      const loaded = paths.map((path) => readVars(path, task));
      const [only] = loaded;
      // A single file keeps its identity, and with it the positions of its variables.
      const all = only && loaded.length === 1 ? only : new Dict(loaded.flatMap((vars) => vars.entries()));
      const named = args.name ? new Dict([[args.name, all]]) : all;
      const vars = args.hash_behaviour === 'merge' ? mergeIntoCurrent(named, task) : named;
      return done({ data: { ansible_included_var_files: paths }, effects: [{ type: 'include-vars', vars }] });
    } catch (error) {
      if (!(error instanceof ModuleFailure) || error instanceof FinalFailure) throw error;
      const { message } = error;
      const facts = args.name ? { [args.name]: {} } : {};
      return done({
        failed: true,
        data: { message, ansible_included_var_files: [], ansible_facts: facts, msg: message },
      });
    }
  },
});

function findFile(args: Given, task: TaskContext): string {
  if (args.file === undefined) throw new ModuleFailure('include_vars needs "file" or "dir"');
  const misplaced = FOLDER_OPTIONS.find((name) => args[name] !== undefined);
  if (misplaced) throw new FinalFailure(`"${misplaced}" applies only to "dir", and cannot be used with a file`);
  const name = args.file.replace(/\n+$/, '');
  const path = findInProject(task.files, task.searchPath, 'vars', name);
  if (path !== undefined) return path;
  throw new ModuleFailure(`${MATCHED.fileMissing(name)}. Searched in: ${task.searchPath.join(', ')}`);
}

function findFolderFiles(dir: string, args: Given, task: TaskContext): string[] {
  if (args.file !== undefined) throw new FinalFailure('parameters are mutually exclusive: file|dir');
  const root = rootFolder(dir, task);
  const kind = task.files.stat(root)?.kind;
  if (!kind) throw new ModuleFailure(`${root} directory does not exist`);
  if (kind !== 'directory') throw new ModuleFailure(`${root} is not a directory`);
  const wanted = compileRegex(args.files_matching ?? '', {});
  const ignored = words(args.ignore_files).map((pattern) => compileRegex(`${pattern}$`, {}));
  const extensions = args.extensions ?? ['yaml', 'yml', 'json'];
  return filesBelow(root, args.depth || Number.POSITIVE_INFINITY, task).filter((path) => {
    const name = basename(path);
    if (!wanted.search(name) || ignored.some((pattern) => pattern.search(name))) return false;
    if (extensions.includes(extname(name).slice(1))) return true;
    if (args.ignore_unknown_extensions) return false;
    throw new ModuleFailure(`${path} does not have a valid extension: ${extensions.join(', ')}`);
  });
}

function rootFolder(dir: string, { rolePath, position }: TaskContext): string {
  if (rolePath === undefined) return resolve(dirname(position.file), dir);
  return resolve(rolePath, dir.split('/')[0] === 'vars' ? '' : 'vars', dir);
}

function words(value: Value | undefined): string[] {
  return Array.isArray(value) ? value.map(str) : (str(value ?? '').match(/\S+/g) ?? []);
}

/** Folders in the order of their paths, and in each its files in the order of their names. */
function filesBelow(root: string, depth: number, task: TaskContext): string[] {
  const byFolder = new Map<string, string[]>();
  const visit = (folder: string, ancestors: string[]): void => {
    const real = task.files.realPath(folder);
    if (ancestors.includes(real)) throw new InputError(`${folder} is a link to a folder that holds it`);
    const files: string[] = [];
    byFolder.set(folder, files);
    for (const { name } of task.files.list(folder, { from: task.position })) {
      const path = join(folder, name);
      if (task.files.stat(path)?.kind !== 'directory') files.push(path);
      else if (ancestors.length + 1 < depth) visit(path, [...ancestors, real]);
    }
  };
  visit(root, []);
  return [...byFolder.keys()].sort().flatMap((folder) => byFolder.get(folder) ?? []);
}

function readVars(path: string, task: TaskContext): Dict {
  const vars = task.files.readYaml(path, { from: task.position }) ?? new Dict();
  if (vars instanceof Dict) return vars;
  throw new ModuleFailure(`${path} must hold a mapping of variable names to values`);
}

function mergeIntoCurrent(vars: Dict, task: TaskContext): Dict {
  const current = new Dict(vars.keys().map((name) => [name, task.scope.get(str(name)) ?? null]));
  return mergeDicts(current, vars, { recursive: true, listMerge: 'replace' });
}
