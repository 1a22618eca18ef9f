// Loading from the server, and loading again when the socket brings news.
import { keepPreviousData, type Query, QueryClient, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ResponseOf, Route } from '../../shared/api.ts';
import { type RequestOptions, request, requestEvents } from './request.ts';
import { socket } from './socket.ts';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // A form must not start from what an earlier page saw, and a key may hold a typed password.
      gcTime: 0,
      // A failure is shown at once, and the socket tells when to ask again.
      retry: false,
      refetchOnWindowFocus: false,
      // The server may be on this machine, which a browser without a network reaches all the same.
      networkMode: 'always',
    },
  },
});

/** What changes as runs do. */
const FOLLOW_RUNS: Route[] = [
  'GET /runs',
  'GET /runs/:id',
  'GET /projects/:project/owed-handlers',
  'GET /changes',
  'GET /projects/:project/launches',
  'GET /receivers',
];

/** The same, but a large fleet takes the server a while. */
const FOLLOW_FLEET: Route[] = ['GET /hosts', 'GET /hosts/:host', 'GET /hosts/:host/runs'];

/** What changes when somebody does something. */
const FOLLOW_PEOPLE: Route[] = [
  ...FOLLOW_RUNS,
  ...FOLLOW_FLEET,
  'GET /session',
  'GET /tokens',
  'GET /accounts',
  'GET /audit',
  'GET /projects',
  'GET /projects/:project/members',
  'GET /projects/:project/groups',
  'GET /admin-groups',
  'GET /projects/:project/change-settings',
  'GET /projects/:project/credentials',
  'GET /projects/:project/environments',
  'GET /runs/:id/gates/:gate',
];

const RUNS_REST_MS = 500;
const FLEET_REST_MS = 3000;

interface Reading<R extends Route, Data> extends Pick<RequestOptions<R>, 'params' | 'query' | 'body'> {
  select?(response: ResponseOf<R>): Data;
  enabled?: boolean;
  /** An answer from a moment ago. It is asked for all the same, but an equal one draws nothing anew. */
  known?: ResponseOf<R>;
  /** Keeps showing the answer to the previous request until the new one has come. */
  keep?: boolean;
  /** Waits this long for the request to settle, as while someone types. */
  delayMs?: number;
}

function rest(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** The answer of a route that changes nothing. It stays up to date if the route is in one of the lists above. */
export function useRoute<R extends Route, Data = ResponseOf<R>>(
  route: R,
  { select, enabled, known, keep, delayMs, ...asked }: Reading<R, Data> = {},
): UseQueryResult<Data> {
  return useQuery<ResponseOf<R>, Error, Data>({
    queryKey: [route, asked],
    async queryFn({ signal }) {
      if (delayMs) await rest(delayMs);
      return request(route, { ...asked, signal, reading: true });
    },
    select,
    enabled,
    initialData: known,
    ...(keep && { placeholderData: keepPreviousData }),
  });
}

/** Loads these routes again. No request is cut off for a newer one, or steady news would starve a slow link. */
function refresher(routes: Route[], restMs: number): () => Promise<void> {
  const filters = { predicate: ({ queryKey }: Query) => routes.some((route) => route === queryKey[0]) };
  let working = false;
  let due = false;
  return async () => {
    due = true;
    if (working) return;
    for (working = true; due; await rest(restMs)) {
      // An answer that is already on its way may be older than the news.
      due = queryClient.isFetching(filters) > 0;
      await queryClient.invalidateQueries(filters, { cancelRefetch: false });
    }
    working = false;
  };
}

const somebodyActed = refresher(FOLLOW_PEOPLE, 0);
requestEvents.addEventListener('changed', somebodyActed);
socket.on('changed', somebodyActed);
socket.on('runs', refresher(FOLLOW_RUNS, RUNS_REST_MS));
socket.on('runs', refresher(FOLLOW_FLEET, FLEET_REST_MS));
socket.on('connect', () => {
  void somebodyActed();
  void queryClient.refetchQueries({ type: 'active', predicate: ({ state }) => state.status === 'error' });
});
