import { useEffect } from 'react';
import { useRoute } from '../api/query.ts';
import type { RunSession } from './session.ts';

/**
 * Keeps a run's detail up to date. While it runs, its events tell all that changes. At other times the detail does:
 * its working copy, whether it can be continued, and by which run it was.
 */
export function useFreshDetail(session: RunSession): void {
  const underWay = session.live.status === 'running' || session.live.status === 'waiting';
  const stale = session.detail.status !== 'running' && session.detail.status !== 'waiting';
  const { data } = useRoute('GET /runs/:id', {
    params: { id: session.detail.id },
    enabled: !underWay || stale,
    known: session.detail,
  });
  useEffect(() => {
    if (data && data !== session.detail) session.update(data);
  }, [session, data]);
}
