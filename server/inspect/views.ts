import { isDeepStrictEqual } from 'node:util';
import type { HostView, InventoryView, LaunchPreview, OwedHandler } from '../../shared/api.ts';
import type { Diagnostic } from '../../shared/diagnostic.ts';
import type { VariableReading } from '../../shared/events.ts';
import { payable } from '../engine/handlers/offers.ts';
import { showDebt } from '../store/debts.ts';
import { doorTo } from '../workspace/hosts.ts';
import { describeHost, describeVariable } from '../inventory/describe.ts';
import type { Play } from '../playbook/types.ts';
import { InputError, ifItLoads } from '../values/errors.ts';
import { str } from '../values/repr.ts';
import { checkLaunch } from '../workspace/check.ts';
import { hostsOf } from '../workspace/play-hosts.ts';
import { maskReadings } from '../masking/fields.ts';
import type { Guard } from '../masking/guard.ts';
import { GIVE_THE_PASSWORD, lockedOnTheWay, missingInventory } from '../workspace/sure-failures.ts';
import { wholeProject } from '../workspace/whole-project.ts';
import { openWorkspace, type Workspace } from '../workspace/workspace.ts';
import type { Subject } from './questions.ts';

/** Its warnings are left to the check, which tells them all. */
function open({ launch, secrets }: Subject, guard: Guard): Workspace {
  return openWorkspace(launch, secrets, { warn: () => {}, ...guard.hooks });
}

async function diagnostics({ launch, secrets }: Subject, guard: Guard): Promise<Diagnostic[]> {
  const found = await checkLaunch(launch, secrets, { hooks: guard.hooks });
  return guard.maskDiagnostics(
    found.map((each) => (each.rule === 'vault' ? { ...each, help: GIVE_THE_PASSWORD } : each)),
  );
}

/** With those inside the files and roles that are included. */
function tagsOf(workspace: Workspace, plays: Play[]): string[] {
  const holders = [...plays, ...wholeProject(workspace, plays, []).tasks];
  return [...new Set(holders.flatMap(({ context }) => context.tags.filter((tag) => typeof tag === 'string')))].sort();
}

function owedOn(workspace: Workspace, plays: Play[], { launch, secrets, project, debts = [] }: Subject): OwedHandler[] {
  if (debts.length === 0) return [];
  const hosts = doorTo(workspace, launch, secrets, { project, warn: () => {}, secret: () => {} });
  const offered = payable({ ...workspace, directory: launch.directory, hosts }, plays, debts);
  return offered.map(({ host, debt }) => showDebt({ ...debt, host }));
}

/** Puts first what the runner would refuse to begin for, in place of the milder word of it. */
function withRefusal(found: Diagnostic[], workspace: Workspace, plays: Play[], guard: Guard): Diagnostic[] {
  if (found.some(({ fatal }) => fatal)) return found;
  const missing = missingInventory(workspace, plays);
  const refusal =
    missing ?? (found.some(({ rule }) => rule === 'vault') ? lockedOnTheWay(workspace, plays) : undefined);
  if (!refusal) return found;
  const others = found.filter(
    ({ rule, position }) =>
      rule !== (missing ? 'unparsed-inventory' : 'vault') || !isDeepStrictEqual(position, refusal.position),
  );
  return [...guard.maskDiagnostics([refusal]), ...others];
}

export async function previewLaunch(subject: Subject, guard: Guard): Promise<LaunchPreview> {
  const found = await diagnostics(subject, guard);
  const workspace = ifItLoads(() => open(subject, guard));
  const plays = ifItLoads(() => workspace?.plays()) ?? [];
  const hosts = plays.map((play) => ifItLoads(() => workspace && hostsOf(workspace, play)) ?? []);
  return {
    hosts: [...new Set(hosts.flat())],
    plays: plays.map((play, index) => ({
      name: guard.masker.mask(str(play.name ?? play.hosts)),
      hosts: hosts[index]?.length ?? 0,
    })),
    tags: workspace ? tagsOf(workspace, plays) : [],
    owedHandlers: workspace ? owedOn(workspace, plays, subject) : [],
    diagnostics: workspace ? withRefusal(found, workspace, plays, guard) : found,
  };
}

export function hostsWithinLimit(subject: Subject, guard: Guard): string[] {
  const { inventory, limit } = open(subject, guard);
  return inventory.hosts().filter((host) => limit?.has(host) ?? true);
}

export async function viewInventory(subject: Subject, guard: Guard): Promise<InventoryView> {
  const found = await diagnostics(subject, guard);
  const inventory = ifItLoads(() => open(subject, guard).inventory);
  return {
    hosts: [...(inventory?.hosts() ?? [])],
    groups: [...(inventory?.groups() ?? [])].map(([name, hosts]) => ({ name, hosts: [...hosts] })),
    diagnostics: found,
  };
}

/** As `playhead explain --playbook` has them. */
function variablesInPlay(workspace: Workspace, play: Play, host: string): VariableReading[] {
  workspace.variables.enter(play);
  const scope = workspace.variables.scope({ host, play });
  return [...scope.names()].sort().flatMap((name) => describeVariable(workspace, name, scope.origins(name)) ?? []);
}

export function viewHost(subject: Subject, guard: Guard): HostView {
  const { host = '', launch } = subject;
  const workspace = open(subject, guard);
  const view = describeHost(workspace, host, [workspace.variables.playbookDir]);
  if (launch.playbooks.length === 0) return { ...view, variables: maskReadings(guard.masker, view.variables) };
  const read = workspace.plays().flatMap((play, index): NonNullable<HostView['plays']> => {
    if (!ifItLoads(() => hostsOf(workspace, play))?.includes(host)) return [];
    const about = { number: index + 1, name: str(play.name ?? play.hosts) };
    try {
      return [{ ...about, variables: variablesInPlay(workspace, play, host) }];
    } catch (error) {
      if (error instanceof InputError) return [{ ...about, variables: view.variables, problem: error.message }];
      throw error;
    }
  });
  // Only now: a later play's files may tell that a value of an earlier one is secret.
  const { masker } = guard;
  const plays = read.map(({ number, name, variables, problem }) => ({
    number,
    name: masker.mask(name),
    variables: maskReadings(masker, variables),
    problem: problem && masker.mask(problem),
  }));
  return { ...view, variables: plays[0]?.variables ?? maskReadings(masker, view.variables), plays };
}
