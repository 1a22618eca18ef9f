import type { Approval, Protection } from '../../engine/admission/protection.ts';
import type { SealedLaunch } from '../../launching/new-run.ts';
import {
  isSameSchedule,
  readLaunchApproval,
  readRunApproval,
  saveRunApproval,
  settingsMark,
} from '../../launching/approvals.ts';
import type { Guard } from '../../masking/guard.ts';
import { guardRun } from '../../store/choosers.ts';
import { readEnvironments, stampOfEnvironments } from '../../store/environments.ts';
import { type Lease, whileLeased } from '../../store/leases.ts';
import { outlastOutage } from '../../store/outage.ts';
import type { Store } from '../../store/store.ts';
import { ApprovedTexts } from './approved-texts.ts';
import { ProjectFileWatch } from './file-watch.ts';

/** The rules and approvals of a run that is recorded. */
export function storedProtection(
  store: Store,
  lease: Lease,
  { launch, lineage, pin, schedule }: SealedLaunch,
  guard: Guard,
): Protection & { files: ProjectFileWatch; look(): Promise<void> } {
  const { id, project } = lease.run;
  const texts = new ApprovedTexts(launch.directory);
  const files = new ProjectFileWatch(launch, store.location.folder, texts);
  let stamp: string | undefined;
  let outdated = false;

  async function candidate(): Promise<(Approval & { settings: string; of: string }) | undefined> {
    if (schedule && launch.savedLaunch !== undefined) {
      const ahead = await readLaunchApproval(store, project, launch.savedLaunch);
      if (!ahead || !isSameSchedule(ahead.schedule, schedule)) return undefined;
      return { ...ahead, of: `the schedule of "${launch.savedLaunch}"` };
    }
    const from = lineage?.earlier.at(-1)?.run;
    if (!lineage || from === undefined) return undefined;
    const { restartPlay, repeat, alsoHosts } = lineage.wishes;
    if (restartPlay || repeat?.length || alsoHosts?.length) return undefined;
    const kept = await readRunApproval(store, id);
    return kept && { ...kept, of: `run ${from}` };
  }

  return {
    secondPerson: launch.secondPerson ?? false,
    files,
    get outdated() {
      return outdated;
    },
    async look() {
      const known = stamp;
      if (known === undefined || outdated) return;
      const now = await stampOfEnvironments(store.db);
      outdated ||= stamp === known && now !== known;
    },
    async environments(sources) {
      stamp = await outlastOutage(() => stampOfEnvironments(store.db));
      outdated = false;
      const rows = await outlastOutage(() => readEnvironments(store.db));
      if (rows.length === 0) return [];
      const { environmentsFor } = await import('./environments.ts');
      const fromTerminal = lease.run.origin !== 'server' || (lineage?.fromTerminal ?? false);
      return environmentsFor(store, rows, { run: lease.run, launch, pin, fromTerminal, sources });
    },
    guard: (environments) => whileLeased(store, lease, (transaction) => guardRun(transaction, id, environments)),
    async earlier() {
      const found = await outlastOutage(candidate);
      const holds = found?.settings === settingsMark(store, launch) && files.changedSince(found.files).length === 0;
      return holds ? found : undefined;
    },
    async changedSinceEarlier() {
      const kept = lineage && (await outlastOutage(() => readRunApproval(store, id)));
      return kept ? files.changedSince(kept.files) : [];
    },
    async showEdits(edits) {
      const asked = await Promise.all(edits.map((edit) => texts.describe(edit, files.approvedDigest(edit[0]), guard)));
      await whileLeased(store, lease, async (transaction) => {
        const kept = await readRunApproval(store, id, transaction);
        if (kept) await saveRunApproval(store, transaction, id, { ...kept, asked });
      });
    },
    keep: (approval) =>
      whileLeased(store, lease, async (transaction) => {
        // A resumed run keeps its earlier approvals again, on its way to the gate that is open.
        const asked = (await readRunApproval(store, id, transaction))?.asked;
        await saveRunApproval(store, transaction, id, { ...approval, settings: settingsMark(store, launch), asked });
      }),
  };
}
