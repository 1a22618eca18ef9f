import type { Diagnostic } from '../../shared/diagnostic.ts';
import { missingAnsible, unusedPlugins } from '../bridge/needs.ts';
import { withSourceLine } from '../diagnostics/from-error.ts';
import type { Play } from '../playbook/types.ts';
import type { Workspace } from './workspace.ts';

/** What these plays want of Ansible and will not get. A fatal one keeps the run from starting. */
export function diagnoseBridge({ bridge, catalogue, options, files }: Workspace, plays: readonly Play[]): Diagnostic[] {
  const found = [...unusedPlugins(bridge), ...missingAnsible(plays, catalogue.lacksAnsible, options)];
  return found.map((diagnostic) => withSourceLine(diagnostic, files));
}
