// Whether a check run's plan can be applied, and what it holds.
import type { LaunchSettings, RunPlan } from '../../shared/api.ts';
import { LIMITS } from '../../shared/limits.ts';
import { changedFiles, nameSome } from '../engine/plan/bound-files.ts';
import { inspect } from '../inspect/inspect.ts';
import type { Subject } from '../inspect/questions.ts';
import { type PlanBasis, variableChecksums } from '../launching/plan-basis.ts';
import { findPlan, usedBy } from '../store/plans.ts';
import { Refusal } from '../store/refusal.ts';
import { readShownLaunch, summarise } from '../store/runs.ts';
import type { RunRow } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { readRepeatable } from './again.ts';
import type { Launcher } from './launching.ts';

type Obstacle = NonNullable<RunPlan['obstacle']>;

/** What the plan was made of, or else what keeps it from being applied. */
export async function examinePlan(
  { store, projects }: Pick<Launcher, 'store' | 'projects'>,
  run: RunRow,
): Promise<{ basis: PlanBasis } | { obstacle: Obstacle }> {
  const no = (reason: string, more?: Omit<Obstacle, 'reason'>): { obstacle: Obstacle } => ({
    obstacle: { reason, ...more },
  });
  if (!run.check_mode) return no('it is not a check run');
  if (run.origin === 'import') return no('it was imported');
  if (run.status !== 'succeeded') return no(run.status === 'failed' ? 'it failed' : `it is ${run.status}`);
  const user = await usedBy(store.db, run);
  if (user) return no(`run ${user} has applied its plan already`, { run: user });
  const shown = await readShownLaunch(store, run.id);
  const repeatable = readRepeatable(summarise(run), shown, await projects.sourceOf(run.project));
  if (typeof repeatable === 'string') return no(repeatable);
  if (run.continues !== null) return no(`it took over steps from run ${run.continues}, and so has no whole plan`);
  const plan = await findPlan(store.db, run.id);
  if (!plan) return no('an earlier release of Playhead ran it, which made no plans');
  if (!plan.sealed_basis || (plan.expires ?? 0) < Date.now())
    return no(`its plan is more than ${LIMITS.planDays} days old`);
  const basis = store.open<PlanBasis>(run.id, plan.sealed_basis);
  // A worker has files of its own outside the project, and checks those itself.
  const files = basis.files.filter(([name]) => !store.location.postgres || !name.startsWith('/'));
  const changed = changedFiles({ files }, { directory: shown.directory, pinned: run.git_commit !== null });
  return changed.length > 0 ? no(`files have changed since: ${nameSome(changed)}`, { files: changed }) : { basis };
}

export function refusalOf(id: string, obstacle: Obstacle): Refusal {
  return new Refusal('conflict', `Run ${id} cannot be applied: ${obstacle.reason}.`, {
    help: 'Run the check again, and apply its plan.',
    run: obstacle.run,
    obstacle,
  });
}

/** An inventory script or plugin gives other hosts without any file having changed. The runner looks once more. */
export async function checkHosts(store: Store, id: string, { hosts }: PlanBasis, subject: Subject): Promise<void> {
  // Such a worker may see an inventory that no server does.
  if (subject.launch.workerLabel) return;
  const asked = { ...subject, planned: hosts, namesOnly: Boolean(store.location.postgres) };
  // A launch that does not load becomes a run that says why.
  const moved = await inspect('moved', asked).catch(() => []);
  if (moved.length > 0) throw refusalOf(id, { reason: `the hosts have changed since: ${nameSome(moved)}` });
}

/** Secrets are typed again, and must be those that the plan was made with. */
export function checkVariables(store: Store, { variables }: PlanBasis, { extraVars }: LaunchSettings): void {
  const given = new Map(variableChecksums(store, extraVars));
  const others = variables.flatMap(([name, checksum]) => (given.get(name) === checksum ? [] : name));
  if (others.length === 0) return;
  throw new Refusal('conflict', `The check run had another value for ${others.join(' and ')}.`, {
    help: 'Give the same value again, or run the check with the new one.',
  });
}
