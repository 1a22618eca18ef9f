import type { ReactNode } from 'react';
import { ViewerLink } from '../session/ViewerLink.tsx';
import type { RunSummary } from '../../shared/api.ts';

/** For a run that waits at a lock: whom for. */
export function WaitsFor({ run: { waitsFor } }: { run: Pick<RunSummary, 'waitsFor'> }): ReactNode {
  if (!waitsFor) return null;
  const { run, playbook, by, interrupted } = waitsFor;
  return (
    <small className="waits-for">
      Waits for {interrupted && 'the last commands of '}
      <ViewerLink to={`/runs/${run}`}>
        {by}’s run of {playbook}
      </ViewerLink>
    </small>
  );
}
