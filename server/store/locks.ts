// Who holds which locks, and who is in line for them. A claim counts only while its run is queued or has its lease,
// so nothing has to release it: not an ending, a cancel or a crash.
import { isDeepStrictEqual } from 'node:util';
import { isSameEnvironment } from '../../shared/approval.ts';
import type { LockHolder } from '../../shared/events.ts';
import { isSameHolder } from '../../shared/locks.ts';
import { fromNow, NOW, readClock } from './clock.ts';
import type { Queries } from './database.ts';

export interface PlaybookLock {
  kind: 'playbook';
  /** Set where the paths are relative, as in git, where each run has a folder of its own. */
  project?: string;
  playbooks: string[];
  inventory: string[];
  /** False for a terminal run: it makes others wait, and never waits itself. */
  yields: boolean;
}

export type Lock = PlaybookLock | { kind: 'environment'; project: string; name: string };

export interface LockTables {
  lock_claims: {
    run: string;
    arrived_at: number;
    locks: string;
    /** That of the runner that asked. Null for a launch whose runner has yet to. */
    lease: string | null;
    /** 1 where this runner got them. */
    held: number;
    /** The further locks that a holder is waiting for. */
    awaits: string | null;
    /** When a runner that held them was last heard of. It stays through a resume, until its commands have ended. */
    abandoned_at: number | null;
    /** The steps whose commands those are, once its run has ended. */
    in_flight: string | null;
  };
  /** One row. Writing it makes those who take locks take turns. */
  lock_turns: { id: number };
}

/** What a runner asks for. `arrivedAt` is its run's place in every line. */
export interface Claim {
  run: string;
  arrivedAt: number;
  /** It holds others. Those in line may be waiting for this very run, so it gives way only to other holders. */
  holding?: boolean;
  locks: Lock[];
  /** The runs that people have let it go ahead of. */
  overridden: readonly LockHolder[];
}

export interface Denial {
  holder: LockHolder;
  /** Missing where a run in its way waits for a lock that this one holds, so that both would wait for ever. */
  inLine?: Claim;
}

/** A folder of inventory overlaps the files in it. */
function overlap(one: string, other: string): boolean {
  return one === other || one === '.' || other === '.' || one.startsWith(`${other}/`) || other.startsWith(`${one}/`);
}

function mustYield(own: Lock, other: Lock): boolean {
  if (own.project !== other.project) return false;
  if (own.kind === 'environment') return other.kind === 'environment' && own.name === other.name;
  return (
    other.kind === 'playbook' &&
    own.yields &&
    own.playbooks.some((playbook) => other.playbooks.includes(playbook)) &&
    own.inventory.some((source) => other.inventory.some((each) => overlap(source, each)))
  );
}

/** An override is for one environment, whose admin gave it. Whoever may give any may override a playbook's lock. */
function covers(override: LockHolder, { environment }: LockHolder): boolean {
  return !environment || (override.environment !== undefined && isSameEnvironment(override.environment, environment));
}

/** Gives a new launch its place, so that launches keep their order however long their runners take to start. */
export async function reservePlace(transaction: Queries, run: string, locks: Lock[]): Promise<void> {
  await transaction
    .insertInto('lock_claims')
    .values({ run, arrived_at: NOW, locks: JSON.stringify(locks), held: 0 })
    .execute();
}

/** A claim's run, once for each of these locks that it has too. */
function asHolders(
  row: { run: string; playbook: string; launched_by: string; locks: string },
  locks: readonly Lock[],
): LockHolder[] {
  const theirs: Lock[] = JSON.parse(row.locks);
  return locks
    .filter((own) => theirs.some((other) => mustYield(own, other)))
    .map((own) => ({
      run: row.run,
      playbook: row.playbook,
      by: row.launched_by,
      environment: own.kind === 'environment' ? { project: own.project, name: own.name } : undefined,
    }));
}

/** A holder has lost its runner. Its claim is kept until the next holder has seen its commands end. */
export async function abandonLocks(transaction: Queries, run: string): Promise<void> {
  await transaction
    .updateTable('lock_claims')
    .set({ held: 0, abandoned_at: transaction.selectFrom('runs').select('heard_at').where('id', '=', run) })
    .where('run', '=', run)
    .where('held', '=', 1)
    .execute();
}

/** For a run that has ended. */
export async function dropClaim(transaction: Queries, run: string): Promise<void> {
  await transaction.deleteFrom('lock_claims').where('run', '=', run).where('abandoned_at', 'is', null).execute();
}

/** The runs that were interrupted with one of these locks. */
export async function findAbandoned(db: Queries, locks: readonly Lock[]): Promise<LockHolder[]> {
  const rows = await db
    .selectFrom('lock_claims')
    .innerJoin('runs', 'runs.id', 'lock_claims.run')
    .select(['run', 'locks', 'playbook', 'launched_by'])
    .where('abandoned_at', 'is not', null)
    .execute();
  return rows.flatMap((row) => {
    const holders = asHolders(row, locks);
    return holders.find(({ environment }) => environment) ?? holders[0] ?? [];
  });
}

