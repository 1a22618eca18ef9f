import type { InFlight } from '../engine/admission/leftovers.ts';
import { type Kind, kindOf, parseKey, type Trace } from '../engine/journal/entries.ts';
import { readJournal } from '../store/journals.ts';
import type { Store } from '../store/store.ts';
import { entriesOf, type JournalPart } from './journal-parts.ts';

const ANSWERS: readonly Kind[] = ['attempt', 'item', 'held', 'objection', 'outcome'];

/** The hosts and delegates to which a run had sent a step that has no outcome. */
export async function readInFlight(store: Store, run: string): Promise<InFlight[]> {
  const parts = await readJournal<JournalPart>(store, run);
  const machines = new Map<string, string>();
  const sent = new Map<string, string>();
  for (const [text, data] of await entriesOf(parts)) {
    const kind = kindOf(text);
    if (kind !== 'machine' && kind !== 'intent' && !ANSWERS.includes(kind)) continue;
    const key = parseKey(text);
    const step = JSON.stringify(key.slice(1, 5));
    if (key[0] === 'machine') machines.set(key[1], JSON.parse(data));
    else if (key[0] !== 'intent') sent.delete(step);
    else sent.set(step, (JSON.parse(data) as { trace?: Trace }).trace?.delegate ?? key[4]);
  }
  return [...new Set(sent.values())].map((host) => ({ host, machine: machines.get(host) ?? '' }));
}
