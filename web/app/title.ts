import { useEffect } from 'react';
import { useConnection } from '../api/socket.ts';

/** Names the tab, after the number of gates that wait anywhere. */
export function useTitle(title: string): void {
  const waiting = useConnection((connection) => connection.gates.length);
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting} waiting) ` : ''}${title} · Playhead`;
  }, [title, waiting]);
}
