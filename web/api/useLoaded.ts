import { useEffect, useEffectEvent, useState } from 'react';

export interface Loaded<Data> {
  data: Data | undefined;
  error: Error | undefined;
  loading: boolean;
  reload(): void;
}

interface LoadOptions {
  /** Keeps showing the data of the previous key until the new has come. */
  keep?: boolean;
  /** Waits this long for the key to settle, as while someone types. */
  delayMs?: number;
}

/** Loads again whenever the JSON of `key` changes. An answer that comes too late is dropped. */
export function useLoaded<Data>(
  key: unknown,
  load: (signal: AbortSignal) => Promise<Data>,
  { keep = false, delayMs = 0 }: LoadOptions = {},
): Loaded<Data> {
  const [attempt, setAttempt] = useState(0);
  const [settled, setSettled] = useState<{ wanted: string; attempt: number; data?: Data; error?: Error }>();
  const wanted = JSON.stringify(key);
  const start = useEffectEvent(load);

  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: { data?: Data; error?: Error }): void => {
      if (!controller.signal.aborted) setSettled({ wanted, attempt, ...outcome });
    };
    const begin = (): void =>
      void start(controller.signal).then(
        (data) => settle({ data }),
        (error: Error) => settle({ error }),
      );
    const timer = delayMs > 0 ? setTimeout(begin, delayMs) : undefined;
    if (timer === undefined) begin();
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [wanted, attempt, delayMs]);

  const current = settled?.wanted === wanted;
  const loading = !current || settled.attempt !== attempt;
  return {
    data: current || keep ? settled?.data : undefined,
    error: loading ? undefined : settled.error,
    loading,
    reload: () => setAttempt((count) => count + 1),
  };
}
