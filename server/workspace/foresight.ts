// A host may print a secret before the run has read the file that holds it, so such files are read ahead.
import { join } from 'node:path';
import { LIMITS } from '../../shared/limits.ts';
import { nodesOf } from '../diagnostics/rule.ts';
import type { HostLimit, Inventory } from '../inventory/types.ts';
import { nativeName } from '../modules/registry.ts';
import type { Loader, Play, Task } from '../playbook/types.ts';
import { tasksOf } from '../playbook/walk.ts';
import { statOf } from '../project/disk.ts';
import type { ProjectFiles } from '../project/files.ts';
import { startOf } from '../project/reader.ts';
import { findInSearchPath } from '../project/search.ts';
import { isVault } from '../project/vault.ts';
import { isInert } from '../template/lazy.ts';
import { asBoolean } from '../values/compare.ts';
import { InputError } from '../values/errors.ts';
import { Dict, TemplateText, type Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { shortName } from '../values/plugin-names.ts';
import { repr, str } from '../values/repr.ts';
import { mayNamePassword } from '../values/secret-names.ts';
import type { HostScope } from '../vars/scope.ts';
import type { SecretWatch } from '../vars/secret-watch.ts';

export interface Sight {
  watch: SecretWatch<HostScope>;
  /** The project once more. It learns secrets, but gives no warning and notes no read: the run may never get there. */
  files: ProjectFiles;
  inventory: Inventory;
  limit: HostLimit | undefined;
  extraVars: readonly VarLayer[];
  /** Without a Vault password there is nothing to find in most files. */
  vault: boolean;
  /** The first play reads its variables before any task, which is soon enough for masking. */
  fromFirstPlay: boolean;
  /** The `no_log` setting. */
  noLog: boolean;
}

const LOOKUP = /\b(?:lookup|query|q)\(\s*["']([\w.]+)["']\s*,\s*["']([^"']+)["']/g;
const LOOKUP_FOLDERS = new Map(Object.entries({ file: 'files', unvault: 'files', template: 'templates' }));
const SOURCE_FOLDERS: Readonly<Record<string, string>> = { copy: 'files', template: 'templates' };

/** A loader that tells the watch of the secrets and `no_log` tasks in all that it loads, and in what that names. */
export function withForesight(loader: Loader, sight: Sight): Loader {
  const foresight = new Foresight(loader, sight);
  const seen = new WeakSet<object>();
  return {
    ...loader,
    playbook(path) {
      const plays = loader.playbook(path);
      for (const play of plays) foresight.play(play);
      return plays;
    },
    adHoc(...given) {
      const play = loader.adHoc(...given);
      foresight.play(play);
      return play;
    },
    include(play, ...rest) {
      const included = loader.include(play, ...rest);
      if (!seen.has(included)) foresight.tasks(play, tasksOf([...included.nodes, ...included.handlers]));
      seen.add(included);
      return included;
    },
  };
}

class Foresight {
  private readonly seen = new Set<string>();
  private readonly includes = new Map<string, Set<string>>();
  private readonly hosts = new Set<string>();
  private plays = 0;

  constructor(
    private readonly loader: Loader,
    private readonly sight: Sight,
  ) {}

  play(play: Play): void {
    this.tasks(play, tasksOf(nodesOf(play)));
    for (const { vars } of [...play.vars, ...play.roles.flatMap((role) => [...role.defaults, ...role.vars])]) {
      this.lookups(vars, [...play.roles.map(({ path }) => path), play.directory]);
    }
    if (this.plays++ === 0 && !this.sight.fromFirstPlay) return;
    for (const name of play.varsFiles.flatMap(({ value }) => value))
      this.variables(find([play.directory], 'vars', this.plain(name, play)));
    if (typeof play.hosts === 'string' || Array.isArray(play.hosts)) this.varsFolders(play);
  }

  tasks(play: Play, tasks: Iterable<Task>): void {
    for (const task of tasks) {
      const { action = '', args, context } = task;
      const searchPath = [...context.searchPath, play.directory];
      const hidden = this.isHidden(context.keywords.no_log);
      if (hidden) this.sight.watch.hiddenTask(task.position);
      const path = (option: string): Value | undefined => this.plain(args.get(option), play, task);
      if (action === 'include_vars') {
        this.variables(find(searchPath, 'vars', path('file') ?? path('_raw_params')));
        this.variables(find(searchPath, 'vars', path('dir')));
      } else if (action === 'validate_argument_spec') {
        this.argumentSpec(args.get('argument_spec'));
      } else if (action === 'include_tasks' || action === 'include_role') {
        if (this.sight.vault || hidden) this.include(play, task);
      } else if (this.sight.vault && Object.hasOwn(SOURCE_FOLDERS, action)) {
        this.data(find(searchPath, SOURCE_FOLDERS[action] ?? '', path('src')));
      }
      this.lookups(args, searchPath);
    }
  }

  /** A path such as `{{ playbook_dir }}/{{ stage }}.yml` is as good as plain where the launch or the play sets `stage`. */
  private plain(path: Value | undefined, play: Play, task?: Task): Value | undefined {
    if (!(path instanceof TemplateText)) return path;
    const folders = Dict.of({ playbook_dir: play.directory, role_path: task?.context.role?.path });
    const layers = [...play.vars, ...this.sight.extraVars, { vars: folders }];
    const text = path.source.replace(/\{\{\s*(\w+)\s*\}\}/g, (whole, name: string) => {
      const value = layers.findLast(({ vars }) => vars.has(name))?.vars.get(name);
      return typeof value === 'string' ? value : whole;
    });
    return text.includes('{') ? undefined : text;
  }

  private argumentSpec(spec: Value | undefined): void {
    for (const [name, option] of spec instanceof Dict ? spec.entries() : []) {
      if (!(option instanceof Dict)) continue;
      if (asBoolean(option.get('no_log') ?? false)) this.sight.watch.secretName(str(name));
      this.argumentSpec(option.get('options'));
    }
  }

  /** A template counts as true. */
  private isHidden(written: Value | undefined): boolean {
    return written === undefined || written === null ? this.sight.noLog : asBoolean(written) !== false;
  }

  private include(play: Play, task: Task): void {
    const { args, position, context } = task;
    const known = this.includes.get(position.file) ?? new Set<string>();
    const identity = repr([position.line, args, context.keywords.no_log ?? null]);
    if (!isInert(args) || known.has(identity)) return;
    this.includes.set(position.file, known.add(identity));
    const catalogue = { resolve: nativeName, names: () => [] };
    const included = ifItLoads(() => this.loader.peek(task, { files: this.sight.files, warn: () => {}, catalogue }));
    if (included) this.tasks(play, tasksOf([...included.nodes, ...included.handlers]));
  }

  private varsFolders({ hosts: pattern, directory }: Play): void {
    const { inventory, limit } = this.sight;
    const terms = [pattern].flat().flatMap((part) => (typeof part === 'string' ? part.split(/[\s,:&]+/) : []));
    const named = terms.flatMap((term) => inventory.groups().get(term) ?? (inventory.has(term) ? term : []));
    const hosts = named.filter((host) => !this.hosts.has(host) && (limit?.has(host) ?? true));
    for (const host of hosts) this.hosts.add(host);
    const names = {
      host_vars: hosts,
      group_vars: new Set(['all', ...hosts.flatMap((host) => inventory.groupNames(host))]),
    };
    for (const kind of ['group_vars', 'host_vars'] as const) {
      for (const folder of ifItLoads(() => inventory.varsFolders(kind, [directory])) ?? []) {
        if (folder.entries.size === 0) continue;
        for (const name of names[kind]) ifItLoads(() => folder.files(name).forEach((file) => this.variables(file)));
      }
    }
  }

  private lookups(value: Value, searchPath: readonly string[]): void {
    if (!this.sight.vault) return;
    if (Array.isArray(value) || value instanceof Dict)
      for (const each of value.values()) this.lookups(each, searchPath);
    if (!(value instanceof TemplateText)) return;
    for (const [, lookup = '', name] of value.source.matchAll(LOOKUP)) {
      const folder = LOOKUP_FOLDERS.get(shortName(lookup));
      if (folder) this.data(find(searchPath, folder, name));
    }
  }

  private variables(path: string | undefined): void {
    this.eachFile(path, (file) => {
      const text = this.sight.files.readBytes(file, { decrypt: false }).toString();
      if (text.includes('$ANSIBLE_VAULT') ? this.sight.vault : mayNamePassword(text)) this.sight.files.readYaml(file);
    });
  }

  private data(path: string | undefined): void {
    const { files } = this.sight;
    this.eachFile(path, (file) => {
      if (isVault(startOf(file, 32))) files.readBytes(file);
    });
  }

  private eachFile(path: string | undefined, read: (file: string) => void): void {
    if (path === undefined || this.seen.has(path)) return;
    this.seen.add(path);
    const stats = statOf(path);
    if (stats?.isFile() && stats.size <= LIMITS.fileBytes) ifItLoads(() => read(path));
    if (!stats?.isDirectory()) return;
    const entries = ifItLoads(() => this.sight.files.list(path)) ?? [];
    for (const { name, link } of entries) if (link === undefined) this.eachFile(join(path, name), read);
  }
}

function find(searchPath: readonly string[], folder: string, name: Value | undefined): string | undefined {
  return typeof name === 'string' ? findInSearchPath(searchPath, folder, name) : undefined;
}

/** What is wrong with a file is told when the run gets to it. */
function ifItLoads<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError || (error instanceof Error && 'syscall' in error)) return undefined;
    throw error;
  }
}
