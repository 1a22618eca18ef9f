import { InputError } from '../values/errors.ts';
import type { Queries } from './database.ts';
import { createRunTables } from './formats/1-runs.ts';
import { createClusterTables } from './formats/2-cluster.ts';
import { createTeamTables } from './formats/3-team.ts';
import { addAdHoc } from './formats/4/ad-hoc.ts';
import { addApproval } from './formats/4/approval.ts';
import { addChanges } from './formats/4/changes.ts';
import { addCheckpoints } from './formats/4/checkpoints.ts';
import { addComparing } from './formats/4/comparing.ts';
import { addContinuing } from './formats/4/continuing.ts';
import { addCopyMarks } from './formats/4/copies.ts';
import { addFleet } from './formats/4/fleet.ts';
import { addForms } from './formats/4/forms.ts';
import { addIds } from './formats/4/ids.ts';
import { addLocks } from './formats/4/locks.ts';
import { addImports } from './formats/4/imports.ts';
import { addPlans } from './formats/4/plans.ts';
import { addReceiverPauses } from './formats/4/receiver-pauses.ts';
import { addRequestKeys } from './formats/4/request-keys.ts';
import { addSingleSignOn } from './formats/4/single-sign-on.ts';
import { addStarts } from './formats/4/starts.ts';
import { addWorkingCopies } from './formats/4/working-copies.ts';
import { addInFlight } from './formats/5-in-flight.ts';
import type { AnyTables, Binary, Step } from './formats/step.ts';

/**
 * The steps to each format, whose version is its place in this list. A released entry never changes: add one.
 *
 * Runners of the release before may write on through an upgrade. So a step adds tables, and columns that may be null
 * or have a default. It drops and renames nothing, and leaves the log, journal and launch of unfinished runs alone.
 */
const MIGRATIONS: readonly (readonly Step[])[] = [
  [createRunTables],
  [createClusterTables],
  [createTeamTables],
  [
    // One step a line, each in a file of formats/4.
    addIds,
    addWorkingCopies,
    addStarts,
    addSingleSignOn,
    addCopyMarks,
    addForms,
    addImports,
    addReceiverPauses,
    addContinuing,
    addComparing,
    addChanges,
    addApproval,
    addPlans,
    addRequestKeys,
    addAdHoc,
    addLocks,
    addFleet,
    addCheckpoints,
  ],
  [addInFlight],
];

async function formatVersion(db: Queries): Promise<number> {
  const version = (await db.selectFrom('store_format').select('version').executeTakeFirst())?.version ?? 0;
  if (version <= MIGRATIONS.length) return version;
  throw new InputError(
    `The stored data has format ${version}, from a newer Playhead; this one reads up to format ${MIGRATIONS.length}.`,
    { help: 'Upgrade Playhead, or name another data folder in PLAYHEAD_DATA.' },
  );
}

/** The table `store_format` must be there. It takes no lock, so a process that hangs here holds up no other. */
export async function isUpToDate(db: Queries): Promise<boolean> {
  return (await formatVersion(db)) === MIGRATIONS.length;
}

/** Brings the store to the current format, in a transaction that keeps others from doing the same. */
export async function migrate(transaction: Queries, binary: Binary): Promise<void> {
  await transaction.schema.createTable('store_format').ifNotExists().addColumn('version', 'integer').execute();
  const steps = MIGRATIONS.slice(await formatVersion(transaction)).flat();
  for (const step of steps) await step(transaction as unknown as AnyTables, binary);
  await transaction.deleteFrom('store_format').execute();
  await transaction.insertInto('store_format').values({ version: MIGRATIONS.length }).execute();
}
