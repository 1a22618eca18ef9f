import { createHosts } from '../transport/hosts.ts';
import type { Hosts } from '../transport/types.ts';
import type { Warn } from '../values/errors.ts';
import type { Launch, LaunchSecrets } from './launch.ts';
import type { Workspace } from './workspace.ts';

/** The door to a launch's hosts. Nothing connects before a step goes out. */
export function doorTo(
  { settings, inventory }: Workspace,
  launch: Launch,
  secrets: LaunchSecrets,
  { project = launch.directory, ...hooks }: { project?: string; run?: string; warn: Warn; secret(text: string): void },
): Hosts {
  return createHosts({
    ...hooks,
    settings,
    project,
    defaults: { ...launch, ...secrets },
    directory: launch.directory,
    onlyConnection: launch.onlyConnection,
    isImplicit: (name) => inventory.graph.find(name)?.implicit ?? false,
  });
}
