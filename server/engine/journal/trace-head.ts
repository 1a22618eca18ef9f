// Whose step an entry is of. A large run has hundreds of thousands, and parsing them all would take seconds.
import type { Trace } from './entries.ts';

export type TraceHead = Pick<Trace, 'host' | 'batch' | 'trail' | 'node'> & { traceAt: number };

/** No value can hold this: quotes in a text are escaped, and the codec writes dicts as arrays. */
const OPENING = '"trace":{';
/** How `HostStep.trace` begins, unless the host's name needs escapes. */
const USUAL = /"trace":\{"host":"([^"\\]*)",(?:"batch":(\d+),)?"trail":"([\w-]+)","node":"([\w-]+)"/y;

/** Undefined for an encoded entry that has no trace. */
export function headOfTrace(data: string): TraceHead | undefined {
  const traceAt = data.indexOf(OPENING);
  if (traceAt < 0) return undefined;
  USUAL.lastIndex = traceAt;
  const found = USUAL.exec(data) as [string, string, string | undefined, string, string] | null;
  if (!found) return { ...(JSON.parse(data) as { trace: Trace }).trace, traceAt };
  const [, host, batch, trail, node] = found;
  return { host, batch: batch === undefined ? undefined : Number(batch), trail, node, traceAt };
}