export async function wasAbandonedWithin(db: Queries, run: string, ms: number): Promise<boolean> {
  const claims = db.selectFrom('lock_claims').select('run').where('run', '=', run);
  return (await claims.where('abandoned_at', '>', fromNow(-ms)).executeTakeFirst()) !== undefined;
}

/** A run that may yet be resumed keeps its place in line. */
export async function settleAbandoned(transaction: Queries, run: string): Promise<void> {
  const unended = transaction.selectFrom('runs').select('id').where('finished_at', 'is', null);
  await transaction.deleteFrom('lock_claims').where('run', '=', run).where('run', 'not in', unended).execute();
  await transaction.updateTable('lock_claims').set({ abandoned_at: null }).where('run', '=', run).execute();
}

/** The holders, and those who are in line, in its order. */
async function otherClaims(db: Queries, run: string) {
  const rows = await db
    .selectFrom('lock_claims')
    .innerJoin('runs', 'runs.id', 'lock_claims.run')
    .select(['run', 'arrived_at', 'locks', 'awaits', 'lease', 'held', 'lease_holder', 'playbook', 'launched_by'])
    .where('run', '!=', run)
    // One whose runner is about to ask keeps its place. One that waits for people before it has asked is in no line.
    .where((is) => is('lease', '=', is.ref('lease_holder')).or('status', 'in', ['queued', 'running']))
    .orderBy('arrived_at')
    .orderBy('run')
    .execute();
  return { rows, holding: rows.filter((row) => row.held === 1 && row.lease === row.lease_holder) };
}

/** Whether a holder of `wanted` waits for one of `had`, itself or through the holders that it waits for. */
async function wouldDeadlock(
  db: Queries,
  run: string,
  had: readonly Lock[],
  wanted: readonly Lock[],
): Promise<boolean> {
  const { holding } = await otherClaims(db, run);
  const inTheWay = new Set(holding.filter((row) => asHolders(row, wanted).length > 0));
  for (const { awaits } of inTheWay) {
    const awaited: Lock[] = JSON.parse(awaits ?? '[]');
    if (awaited.some((lock) => had.some((own) => mustYield(lock, own)))) return true;
    for (const row of holding) if (asHolders(row, awaited).length > 0) inTheWay.add(row);
  }
  return false;
}

/**
 * The run that is in the way: a holder, a holder of other locks that waits for these, or else the first of those who
 * came earlier. One that has an environment goes before all, since it takes more to override that.
 */
export async function findHolder(db: Queries, claim: Claim): Promise<LockHolder | undefined> {
  const { run, arrivedAt, locks, overridden } = claim;
  const { rows, holding } = await otherClaims(db, run);
  const underWay = holding.flatMap((row) => (row.awaits === null ? [] : { ...row, locks: row.awaits }));
  const earlier = rows.filter((row) => row.arrived_at < arrivedAt || (row.arrived_at === arrivedAt && row.run < run));
  const ahead = claim.holding ? holding : [...holding, ...underWay, ...earlier];
  const holders = ahead.flatMap((row) => asHolders(row, locks));
  const standing = overridden.filter((override) => holders.some((holder) => isSameHolder(holder, override)));
  const left = holders.filter((holder) => !standing.some((override) => covers(override, holder)));
  return left.find(({ environment }) => environment) ?? left[0];
}

/**
 * Takes all of these locks for a lease, or none. A resumed run takes again what it had, and keeps its place.
 * It bears being done twice.
 */
export async function takeLocks(
  transaction: Queries,
  { run, lease }: { run: string; lease: string },
  wanted: readonly Lock[],
  overridden: readonly LockHolder[],
): Promise<Denial | undefined> {
  await transaction
    .insertInto('lock_turns')
    .values({ id: 1 })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ id: 1 }))
    .execute();
  const own = await transaction.selectFrom('lock_claims').selectAll().where('run', '=', run).executeTakeFirst();
  const had: Lock[] = own?.lease ? JSON.parse(own.locks) : [];
  const holding = own?.held === 1 && own.lease === lease;
  const further = wanted.filter((lock) => !had.some((each) => isDeepStrictEqual(each, lock)));
  const locks = [...had, ...further];
  if (locks.length === 0) return undefined;
  // A launch that has waited for its approval arrives once it has that.
  const gates = transaction.selectFrom('gates').select('id').where('run', '=', run).limit(1);
  const keepsPlace = own && (own.lease !== null || !(await gates.executeTakeFirst()));
  const claim = { run, locks, overridden, arrivedAt: keepsPlace ? own.arrived_at : await readClock(transaction) };

  const asked = holding ? { ...claim, locks: further, holding } : claim;
  const holder = await findHolder(transaction, asked);
  if (holder && holding) {
    const mayWait = !(await wouldDeadlock(transaction, run, had, further));
    const awaits = mayWait ? JSON.stringify(further) : null;
    await transaction.updateTable('lock_claims').set({ awaits }).where('run', '=', run).execute();
    return { holder, inLine: mayWait ? asked : undefined };
  }
  const row = { arrived_at: claim.arrivedAt, locks: JSON.stringify(locks), lease, held: Number(!holder), awaits: null };
  await transaction
    .insertInto('lock_claims')
    .values({ run, ...row })
    .onConflict((conflict) => conflict.column('run').doUpdateSet(row))
    .execute();
  return holder && { holder, inLine: claim };
}
