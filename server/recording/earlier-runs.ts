import type { Continuing } from '../engine/continuing/earlier.ts';
import type { Lineage } from '../launching/new-run.ts';
import type { Guard } from '../masking/guard.ts';
import { machinesChangedSince, readAllDebts } from '../store/debts.ts';
import { readJournal } from '../store/journals.ts';
import { findRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { entriesOf, type JournalPart } from './journal-parts.ts';

/** What is carried over holds the secrets of the runs that it comes from. */
export interface EarlierRuns extends Continuing {
  secrets: Pick<JournalPart, 'secrets' | 'stepSecrets'>[];
}

/** `holder` is the run that has their journals: the last of them, or the one that continues it. */
export async function readEarlierRuns(
  store: Store,
  holder: string,
  { earlier, since, wishes }: Lineage,
): Promise<EarlierRuns> {
  const ids = earlier.map(({ run }) => run);
  const journals = await Promise.all(ids.map((id) => readJournal<JournalPart>(store, id)));
  const entries = await Promise.all(journals.map(entriesOf));
  return {
    ...wishes,
    earlier: earlier.map(({ directory }, index) => ({ directory, entries: entries[index] ?? [] })),
    meanwhile: async () => ({
      // A check run keeps its notifications to itself.
      stillOwed: (await findRun(store.db, holder)).check_mode ? undefined : await readAllDebts(store.db),
      changedSince: await machinesChangedSince(store.db, since, [...ids, holder]),
    }),
    secrets: journals.flat().map(({ secrets, stepSecrets }) => ({ secrets, stepSecrets })),
  };
}

export function recallSecrets(guard: Guard, parts: EarlierRuns['secrets']): void {
  for (const { secrets, stepSecrets = [] } of parts) {
    for (const secret of secrets) guard.recall(secret, 'run');
    for (const secret of stepSecrets) guard.recall(secret, 'step');
  }
}
