import { create } from 'zustand';
import type { Role, Session } from '../../shared/api.ts';
import { reaches } from '../../shared/team-api.ts';
import { request, requestEvents } from '../api/request.ts';
import { socket } from '../api/socket.ts';

export const useSession = create<{ session?: Session; signedOut: boolean }>(() => ({ signedOut: false }));

export function enter(session: Session): void {
  useSession.setState({ session, signedOut: false });
  socket.connect();
}

function leave(): void {
  useSession.setState({ session: undefined, signedOut: true });
  socket.disconnect();
}

export async function signOut(): Promise<void> {
  await request('DELETE /session');
  leave();
}

export function allows(session: Session | undefined, role: Role): boolean {
  return reaches(session?.role, role);
}

/** Whether to offer what needs this role. The server decides for itself. */
export function useRole(role: Role): boolean {
  return useSession(({ session }) => allows(session, role));
}

requestEvents.addEventListener('unauthorized', leave);
