import type { Diagnostic } from '../../shared/diagnostic.ts';
import type { Body } from '../../shared/events.ts';
import { GATE_RULES } from '../../shared/gates.ts';
import { UNRESOLVED_MODULE } from '../bridge/needs.ts';
import type { Settings } from '../config/settings.ts';
import { diagnosticOf } from '../diagnostics/from-error.ts';
import { diagnose } from '../diagnostics/index.ts';
import type { Continuing } from '../engine/continuing/earlier.ts';
import type { Preview } from '../engine/continuing/preview-notes.ts';
import { RunEnding } from '../engine/failures.ts';
import { shortDigest } from '../engine/journal/codec.ts';
import { Journal } from '../engine/journal/journal.ts';
import { runPlays } from '../engine/plays.ts';
import type { Control, Recording } from '../engine/recording.ts';
import { Cancelled, Run } from '../engine/run.ts';
import type { World } from '../engine/world.ts';
import type { SourceFile } from '../project/files.ts';
import { InputError, type Warn } from '../values/errors.ts';
import type { Value } from '../values/model.ts';
import type { HostScope } from '../vars/scope.ts';
import type { SecretWatch } from '../vars/secret-watch.ts';
import { diagnoseBridge } from '../workspace/bridge-needs.ts';
import { doorTo } from '../workspace/hosts.ts';
import type { Launch, LaunchSecrets } from '../workspace/launch.ts';
import { createLoopLookup } from '../workspace/loop-lookup.ts';
import type { WorkspaceMemory } from '../workspace/memory.ts';
import { lockedOnTheWay, missingInventory } from '../workspace/sure-failures.ts';
import { Notices } from './notices.ts';
import type { PlanKeeping } from './plans.ts';
import { openWorkspace, readableSettings, type Workspace } from '../workspace/workspace.ts';

/** Ansible's exit code for a run that a person stopped. */
const CANCELLED = 99;
const REFUSED = 1;

export interface Surroundings {
  /** Where the run is stored. */
  id?: string;
  recording: Recording;
  control: Control;
  onSource?(source: SourceFile): void;
  watch?: SecretWatch<HostScope>;
  /** Before the first event, unless the settings cannot be read. */
  onSettings?(settings: Settings, warn: Warn): void;
  /** Starts the project's callback plugins. */
  follow?(workspace: Workspace): Promise<World['beforePlay']>;
  /** Keyed, where the run is stored. */
  fingerprint?: World['fingerprint'];
  /** The handlers that other runs left owing, and whether someone at a terminal can be asked about them. */
  debts?: World['debts'];
  interactive?: boolean;
  /** It was launched through a server, so it does not begin where it is sure to miss its hosts or a Vault password. */
  ofServer?: boolean;
  locks?(workspace: Workspace): World['locks'];
  /** What hosts with a local connection belong to. */
  project?: string;
  workingCopy?: World['workingCopy'];
  /** Set where the run continues another. With `preview` it is only walked. */
  continuing?: Continuing;
  preview?: Preview;
  protection?: World['protection'];
  memory?: WorkspaceMemory;
  /** Set where the run makes a plan, or applies one. */
  plan?(journal: Journal): PlanKeeping;
}

