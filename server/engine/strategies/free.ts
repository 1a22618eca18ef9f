import type { Batch } from '../batch.ts';
import { outcomeKey, perform } from '../perform.ts';
import { Slots } from '../slots.ts';
import type { Walker } from '../steps.ts';

/** Releases each host at once. Under `host_pinned`, only `forks` hosts are on their way at a time. */
export async function free(batch: Batch): Promise<void> {
  const { run, plan, play } = batch;
  if (plan.maxFailPercentage !== undefined) {
    run.world.warn(`The ${plan.strategy} strategy does not use max_fail_percentage.`, play.position);
  }
  await replay(batch);
  const pinned = plan.strategy === 'host_pinned' ? new Slots(run.world.options.forks) : undefined;
  await Promise.all(
    batch.walkers.map(async (walker) => {
      await pinned?.take();
      try {
        while (walker.step) await takeStep(batch, walker);
      } catch (error) {
        run.fatal ??= { error };
      } finally {
        pinned?.give();
      }
    }),
  );
  run.checkGoing();
}

async function takeStep(batch: Batch, walker: Walker): Promise<void> {
  const [reply] = await perform(batch, [walker]);
  walker.advance(reply ?? { verdict: 'ok' });
}

/** After a resume, hosts take their recorded steps in the recorded order, since one may change what another sees. */
async function replay(batch: Batch): Promise<void> {
  const waiting = new Map<number, Walker>();
  const enter = (walker: Walker): void => {
    const order = walker.step && batch.run.journal.orderOf(outcomeKey(batch.keyOf(walker.step.frame), walker.name));
    if (order !== undefined) waiting.set(order, walker);
  };
  batch.walkers.forEach(enter);
  for (let order = 0; waiting.size > 0; order++) {
    const walker = waiting.get(order);
    if (!walker) continue;
    waiting.delete(order);
    if (walker.step) await takeStep(batch, walker);
    enter(walker);
  }
}
