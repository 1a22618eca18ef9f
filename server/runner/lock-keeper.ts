import { setTimeout as sleep } from 'node:timers/promises';
import type { EnvironmentName } from '../../shared/approval.ts';
import type { LockHolder } from '../../shared/events.ts';
import { isSameHolder } from '../../shared/locks.ts';
import type { LockKeeper } from '../engine/admission/locks.ts';
import { readInFlight } from '../store/in-flight.ts';
import { type Lease, whileLeased } from '../store/leases.ts';
import {
  type Claim,
  findAbandoned,
  findHolder,
  type Lock,
  type PlaybookLock,
  settleAbandoned,
  takeLocks,
  wasAbandonedWithin,
} from '../store/locks.ts';
import { outlastOutage } from '../store/outage.ts';
import type { Store } from '../store/store.ts';
import { superviseOne } from '../supervision/supervise.ts';

const LOOK_MS = 200;
const LOOKS_PER_SUPERVISION = 5;

async function untilOther(store: Store, claim: Claim, holder: LockHolder, signal: AbortSignal): Promise<void> {
  for (let looks = 1; !signal.aborted; looks++) {
    // Where no server runs, nothing else would notice that the holder has died.
    if (looks % LOOKS_PER_SUPERVISION === 0) await outlastOutage(() => superviseOne(store, holder.run));
    if (!isSameHolder(await outlastOutage(() => findHolder(store.db, claim)), holder)) return;
    await sleep(LOOK_MS);
  }
}

/** Keeps a run's locks in the store, where they last as long as its lease. `continued` are the runs that it continues. */
export function storedLocks(
  store: Store,
  lease: Lease,
  playbook: PlaybookLock | undefined,
  continued: readonly string[] = [],
): LockKeeper {
  const asker = { run: lease.run.id, lease: lease.token };
  const locksOf = (environments: readonly EnvironmentName[]): Lock[] => [
    ...environments.map(({ project, name }): Lock => ({ kind: 'environment', project, name })),
    ...(playbook ? [playbook] : []),
  ];
  return {
    async interrupted(environments) {
      const locks = locksOf(environments);
      const all = locks.length > 0 ? await outlastOutage(() => findAbandoned(store.db, locks)) : [];
      // Of its own steps that were in flight, a resumed or continued run asks a person.
      const others = all.filter(({ run }) => run !== asker.run && !continued.includes(run));
      return Promise.all(
        others.map(async (holder) => ({
          holder,
          happenedWithin: (ms: number) => outlastOutage(() => wasAbandonedWithin(store.db, holder.run, ms)),
          inFlight: await outlastOutage(() => readInFlight(store, holder.run)),
          settle: () => whileLeased(store, lease, (transaction) => settleAbandoned(transaction, holder.run)),
        })),
      );
    },
    async take(environments, overridden) {
      const locks = locksOf(environments);
      // A resumed run may have had some that it does not know of yet.
      if (locks.length === 0 && lease.run.last_seq === 0) return undefined;
      const denial = await whileLeased(store, lease, (transaction) => takeLocks(transaction, asker, locks, overridden));
      if (!denial) return undefined;
      const { holder, inLine } = denial;
      return { holder, moved: inLine && ((signal) => untilOther(store, inLine, holder, signal)) };
    },
  };
}
