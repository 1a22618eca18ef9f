import type { Settings } from '../config/settings.ts';
import type { HostLimit, Inventory } from '../inventory/types.ts';
import type { Action } from '../modules/types.ts';
import type { ActionCatalogue, Loader } from '../playbook/types.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { Templar } from '../template/types.ts';
import type { Hosts } from '../transport/types.ts';
import type { Warn } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import type { HostScope } from '../vars/scope.ts';
import type { Variables } from '../vars/variables.ts';
import type { Control, Recording } from './recording.ts';

export interface Actions extends ActionCatalogue {
  /** The module of a canonical name. */
  load(name: string): Promise<Action>;
  isBridged(name: string): boolean;
  /** Whether a module is in an action group, which `module_defaults` may name. */
  inGroup(name: string, group: string): boolean;
}

export interface RunOptions {
  check: boolean;
  diff: boolean;
  verbosity: number;
  forks: number;
  tags: string[];
  skipTags: string[];
  limit: HostLimit | undefined;
  startAtTask: string | undefined;
  step: boolean;
  holdOnFailure: boolean;
  forceHandlers: boolean;
  /** People can be asked about an unknown host key. */
  confirmHostKeys: boolean;
}

/** All that the engine reaches. It opens no file, socket or database of its own. */
export interface World {
  readonly options: RunOptions;
  readonly settings: Settings;
  readonly files: ProjectFiles;
  readonly templar: Templar;
  readonly inventory: Inventory;
  readonly variables: Variables;
  readonly loader: Loader;
  readonly actions: Actions;
  readonly hosts: Hosts;
  readonly recording: Recording;
  readonly control: Control;
  readonly warn: Warn;
  /** The items of a `with_NAME` loop. `terms` are as written. */
  loopLookup(name: string, terms: Value, scope: HostScope): Value[];
}
