import { asBoolean } from '../../values/compare.ts';
import { TemplateText } from '../../values/model.ts';
import type { Batch } from '../batch.ts';
import { Keywords } from '../keywords.ts';
import { isForWholePlay } from '../meta.ts';
import { perform } from '../perform.ts';
import type { Reply, Step, Walker } from '../steps.ts';

/** Releases all hosts at the lowest position together. It owns `run_once` and the failure thresholds. */
export async function linear(batch: Batch): Promise<void> {
  for (;;) {
    const walkers = batch.walkers.filter((walker) => walker.step);
    const cohort = atLowestPosition(walkers.filter((walker) => !walker.rejoined)) ?? atLowestPosition(walkers);
    if (!cohort) return;
    const [first] = cohort as [Walker];
    const step = first.step as Step;
    const once = runsOnce(batch, first, step);
    const alone = once || (step.kind === 'task' && (step.node.action === 'add_host' || isForWholePlay(step.node)));
    const replies = await perform(batch, alone ? [first] : cohort, once ? batch.walkers : undefined);

    const fatal = replies.some((reply) => isFailure(reply) && (alone || reply.outcome?.fatal));
    if (fatal) failTogether(batch, walkers, cohort, replies);
    else cohort.forEach((walker, index) => walker.advance(replies[index] ?? { verdict: 'ok' }));
    // As in Ansible, only the host that ran a failed `run_once` task is rescued: the others fail in the `rescue` too.
    const others = cohort.slice(1).filter((walker) => walker.step?.frame.section === 'rescue');
    if (fatal && once && step.frame.rescuable) failTogether(batch, others, others, []);
    if (fatal && !step.frame.rescuable) batch.ends = 'run';
    checkThreshold(batch);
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

function runsOnce(batch: Batch, first: Walker, step: Step): boolean {
  const written = step.kind === 'task' && step.node.action !== 'meta' ? step.node.context.keywords.run_once : undefined;
  if (!(written instanceof TemplateText)) return written !== undefined && asBoolean(written) === true;
  return batch.run.journal.decide(`${batch.keyOf(step.frame)}:once`, () => {
    const keywords = new Keywords(batch.run.world.templar, batch.scope(first.name, step), step.node.position);
    return keywords.flag('run_once', written) ?? false;
  });
}

function isFailure({ verdict, outcome }: Reply): boolean {
  return verdict === 'failed' || (outcome?.status === 'unreachable' && !outcome.ignored);
}

/** `any_errors_fatal`: every host takes the failure as its own, and goes to `rescue` or `always` with it. */
function failTogether(batch: Batch, walkers: readonly Walker[], cohort: readonly Walker[], replies: Reply[]): void {
  const replyOf = new Map(cohort.map((walker, index) => [walker, replies[index]]));
  for (const walker of walkers) {
    if (!walker.step) continue;
    const { rescuable, section } = walker.step.frame;
    if (!rescuable) batch.lose(walker.name, 'failed');
    // A host that waits at the start of an `always` still runs it; it is failed at the next step outside.
    if (section === 'always' && !replyOf.has(walker)) walker.doomed = true;
    else walker.advance({ ...replyOf.get(walker), verdict: 'failed' });
  }
}

function checkThreshold(batch: Batch): void {
  const { maxFailPercentage, number } = batch.plan;
  if (maxFailPercentage === undefined || batch.lost.size === 0) return;
  const { run } = batch;
  const failed = batch.walkers.filter(({ name, step }) => !step && run.failed.has(name)).length;
  if ((failed / batch.hosts.length) * 100 <= maxFailPercentage) return;
  run.journal.once(`${batch.key}:stopped`, () => run.world.recording.emit({ type: 'play.stopped', play: number }));
  batch.stopAll();
  batch.ends = 'run';
}
