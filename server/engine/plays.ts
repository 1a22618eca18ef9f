import type { Play } from '../playbook/types.ts';
import { InputError } from '../values/errors.ts';
import { Batch } from './batch.ts';
import { openContinuation } from './continuing/opening.ts';
import { abandon, tellDepartures } from './departures.ts';
import { Forecast } from './forecast.ts';
import { promptForVariables } from './gates/vars-prompt.ts';
import { offerDebts } from './handlers/offers.ts';
import { type PlayPlan, planPlay } from './play-plan.ts';
import type { Run } from './run.ts';
import { findStart, Selection, type Start } from './selection.ts';
import { free } from './strategies/free.ts';
import { linear } from './strategies/linear.ts';
import { PlayWalk } from './walk.ts';

/** Runs the plays in order, and gives Ansible's exit code. Throws `Cancelled`, or an error that ends the run. */
export async function runPlays(run: Run): Promise<number> {
  const { plays, world } = run;
  const forecast = new Forecast(run);
  forecast.lookAhead(0, 'start');
  run.planning?.open(run);
  await run.admission?.open(plays.map((play) => [play, forecast.hostsOf(play)]));
  if (run.continuation) await openContinuation(run, run.continuation, forecast.hosts());
  await offerDebts(run);
  const start = findStart(world, plays, (play) => forecast.hasHosts(play));
  if (!start.found && run.continuation) {
    throw new InputError(
      `The earlier run started at the task "${world.options.startAtTask}", which is no longer there.`,
      {
        help: 'Give it that name again, and continue this run.',
      },
    );
  }
  run.planning?.start();
  let reached = 0;
  try {
    for (const play of plays) {
      // As in Ansible, a playbook that lost a host is the last.
      if (play.startsPlaybook && run.failed.size + run.unreachable.size > 0) break;
      if ((await runPlay(run, play, ++reached, start, forecast)) === 'run') break;
    }
  } finally {
    // Hosts and groups may have been added since the start.
    forecast.lookAhead(reached, 'end');
    forecast.identifyUnreached();
  }
  run.signal.throwIfAborted();
  run.interventions.close();
  if (!start.found)
    world.warn(`No task matches "${world.options.startAtTask}". --start-at-task sees no dynamic includes.`);
  if (run.brokenOff) return 2;
  return run.unreachable.size > 0 ? 4 : run.failed.size > 0 ? 2 : 0;
}

async function runPlay(run: Run, play: Play, number: number, start: Start, forecast: Forecast): Promise<Batch['ends']> {
  const { world, journal, continuation } = run;
  run.checkGoing();
  world.variables.enter(play);
  await promptForVariables(run, play, number);
  const plan = journal.decide('play', [number], () =>
    planPlay(world, play, continuation?.ledger.standings.play(run.outlines.ofPlay(play).play.id)?.batches),
  );
  forecast.confirm(number, plan);
  const selection = new Selection(world, play, start);
  const gatherFrom = new Set(selection.includes(play.gatherTask) ? plan.gatherFrom : []);
  const lists = world.variables.ofPlay(play);
  lists.name = plan.name;
  lists.allHosts = plan.unordered ?? plan.hosts;

  const facts = { play: number, name: plan.name, check: plan.check };
  if (plan.hosts.length === 0) {
    world.beforePlay?.(play, []);
    journal.decide('batch', [number, 0], () => {
      announce(run, play, { ...facts, hosts: [], batch: 0 });
      return null;
    });
  }
  let offset = 0;
  for (const [index, size] of plan.batchSizes.entries()) {
    const hosts = plan.hosts.slice(offset, (offset += size));
    if (size === 0) continue;
    lists.startBatch(hosts, [...run.failed, ...run.unreachable]);
    world.beforePlay?.(play, hosts);
    const batch = new Batch(run, play, { ...plan, gatherFrom }, selection, [number, index], hosts);
    journal.decide('batch', batch.place, () => {
      const spectators = new Set(batch.walkers.flatMap(({ name, spectator }) => (spectator ? name : [])));
      const acting = hosts.filter((host) => !spectators.has(host));
      if (acting.length > 0) announce(run, play, { ...facts, hosts: acting, batch: index });
      return { play: batch.outline.play.id, number: batch.number, hosts: wholeBatch(plan, batch.number) ?? hosts };
    });
    await runBatch(batch);
    if (batch.lost.size === hosts.length) return 'run';
    if (batch.ends === 'play') {
      const spared = plan.hosts.slice(offset).filter((host) => !run.failed.has(host) && !run.unreachable.has(host));
      run.progress.left([], number, spared, 'ended');
    }
    if (batch.ends) return batch.ends;
  }
  return undefined;
}

function wholeBatch({ hosts, batchSizes, countAs }: PlayPlan, number: number): string[] | undefined {
  if (!countAs) return undefined;
  const before = (index: number): number => batchSizes.slice(0, index).reduce((sum, size) => sum + size, 0);
  return hosts.slice(before(countAs.indexOf(number)), before(countAs.lastIndexOf(number) + 1));
}

async function runBatch(batch: Batch): Promise<void> {
  try {
    batch.handlers.add(batch.play.handlers, batch.outline.handlers);
    for (const walker of batch.walkers) walker.start(new PlayWalk(batch, walker).play());
    await (batch.plan.strategy === 'linear' ? linear(batch) : free(batch));
    tellDepartures(batch);
  } catch (error) {
    abandon(batch);
    throw error;
  }
}

function announce(
  { world, recap }: Run,
  { position, startsPlaybook }: Play,
  facts: { play: number; name: string; hosts: string[]; batch: number; check: boolean },
): void {
  const groups = new Map<string, string[]>();
  for (const host of facts.hosts) {
    for (const group of world.inventory.groupNames(host)) if (!groups.get(group)?.push(host)) groups.set(group, [host]);
  }
  const follows = startsPlaybook && facts.play > 1 && facts.batch === 0;
  const soFar = follows ? structuredClone(Object.fromEntries(recap)) : undefined;
  world.recording.emit(
    { type: 'play.started', ...facts, position },
    { groups: Object.fromEntries(groups), recap: soFar },
  );
}
