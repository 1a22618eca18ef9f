import type { Lease } from '../store/leases.ts';
import { interruptRun, requestCancel } from '../store/lifecycle.ts';
import { readSealedLaunch } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { messageOf } from '../values/errors.ts';
import { startCallbacks } from './callbacks.ts';
import { executeRun } from './execute.ts';
import { keepLogFile } from './log-file.ts';
import { readEarlierRuns, recallSecrets } from '../recording/earlier-runs.ts';
import type { NamedEnding } from '../report/endings.ts';
import { readDebts } from '../store/debts.ts';
import { type LaunchSecrets, projectOfHosts } from '../workspace/launch.ts';
import { guarded, type Listeners } from './guarded.ts';
import { storedLocks } from './lock-keeper.ts';
import { playbookLock } from '../launching/playbook-lock.ts';
import { outlastOutage } from '../store/outage.ts';
import { RunMemory } from './memory.ts';
import { storedProtection } from './protection/stored.ts';
import { passwordsIn, type SealedLaunch } from '../launching/new-run.ts';
import { type OfferedAnswer, StoredControl } from '../recording/control.ts';
import { Recorder } from '../recording/recorder.ts';
import { credentialsLink, isCredentialFile } from '../launching/credential-files.ts';
import { provideCredentials } from '../launching/provide-credentials.ts';
import { withCredentials } from '../launching/stored-secrets.ts';

/** A run that this process carries out. */
export interface ActiveRun {
  /** The exit code. It rejects where the run could not be recorded, or Playhead itself failed. */
  done: Promise<number>;
  endings(): NamedEnding[];
  leftOut(): readonly string[];
  offer(answer: OfferedAnswer): Promise<void>;
  cancel(by: string): void;
  /** Marks the run as interrupted, for a process that is about to die. */
  abandon(error: unknown): Promise<void>;
}

/** Runs, or goes on with, a run whose lease this process holds. */
export async function startLeasedRun(
  store: Store,
  lease: Lease,
  typed: LaunchSecrets,
  { attended, interactive, ...listeners }: Listeners & { attended: boolean; interactive?: boolean },
): Promise<ActiveRun> {
  const { id } = lease.run;
  const sealed = await readSealedLaunch<SealedLaunch>(store, id);
  const { launch, lineage } = sealed;
  const secrets = await withCredentials(store, lease.run.project, launch.credentials, typed);
  const memory = await RunMemory.open(store, lease, launch);
  const link = credentialsLink(store, lineage?.earlier[0]?.run ?? id);
  const removeCredentialFiles = await provideCredentials(secrets, link);
  const planned = lease.run.applies !== null || (launch.check && !lineage && !launch.adHoc);
  const plan = planned ? await (await import('./plans.ts')).openPlan(store, lease, launch) : undefined;
  const recorder = await Recorder.open(store, lease, launch, passwordsIn(secrets));
  const protection = storedProtection(store, lease, sealed, recorder.guard);
  recorder.beforeCommit = (changes) => memory.beforeCommit(changes);
  const continuing = lineage && (await readEarlierRuns(store, id, lineage));
  recallSecrets(recorder.guard, continuing?.secrets ?? []);
  const leftOut: string[] = JSON.parse(lease.run.left_out ?? '[]');
  const control = new StoredControl(store, lease.run, recorder, attended, protection.look);
  await control.open();

  const abandon = async (error: unknown): Promise<void> => {
    const reason = recorder.guard.masker.mask(messageOf(error));
    // Where even this cannot be written, the lease runs out instead.
    await interruptRun(store, id, reason, (run) => run.lease_holder === lease.token).catch(() => {});
  };
  let finished = false;
  // A run that waits at a gate would otherwise never learn that it cannot go on.
  recorder.onStranded = () => finished || control.deliver({ type: 'cancel', by: 'Playhead' });

  const execute = async (): Promise<number> => {
    try {
      const recording = guarded(recorder, listeners);
      const versions = { ansibleVersion: recorder.tally.ansibleVersion, inheritedVersion: lineage?.ansibleVersion };
      const code = await executeRun({ ...launch, ...versions }, secrets, {
        id,
        recording,
        control,
        watch: recorder.guard,
        onSettings: (settings, warn) => keepLogFile(launch, settings, recording, warn),
        follow: (workspace) => startCallbacks(workspace, launch.playbooks, recording),
        fingerprint: (text) => store.fingerprint(text),
        memory,
        plan,
        continuing: continuing && {
          ...continuing,
          tellHosts({ gone, addressed }) {
            recorder.tally.leaveOut([...new Set([...leftOut.filter((host) => !addressed.has(host)), ...gone])]);
          },
        },
        workingCopy: memory.written,
        protection,
        debts: () => outlastOutage(() => readDebts(store.db)),
        locks: ({ settings }) =>
          storedLocks(
            store,
            lease,
            playbookLock(launch, lease.run, () => settings.inventory),
            lineage?.earlier.map(({ run }) => run),
          ),
        interactive,
        ofServer: lease.run.origin === 'server',
        project: projectOfHosts(launch, lease.run.project),
        onSource(source) {
          if (isCredentialFile(source.path)) return;
          memory.noteSource(source);
          recorder.sources.add(source);
          protection.files.note(source);
        },
      });
      await recorder.flush();
      return code;
    } catch (error) {
      await recorder.flush().catch(() => {});
      await abandon(recorder.failure ?? error);
      throw recorder.failure ?? error;
    } finally {
      finished = true;
      removeCredentialFiles();
      recorder.close();
      await control.close();
    }
  };
  return {
    done: execute(),
    endings: () => recorder.tally.endings(),
    leftOut: () => recorder.tally.leftOut,
    offer: (answer) => control.offer(answer),
    cancel(by: string): void {
      const directly = (): void => control.deliver({ type: 'cancel', by });
      // Through the store where it can be, so that a runner that dies while it stops leaves a cancelled run.
      if (recorder.failure) directly();
      else requestCancel(store, id, by).catch(directly);
    },
    abandon,
  };
}
