import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { GateAction, LockHolder } from '../../shared/events.ts';
import { describeLock, overrider } from '../../shared/locks.ts';
import type { GateState } from '../../shared/run-state/index.ts';
import { reaches } from '../../shared/team.ts';
import { useAction } from '../api/useAction.ts';
import { useRun, useRunClock } from '../run/context.ts';
import { useSession } from '../session/session.ts';
import { ViewerLink } from '../session/ViewerLink.tsx';
import { Button } from '../ui/Button.tsx';
import { Confirm } from '../ui/Dialog.tsx';
import { formatClock } from '../ui/format.ts';
import { answerGate } from './answer.ts';
import { buttonLabel, GATE_KINDS } from './wording.ts';

interface LockGateProps {
  open: GateState;
  holder: LockHolder;
  answerable: boolean;
}

/** It needs no answer, so neither button is the usual one, and both ask first. */
export function LockGate({ open: { gate, at }, holder, answerable }: LockGateProps): ReactNode {
  const {
    session: { detail },
    state,
  } = useRun();
  const now = useRunClock();
  const { busy, perform } = useAction();
  const [confirming, setConfirming] = useState<GateAction>();
  const { role, project } = overrider(holder, detail.project);
  const mayOverride = useSession(({ session }) => reaches(session?.roles[project], role));
  const answer = (action: GateAction): void => perform(() => answerGate(detail.id, gate.id, { action }));
  const close = (): void => setConfirming(undefined);
  const other = `${holder.by}’s run of ${holder.playbook}`;
  return (
    <section className="gate" data-tone="accent" aria-label={`Gate: ${gate.title}`}>
      <form>
        <span className="gate-icon">
          <Lock />
        </span>
        <div className="gate-question">
          <h2>
            Waits for {holder.interrupted && 'the last commands of '}
            <ViewerLink to={`/runs/${holder.run}`}>{other}</ViewerLink>
          </h2>
          <p className="gate-facts">
            {GATE_KINDS.lock} · <span className="figure">waiting {formatClock(now - at)}</span>
          </p>
          <p className="gate-prompt">{gate.prompt}</p>
          {answerable && !mayOverride && <p className="gate-facts">Only an admin of {project} can let it run now.</p>}
        </div>
        {answerable && (
          <div className="gate-buttons">
            {mayOverride && (
              <Button large type="button" disabled={busy} onClick={() => setConfirming('continue')}>
                {buttonLabel(gate, 'continue', false)}
              </Button>
            )}
            <Button large type="button" kind="danger" disabled={busy} onClick={() => setConfirming('abort')}>
              {buttonLabel(gate, 'abort', false)}
            </Button>
          </div>
        )}
      </form>
      {confirming === 'continue' && (
        <Confirm
          title={holder.interrupted ? 'Stop waiting?' : 'Run both at once?'}
          action="Override the lock"
          danger
          close={close}
          confirm={() => answer('continue')}
        >
          {holder.interrupted ? (
            <p>
              This run goes on now, although commands of {other} may still be running. Later runs will not wait for them
              either. The audit log records it.
            </p>
          ) : (
            <p>
              This run goes on now, beside {other} and ahead of all others that wait for {describeLock(holder)}. Two
              rolling deploys at once can take every host out of service. The audit log records it.
            </p>
          )}
        </Confirm>
      )}
      {confirming === 'abort' && (
        <Confirm title="Abort this run?" action="Abort the run" danger close={close} confirm={() => answer('abort')}>
          <p>
            This run is cancelled. {state.rows.length > 0 && 'What has been changed stays changed. '}
            {holder.interrupted
              ? 'The commands that it waits for are not stopped.'
              : 'The one that it waits for goes on.'}
          </p>
        </Confirm>
      )}
    </section>
  );
}
