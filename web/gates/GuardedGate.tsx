import type { ReactNode } from 'react';
import type { GateState } from '../../shared/run-state/index.ts';
import { useRoute } from '../api/query.ts';
import { PlanView } from '../plan/PlanView.tsx';
import { Source } from '../result/Source.tsx';
import { useRun, useRunRole } from '../run/context.ts';
import { ErrorNotice } from '../ui/Notice.tsx';
import { ApprovalFacts } from './ApprovalFacts.tsx';
import { EditedFiles } from './EditedFiles.tsx';
import { GateBanner } from './GateBanner.tsx';

/** A gate of a run that needs approval. Only the server knows who may answer it, and nobody does before the facts are there. */
export function GuardedGate({ open, answerable }: { open: GateState; answerable: boolean }): ReactNode {
  const { session, state } = useRun();
  const { id } = session.detail;
  const { gate } = open;
  const viewer = useRunRole('viewer');
  const realRow = gate.approval?.occasion === 'real-step' && gate.approval.at && state.rows[gate.approval.at.task - 1];
  const { data, error } = useRoute('GET /runs/:id/gates/:gate', { params: { id, gate: gate.id } });
  const objection = answerable ? data?.objection : undefined;
  return (
    <GateBanner
      open={open}
      answerable={answerable && data !== undefined && (!objection || objection.emergency)}
      emergency={objection?.emergency}
    >
      {error && <ErrorNotice error={error} />}
      {viewer && realRow && (
        <div className="approval-step" role="group" aria-label="The step">
          <Source position={state.sites[realRow.site]!.position} tight />
        </div>
      )}
      {data?.edits && <EditedFiles edits={data.edits} />}
      {data && gate.approval && <ApprovalFacts asked={gate.approval} request={data.request} />}
      {data?.request.plan && gate.approval && (
        <div className="approval-plan">
          {data.request.continues && (
            <p className="faint">
              This is the plan of the check run, made before any edit. Some of it may be done, and a change that differs
              from it waits at a gate.
            </p>
          )}
          <PlanView run={data.request.plan.run} />
        </div>
      )}
      {objection && !gate.expires?.timed && <p className="gate-objection">{objection.message}</p>}
    </GateBanner>
  );
}
