import { Ban, Hand, Play, RotateCw, StepForward } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { request } from '../api/request.ts';
import { useAction } from '../api/useAction.ts';
import { ContinueDialog } from '../continuing/ContinueDialog.tsx';
import { RunUnfinishedAgain } from '../continuing/RunUnfinishedAgain.tsx';
import { ApplyDialog } from '../plan/ApplyDialog.tsx';
import { PromoteButton } from '../saved/PromoteButton.tsx';
import { Button } from '../ui/Button.tsx';
import { Confirm } from '../ui/Dialog.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { useRun, useRunRole } from './context.ts';
import { RunMenu } from './RunMenu.tsx';
import { isActive } from './standing.ts';
import { useRestart } from './useRestart.tsx';

export function RunActions(): ReactNode {
  const { session, state, replaying } = useRun();
  const acts = useRunRole('operator') && !replaying;
  return (
    <div className="row wraps run-actions">
      {acts && (isActive(state) ? <WhileActive /> : <Afterwards />)}
      {!replaying && <PromoteButton />}
      <RunMenu detail={session.detail} ended={!replaying && !isActive(state)} />
    </div>
  );
}

function WhileActive(): ReactNode {
  const { session, state } = useRun();
  const { busy, perform } = useAction();
  const params = { id: session.detail.id };
  const onHold = [...state.openGates].some((id) => state.gates.get(id)!.gate.kind === 'hold');

  async function hold(): Promise<void> {
    await request('POST /runs/:id/hold', { params });
    showToast({ message: 'The run has been asked to hold.' });
  }

  return (
    <>
      {state.status !== 'queued' && !onHold && state.cancelledBy === undefined && (
        <Button Icon={Hand} disabled={busy || state.holdingBy !== undefined} onClick={() => perform(hold)}>
          Hold
        </Button>
      )}
      <Cancel stage={state.cancelledBy === undefined ? 'live' : 'stopping'} />
    </>
  );
}

const CANCELLING = {
  live: 'No further task starts. What has been changed on hosts stays changed.',
  stopping: 'Its runner is ended without waiting. Commands that are out on hosts may go on there.',
  interrupted: 'It ends where it stands, and can no longer be resumed. What has been changed on hosts stays changed.',
};

function Cancel({ stage }: { stage: keyof typeof CANCELLING }): ReactNode {
  const force = stage === 'stopping';
  const params = { id: useRun().session.detail.id };
  const { busy, perform } = useAction();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button kind="danger" Icon={Ban} disabled={busy} onClick={() => setAsking(true)}>
        {force ? 'Force stop' : 'Cancel'}
      </Button>
      {asking && (
        <Confirm
          title={force ? 'Stop this run at once?' : 'Cancel this run?'}
          action={force ? 'Stop it now' : 'Cancel the run'}
          danger
          close={() => setAsking(false)}
          confirm={() => perform(() => request('POST /runs/:id/cancel', { params, body: { force } }))}
        >
          <p>{CANCELLING[stage]}</p>
        </Confirm>
      )}
    </>
  );
}

function Afterwards(): ReactNode {
  const { session, state } = useRun();
  const { playbook, relaunchable, notRelaunchable, check, origin, notContinuable, continuedBy } = session.detail;
  const { relaunch, resume, dialog } = useRestart();
  const [continuing, setContinuing] = useState(false);
  const [applying, setApplying] = useState(false);
  const continuable = state.status !== 'succeeded' && !isActive(session.detail) && notContinuable === undefined;
  const explanation = `${playbook} runs from its start, with the same settings.`;

  return (
    <>
      {continuable && (
        <Button kind="primary" Icon={StepForward} onClick={() => setContinuing(true)}>
          Continue
        </Button>
      )}
      {continuing && <ContinueDialog close={() => setContinuing(false)} />}
      {state.status === 'interrupted' && origin !== 'import' && (
        <Button kind={continuable ? 'plain' : 'primary'} Icon={Play} onClick={resume}>
          Resume
        </Button>
      )}
      {relaunchable && check && state.status === 'succeeded' && (
        <Button kind={session.detail.appliedBy ? 'plain' : 'primary'} Icon={Play} onClick={() => setApplying(true)}>
          Apply for real
        </Button>
      )}
      {applying && <ApplyDialog close={() => setApplying(false)} />}
      {relaunchable && continuedBy === undefined && state.status !== 'interrupted' && <RunUnfinishedAgain />}
      {relaunchable && (
        <Button
          Icon={RotateCw}
          onClick={() => relaunch({ title: 'Run this again?', action: 'Start the run', explanation }, {})}
        >
          Run again
        </Button>
      )}
      {notRelaunchable !== undefined && origin !== 'import' && (
        <Button
          Icon={RotateCw}
          onClick={() => showToast({ message: `This run cannot be launched again from here: ${notRelaunchable}.` })}
          aria-disabled
        >
          Run again
        </Button>
      )}
      {state.status === 'interrupted' && origin !== 'import' && <Cancel stage="interrupted" />}
      {dialog}
    </>
  );
}
