import type { Play } from '../playbook/types.ts';
import { Batch } from './batch.ts';
import { promptForVariables } from './gates/vars-prompt.ts';
import { planPlay } from './play-plan.ts';
import type { Run } from './run.ts';
import { findStart, Selection, type Start } from './selection.ts';
import { free } from './strategies/free.ts';
import { linear } from './strategies/linear.ts';
import { PlayWalk } from './walk.ts';

/** Runs the plays in order, and gives Ansible's exit code. Throws `Cancelled`, or an error that ends the run. */
export async function runPlays(run: Run, plays: readonly Play[]): Promise<number> {
  const { startAtTask } = run.world.options;
  const start = findStart(run.world, plays);
  try {
    for (const [index, play] of plays.entries()) {
      // As in Ansible, a playbook that lost a host is the last.
      if (play.startsPlaybook && run.failed.size + run.unreachable.size > 0) break;
      if ((await runPlay(run, play, index + 1, start)) === 'run') break;
    }
  } finally {
    await run.jobs.finished();
  }
  run.signal.throwIfAborted();
  if (!start.found) run.world.warn(`No task matches "${startAtTask}". --start-at-task sees no dynamic includes.`);
  return run.unreachable.size > 0 ? 4 : run.failed.size > 0 ? 2 : 0;
}

async function runPlay(run: Run, play: Play, number: number, start: Start): Promise<Batch['ends']> {
  const { world, journal } = run;
  run.checkGoing();
  world.variables.enter(play);
  await promptForVariables(run, play, `prompt${number}`);
  const plan = journal.decide(`play${number}`, () => planPlay(world, play));
  const selection = new Selection(world, play, start);
  const gatherFrom = new Set(selection.includes(play.gatherTask) ? plan.gatherFrom : []);
  const lists = world.variables.ofPlay(play);
  lists.name = plan.name;
  lists.allHosts = plan.unordered ?? plan.hosts;
  for (const host of [...run.failed, ...run.unreachable]) lists.remove(host);

  let offset = 0;
  for (const [index, size] of (plan.hosts.length > 0 ? plan.batchSizes : [0]).entries()) {
    const hosts = plan.hosts.slice(offset, (offset += size));
    const key = `${number}.${index}`;
    journal.once(key, () =>
      announce(run, play, { play: number, name: plan.name, hosts, batch: index, check: plan.check }),
    );
    if (hosts.length === 0) break;
    lists.startBatch(hosts);
    const batch = new Batch(run, play, { ...plan, number, gatherFrom }, selection, key, hosts);
    for (const walker of batch.walkers) walker.start(new PlayWalk(batch, walker).play());
    await (plan.strategy === 'linear' ? linear(batch) : free(batch));
    if (batch.lost.size === hosts.length) return 'run';
    if (batch.ends) return batch.ends;
  }
  return undefined;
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