/** Carries a run from `run.started` to `run.finished`, or on from where its journal ends. Gives the exit code. */
export async function executeRun(launch: Launch, secrets: LaunchSecrets, surroundings: Surroundings): Promise<number> {
  const { recording, control, watch, memory } = surroundings;
  let workspace: Workspace | undefined;
  // Only what steps left holds YAML, and steps come after the project is loaded.
  const parseYaml = (text: string): Value => (workspace as Workspace).files.parseYaml(text, '<journal>');
  const journal = new Journal(recording, parseYaml);
  const plan = surroundings.plan?.(journal);
  const onSource = (source: SourceFile): void => {
    surroundings.onSource?.(source);
    plan?.planning.noteRead(source);
  };
  const notices = new Notices(journal, recording);
  const { warn } = notices;
  const secret = (text: string): void => recording.secret(text);
  const settings = readableSettings(launch);
  if (settings) surroundings.onSettings?.(settings, warn);
  if (notices.first('started')) {
    const { playbooks, adHoc, inventory, check = false, diff = false } = launch;
    recording.emit({
      type: 'run.started',
      playbooks,
      adHoc: adHoc && { pattern: adHoc.pattern, module: adHoc.module },
      inventory,
      check,
      diff,
      ansibleVersion: settings?.ansible.full,
    });
  }
  const finish = async (exitCode: number, body?: Body<Value>): Promise<number> => {
    const status = exitCode === 0 ? 'succeeded' : exitCode === CANCELLED ? 'cancelled' : 'failed';
    recording.emit({ type: 'run.finished', status, exitCode }, body);
    await recording.flush();
    return exitCode;
  };

  let run: Run | undefined;
  try {
    const looksAhead = surroundings.ofServer && !journal.resumed;
    let locked = false;
    const onLocked = looksAhead ? (): void => void (locked = true) : undefined;
    workspace = openWorkspace(launch, secrets, { warn, onSource, onSecret: secret, onLocked, watch, memory });
    const { inventory, variables, catalogue } = workspace;
    if (!control.attended) refuseQuestions(launch);
    const plays = workspace.plays();
    diagnose({ ...workspace, plays }).forEach(notices.diagnostic);
    const needs = diagnoseBridge(workspace, plays, 'run');
    needs.forEach(notices.diagnostic);
    if (needs.some(({ fatal }) => fatal)) return await finish(UNRESOLVED_MODULE);
    const doomed =
      looksAhead && (missingInventory(workspace, plays) ?? (locked && (await findLock(launch, secrets, secret))));
    if (doomed) {
      notices.diagnostic(doomed);
      return await finish(REFUSED);
    }
    if (launch.flushCache && notices.first('flushed')) {
      for (const host of ['localhost', ...inventory.hosts()]) variables.clearFacts(host);
    }
    const { continuing, preview, debts, fingerprint = shortDigest } = surroundings;
    const continuation =
      continuing &&
      new (await import('../engine/continuing/continuation.ts')).Continuation(
        continuing,
        journal,
        launch.directory,
        parseYaml,
        preview,
      );
    const world: World = {
      ...workspace,
      directory: launch.directory,
      debts,
      protection: surroundings.protection,
      locks: surroundings.locks?.(workspace),
      workingCopy: surroundings.workingCopy,
      owedHandlers: launch.runOwedHandlers ? 'run' : surroundings.interactive ? 'ask' : 'leave',
      fingerprint,
      beforePlay: await surroundings.follow?.(workspace),
      actions: catalogue,
      hosts: doorTo(workspace, launch, secrets, { warn, secret, project: surroundings.project, run: surroundings.id }),
      recording,
      control,
      warn,
      loopLookup: createLoopLookup(workspace, { warn, secret }),
    };
    run = new Run(world, plays, journal, continuation, plan?.planning);
    const exitCode = await runPlays(run).finally(() => world.hosts.close());
    if (exitCode === 0) await plan?.keep?.();
    return await finish(exitCode, summaryOf(run));
  } catch (thrown) {
    const error = thrown instanceof RunEnding ? thrown.cause : thrown;
    if (error instanceof Cancelled) return await finish(CANCELLED, run && summaryOf(run));
    if (!(error instanceof InputError)) throw error;
    notices.diagnostic(diagnosticOf(error, workspace?.files));
    return await finish(error.exitCode);
  } finally {
    await workspace?.bridge.close();
  }
}

/** In a workspace of its own, since the run must read each file only when it comes to it. */
async function findLock(
  launch: Launch,
  secrets: LaunchSecrets,
  onSecret: (text: string) => void,
): Promise<Diagnostic | undefined> {
  const workspace = openWorkspace(launch, secrets, { warn: () => {}, onSecret });
  try {
    return lockedOnTheWay(workspace, workspace.plays());
  } finally {
    await workspace.bridge.close();
  }
}

/** Some options exist only to bring questions, which nobody could answer. */
function refuseQuestions({ step, holdOnFailure }: Launch): void {
  const kind = step ? 'step' : holdOnFailure ? 'failure' : undefined;
  const rule = kind && GATE_RULES[kind].unattended;
  if (rule?.does !== 'refuse') return;
  throw new InputError(`${rule.option} needs someone to ask, and there is no terminal.`, {
    help: 'Add --gates=wait to answer in the dashboard.',
  });
}

function summaryOf({ recap, stats }: Run): Body<Value> {
  return { recap: Object.fromEntries(recap), stats: stats.all.size > 0 ? stats.all : undefined };
}
