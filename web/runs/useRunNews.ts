import { useEffect, useEffectEvent } from 'react';
import { socket } from '../api/socket.ts';

const QUIET_MS = 500;

/** Calls `refresh` when any run changes and after a reconnection, at most twice a second. */
export function useRunNews(refresh: () => void): void {
  const call = useEffectEvent(refresh);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const schedule = (): void => {
      timer ??= setTimeout(() => {
        timer = undefined;
        call();
      }, QUIET_MS);
    };
    socket.on('runs', schedule).on('connect', schedule);
    return () => {
      clearTimeout(timer);
      socket.off('runs', schedule).off('connect', schedule);
    };
  }, []);
}
