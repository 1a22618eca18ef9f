import './run.css';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo, useSyncExternalStore } from 'react';
import { useParams } from 'react-router';
import { CrashBoundary } from '../app/CrashBoundary.tsx';
import { useTitle } from '../app/title.ts';
import { Failures } from '../failures/Failures.tsx';
import { Endings } from '../endings/Endings.tsx';
import { endingsByHost } from '../endings/groups.ts';
import { Progress } from '../endings/Progress.tsx';
import { Gates } from '../gates/Gates.tsx';
import { ReplayBar } from '../replay/ReplayBar.tsx';
import { useProjectOf } from '../session/session.ts';
import { WhenLoaded } from '../ui/States.tsx';
import { STATUSES } from '../ui/Status.tsx';
import { RunContext } from './context.ts';
import { RunHeader } from './RunHeader.tsx';
import { RunNotices } from './RunNotices.tsx';
import { RunSession } from './session.ts';
import { heldCells, isActive } from './standing.ts';
import { useFreshDetail } from './useFreshDetail.ts';
import { Views } from './Views.tsx';
import { WrittenFiles } from './WrittenFiles.tsx';

async function openAtAddress(id: string, signal: AbortSignal): Promise<RunSession> {
  const session = await RunSession.open(id, signal);
  const at = Number(new URLSearchParams(location.search).get('at'));
  if (Number.isInteger(at) && at > 0 && session.live.seq > 0) await session.player.seek(at);
  return session;
}

export function RunPage(): ReactNode {
  const { id = '' } = useParams();
  const loaded = useQuery({
    queryKey: ['run', id],
    queryFn: ({ signal }) => openAtAddress(id, signal),
    staleTime: Infinity,
  });
  return <WhenLoaded loaded={loaded}>{(session) => <OpenRun key={id} session={session} />}</WhenLoaded>;
}

function OpenRun({ session }: { session: RunSession }): ReactNode {
  useSyncExternalStore(session.listen, () => session.revision);
  useEffect(() => session.follow(), [session]);
  useFreshDetail(session);
  const { player, live, detail } = session;
  useProjectOf(detail.project);
  useTitle(`${STATUSES[live.status].label}: ${detail.playbook}`);

  const state = player.state ?? live;
  // oxlint-disable-next-line react/exhaustive-deps -- the state changes in place
  const endings = useMemo(() => endingsByHost(state), [state, state.seq]);
  // The answers to an ad hoc task say where each host stands.
  const summarised = endings.size > 0 && !detail.adHoc;
  return (
    <RunContext value={{ session, state, replaying: player.state !== undefined, held: heldCells(state), endings }}>
      <div className="run" data-seq={state.seq}>
        <CrashBoundary of="The run’s heading">
          <RunHeader />
        </CrashBoundary>
        <div className="run-attention">
          {summarised && !isActive(state) && (
            <CrashBoundary of="Where the hosts stand">
              <Endings />
            </CrashBoundary>
          )}
          <CrashBoundary of="The list of gates">
            <Gates />
          </CrashBoundary>
          {summarised && isActive(state) && (
            <CrashBoundary of="The progress">
              <Progress />
            </CrashBoundary>
          )}
          <CrashBoundary of="The list of notices">
            <RunNotices />
          </CrashBoundary>
          {!detail.adHoc && (
            <CrashBoundary of="The list of failures">
              <Failures />
            </CrashBoundary>
          )}
          {detail.commit !== undefined && (
            <CrashBoundary of="The list of written files">
              <WrittenFiles />
            </CrashBoundary>
          )}
        </div>
        <CrashBoundary of="The list of tasks">
          <Views />
        </CrashBoundary>
        <CrashBoundary of="Replay">
          <ReplayBar />
        </CrashBoundary>
      </div>
    </RunContext>
  );
}
