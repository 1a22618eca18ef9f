// What servers and workers agree on about BullMQ. A job only hands a run over: from then on, its lease says whose it is.
import type { PostgresPoolConfig } from 'bullmq';
import { connectionSettings } from '../../store/postgres/pool.ts';

export interface RunJob {
  run: string;
  /** The run's last event when it was queued, which tells one stay in the queue from a later one. */
  seq: number;
}

export function queueName(label: string): string {
  return `runs-${label}`;
}

export function queueConnection(url: string): PostgresPoolConfig {
  return { ...connectionSettings(url), max: 1, migrate: true };
}
