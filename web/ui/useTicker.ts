import { useEffect, useState } from 'react';
import { serverNow } from '../api/request.ts';

/** The time, renewed at this interval for as long as `running` holds. */
export function useTicker(intervalMs: number, running = true): number {
  const [now, setNow] = useState(serverNow);
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => setNow(serverNow()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs, running]);
  return now;
}
