import type { Settings } from '../config/settings.ts';
import type { Inventory } from '../inventory/types.ts';
import type { Play } from '../playbook/types.ts';
import type { ProjectFiles } from '../project/files.ts';
import type { Scope, Templar } from '../template/types.ts';
import type { Dict } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import type { HostVariables } from './host-variables.ts';
import type { Tier } from './tier.ts';

/** The launch, as special variables tell it. */
export interface VisibleOptions {
  check: boolean;
  diff: boolean;
  forks: number;
  verbosity: number;
  tags: string[];
  skipTags: string[];
  limit: string | undefined;
  connection: string;
  user: string | undefined;
  privateKeyFile?: string;
  timeout: number;
  /** That of the installed Ansible. */
  python?(): string | undefined;
}

/** What a scope needs of the run that it belongs to. */
export interface RunVariables {
  readonly inventory: Inventory;
  readonly templar: Templar;
  readonly files: ProjectFiles;
  readonly settings: Settings;
  readonly options: VisibleOptions;
  readonly extraVars: Tier;
  readonly hostvars: Dict;
  readonly playbookDir: string;
  readonly concealed: ReadonlySet<string>;
  groups(): Dict;
  ofHost(host: string): HostVariables;
  inventoryLayers(host: string): readonly VarLayer[];
  /** With `final`, nothing more is going to be known, so a name that is undefined is an error. */
  loadVarsFiles(play: Play, layers: VarLayer[], scope: Scope, final: boolean): void;
}
