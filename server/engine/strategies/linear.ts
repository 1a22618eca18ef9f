import { truthy } from '../../values/compare.ts';
import { TemplateText, type Value } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import type { Batch } from '../batch.ts';
import { tellDepartures } from '../departures.ts';
import type { Party } from '../host-step.ts';
import { Keywords } from '../keywords.ts';
import { isForWholePlay } from '../meta.ts';
import { isFailure } from '../outcome.ts';
import { perform } from '../perform.ts';
import { GO_ON, outcomeIn, type Reply, type Step } from '../steps.ts';
import type { Walker } from '../walker.ts';

/** Releases all hosts at the lowest position together. It owns `run_once` and the failure thresholds. */
export async function linear(batch: Batch): Promise<void> {
  for (;;) {
    const walkers = batch.walkers.filter((walker) => walker.step);
    const cohort = atLowestPosition(walkers.filter((walker) => !walker.rejoined)) ?? atLowestPosition(walkers);
    if (!cohort) return;
    const first = cohort.find((walker) => !walker.spectator) ?? (cohort[0] as Walker);
    const step = first.step as Step;
    const party = partyOf(batch, first, step);
    const taking = party === 'each' ? cohort : [first];
    const replies = await perform(batch, taking, party);
    const replyOf = new Map(taking.map((walker, index) => [walker, replies[index] as Reply]));

    const rescuable = step.frame.rescuer !== undefined;
    const shared = !rescuable || party !== 'each' || batch.run.world.settings.ansible.rules.rescuesTogether;
    const fatal = shared ? replies.filter((reply) => isFatal(reply, party)) : [];
    const carried = fatal.every((reply) => reply.carried);
    if (fatal.length > 0) failTogether(batch, walkers, cohort, { replyOf, carried });
    else for (const walker of cohort) walker.advance(replyOf.get(walker) ?? GO_ON);
    if (fatal.length > 0 && party === 'run-once' && rescuable && fatal.some(({ verdict }) => verdict === 'failed')) {
      // As in Ansible, only the host that ran a failed `run_once` task is rescued: the others fail in the `rescue` too.
      const others = cohort.filter((walker) => walker !== first && walker.step?.frame.section === 'rescue');
      failTogether(batch, others, others, { replyOf, carried: false });
    }
    if (fatal.length > 0 && !rescuable) {
      batch.ends = 'run';
      batch.run.brokenOff ||= !batch.run.world.settings.ansible.rules.fatalKeepsExitCode;
    }
    checkThreshold(batch);
    tellDepartures(batch);
  }
}

function atLowestPosition(walkers: readonly Walker[]): Walker[] | undefined {
  let cohort: Walker[] = [];
  let lowest: readonly number[] | undefined;
  for (const walker of walkers) {
    const { path } = (walker.step as Step).frame;
    const order = lowest ? comparePaths(path, lowest) : -1;
    if (order < 0) [cohort, lowest] = [[walker], path];
    else if (order === 0) cohort.push(walker);
  }
  return lowest && cohort;
}

function comparePaths(a: readonly number[], b: readonly number[]): number {
  for (let index = 0; index < a.length; index++) {
    const difference = (a[index] as number) - (b[index] ?? -1);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

function partyOf(batch: Batch, first: Walker, step: Step): Party {
  if (step.kind !== 'task') return 'each';
  const { action, context } = step.node;
  if (action === 'meta') return isForWholePlay(step.node) ? 'one' : 'each';
  const { world, journal } = batch.run;
  const written = context.keywords.run_once;
  const decide = (): boolean | 'unshared' => runsOnce(batch, first, step, written);
  const once =
    written instanceof TemplateText ? journal.decide('run-once', batch.placeOf(step.frame), decide) : decide();
  if (once === true || (action !== undefined && world.actions.runsOnce(action))) return 'run-once';
  return once || action === 'add_host' ? 'one' : 'each';
}

/** Ansible takes even the text "false" for true when it picks the hosts, but for false when it hands out the variables. */
function runsOnce(batch: Batch, first: Walker, step: Step, written: Value | undefined): boolean | 'unshared' {
  if (written === undefined || typeof written === 'boolean') return written ?? false;
  const { world } = batch.run;
  const { position } = step.node;
  const keywords = new Keywords(world.templar, batch.scope(first.name, step), position);
  const value = keywords.value(written);
  if (value === undefined || !truthy(value)) return false;
  if (keywords.flag('run_once', value)) return true;
  world.warn(
    `As in Ansible, run_once holds for any text, even "${str(value)}". Write a boolean, or add "| bool".`,
    position,
  );
  return 'unshared';
}

function isFatal(reply: Reply, party: Party): boolean {
  const outcome = outcomeIn(reply);
  if (!outcome || !isFailure(outcome)) return false;
  if (reply.verdict !== 'failed') return outcome.endsPlay === true;
  return party !== 'each' || outcome.fatal === true;
}

/** `any_errors_fatal`: every host takes the failure as its own, and goes to `rescue` or `always` with it. */
function failTogether(
  batch: Batch,
  walkers: readonly Walker[],
  cohort: readonly Walker[],
  { replyOf, carried }: { replyOf: ReadonlyMap<Walker, Reply>; carried: boolean },
): void {
  const atStep = new Set(cohort);
  for (const walker of walkers) {
    if (!walker.step) continue;
    const { rescuer, section } = walker.step.frame;
    // A host that got through in an earlier run shares only the failures of that run.
    if (walker.spectator && !(carried && rescuer !== undefined)) {
      if (atStep.has(walker)) walker.advance(replyOf.get(walker) ?? GO_ON);
      continue;
    }
    if (rescuer === undefined) batch.lose(walker.name, 'failed');
    // A host that waits at the start of an `always` still runs it; it is failed at the next step outside.
    if (section === 'always' && !atStep.has(walker)) walker.doomed = true;
    else walker.advance({ verdict: 'failed', answer: replyOf.get(walker)?.answer, carried });
  }
}

function checkThreshold(batch: Batch): void {
  const { maxFailPercentage } = batch.plan;
  if (maxFailPercentage === undefined || batch.lost.size === 0) return;
  const { run } = batch;
  const failed = batch.walkers.filter(({ name, step }) => !step && run.failed.has(name)).length;
  if (failed / batch.hosts.length <= maxFailPercentage / 100) return;
  run.journal.once('threshold', batch.place, () =>
    run.world.recording.emit({ type: 'play.stopped', play: batch.place[0] }),
  );
  batch.stopAll('threshold');
  run.brokenOff = true;
  batch.ends = 'run';
}
