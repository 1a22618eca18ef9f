import { io, type Socket } from 'socket.io-client';
import { create } from 'zustand';
import type { WaitingGate } from '../../shared/api.ts';
import type { ClientEvents, ServerEvents } from '../../shared/socket.ts';
import { request } from './request.ts';

const RETRY_MS = 2000;

/** The tab's one connection. It is opened once somebody has signed in. */
export const socket: Socket<ServerEvents, ClientEvents> = io({
  transports: ['websocket'],
  autoConnect: false,
  reconnectionDelay: 300,
  reconnectionDelayMax: RETRY_MS,
});

interface Connection {
  /** The socket is down, so what the page shows may be out of date. */
  stale: boolean;
  /** The gates of all runs that wait for a person, which a timed pause, a lock and an interrupted run do not. */
  gates: WaitingGate[];
}

export const useConnection = create<Connection>(() => ({ stale: false, gates: [] }));

socket.on('connect', () => {
  useConnection.setState({ stale: false });
  socket.emit('watch', {});
});
socket.on('gates', (gates) =>
  useConnection.setState({ gates: gates.filter((gate) => !gate.expires?.timed && !gate.lock && !gate.interrupted) }),
);
socket.on('connect_error', lose);
socket.on('disconnect', (reason) => {
  if (reason === 'io client disconnect') useConnection.setState({ stale: false, gates: [] });
  else lose();
});

function lose(): void {
  useConnection.setState({ stale: true });
  // Socket.IO gives up where the server itself closed or refused the connection, as it does when it shuts down.
  if (!socket.active) setTimeout(reconnect, RETRY_MS / 4);
}

function reconnect(): void {
  if (!useConnection.getState().stale) return;
  // Asking for the session leads to the sign-in page if that was the reason.
  request('GET /session').then(
    () => socket.connect(),
    () => setTimeout(reconnect, RETRY_MS),
  );
}
