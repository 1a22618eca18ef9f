// What an interrupted run had sent, and nobody has seen end. Once the run has ended, its claim on the locks lists that,
// since the journal may go first.
import type { InFlight } from '../engine/admission/leftovers.ts';
import { JOURNAL_FORMAT, type Kind, kindOf, parseKey, type Trace } from '../engine/journal/entries.ts';
import type { JournalEntry } from '../engine/recording.ts';
import type { Queries } from './database.ts';
import type { RunRow } from './schema.ts';
import { openIfPossible } from './seal.ts';
import type { Store } from './store.ts';

const ANSWERS: readonly Kind[] = ['attempt', 'item', 'held', 'objection', 'outcome'];

interface SentStep extends InFlight {
  /** What a run that continues this one knows it by. */
  step: [host: string, trail?: string, node?: string];
}

/** The hosts and delegates to which a run had sent a step that has no outcome. */
export async function readInFlight(store: Store, run: string): Promise<InFlight[]> {
  const claim = await store.db.selectFrom('lock_claims').select('in_flight').where('run', '=', run).executeTakeFirst();
  const steps: SentStep[] = claim?.in_flight
    ? JSON.parse(claim.in_flight)
    : unanswered(await readParts(store, store.db, run));
  return [...new Map(steps.map(({ host, machine }) => [host, { host, machine }])).values()];
}

/**
 * For a run that ends: keeps its claim, and those of the runs that it continues, only for steps that are still in doubt.
 * A runner that ends it has stopped its own commands, so then only the `inheritedParts` of the journal count.
 */
export async function keepInFlight(store: Store, db: Queries, run: RunRow, inheritedParts?: number): Promise<void> {
  const continued = db.selectFrom('taken_journals').select('writer').where('run', '=', run.id);
  const claims = await db
    .selectFrom('lock_claims')
    .select(['run', 'in_flight'])
    .where('abandoned_at', 'is not', null)
    .where((is) => is('run', '=', run.id).or('run', 'in', continued))
    .execute();
  if (claims.length === 0) return;
  const succeeded = run.status === 'succeeded';
  const parts = succeeded ? [] : await readParts(store, db, run.id);
  for (const claim of claims) {
    const own = claim.run === run.id;
    const left = own ? unanswered(parts, inheritedParts) : notTakenUp(JSON.parse(claim.in_flight ?? '[]'), parts);
    if (succeeded || left.length === 0) {
      await db.deleteFrom('lock_claims').where('run', '=', claim.run).execute();
    } else {
      const row = { in_flight: JSON.stringify(left) };
      await db.updateTable('lock_claims').set(row).where('run', '=', claim.run).execute();
    }
  }
}

/** The commands of an earlier release cannot be found on a host, so its parts count as empty. */
async function readParts(store: Store, db: Queries, run: string): Promise<JournalEntry[][]> {
  const rows = await db.selectFrom('journal').select('sealed').where('run', '=', run).orderBy('part').execute();
  return rows.map(({ sealed }) => {
    const part = openIfPossible<{ format?: number; entries: JournalEntry[] }>(store, run, sealed);
    return part?.format === JOURNAL_FORMAT ? part.entries : [];
  });
}

function unanswered(parts: readonly JournalEntry[][], counted = parts.length): SentStep[] {
  const machines = new Map<string, string>();
  const sent = new Map<string, { host: string; data: string }>();
  for (const [index, entries] of parts.entries()) {
    for (const [text, data] of entries) {
      const kind = kindOf(text);
      if (kind !== 'machine' && kind !== 'intent' && !ANSWERS.includes(kind)) continue;
      const key = parseKey(text);
      const place = JSON.stringify(key.slice(1, 5));
      if (key[0] === 'machine') machines.set(key[1], JSON.parse(data));
      else if (key[0] !== 'intent') sent.delete(place);
      else if (index < counted) sent.set(place, { host: key[4], data });
    }
  }
  return [...sent.values()].map(({ host, data }) => {
    const { delegate = host, trail, node } = traceIn(data) ?? {};
    return { host: delegate, machine: machines.get(delegate) ?? '', step: [host, trail, node] };
  });
}

/** Those that the run with this journal has neither sent again to their end, nor had a person's word for. */
function notTakenUp(steps: readonly SentStep[], parts: readonly JournalEntry[][]): SentStep[] {
  const open = new Map(steps.map((each) => [JSON.stringify(each.step), each]));
  const hosts = new Set<unknown>(steps.map(({ step: [host] }) => host));
  for (const [text, data] of parts.flat()) {
    const trace = ANSWERS.includes(kindOf(text)) && hosts.has(parseKey(text)[4]) ? traceIn(data) : undefined;
    if (trace?.sent) open.delete(JSON.stringify([trace.host, trace.trail, trace.node]));
  }
  return [...open.values()];
}

function traceIn(data: string): Trace | undefined {
  return (JSON.parse(data) as { trace?: Trace }).trace;
}
