// The part of the API that is about workers, notifications and monitoring.
import type { Json } from './json.ts';

/** Of a worker that was given none, and of a run that asks for none. */
export const DEFAULT_LABEL = 'default';
export const LABEL = /^[\w.-]{1,40}$/;
export const LABEL_RULE = 'A label is up to 40 letters, digits, dots, hyphens and underscores';

export interface WorkerSummary {
  name: string;
  labels: string[];
  version: string;
  /** `lost` is a worker that fell silent without stopping. */
  state: 'ready' | 'draining' | 'stopped' | 'lost';
  runs: number;
  capacity: number;
  seenAt: number;
}

export const OCCASIONS = ['gate.opened', 'run.succeeded', 'run.failed', 'run.cancelled', 'run.interrupted'] as const;
export type Occasion = (typeof OCCASIONS)[number];

export const RECEIVER_KINDS = ['webhook', 'slack'] as const;
export type ReceiverKind = (typeof RECEIVER_KINDS)[number];

export interface NewReceiver {
  name: string;
  kind: ReceiverKind;
  url: string;
  /** All of them, if left out. */
  occasions?: Occasion[];
}

export interface Receiver {
  id: string;
  name: string;
  kind: ReceiverKind;
  /** Scheme, host and port. The rest of the address is never shown again. */
  origin: string;
  occasions: Occasion[];
  /** Notifications that have yet to arrive. */
  pending: number;
  /** The newest notification that has been tried, and why it failed. */
  latest?: { at: number; error?: string };
}

export interface ClusterRoutes {
  'GET /workers': { response: { workers: WorkerSummary[] } };
  'GET /receivers': { response: { receivers: Receiver[] } };
  /** A webhook's signing secret is given this once. */
  'POST /receivers': { body: NewReceiver; response: { id: string; secret?: string } };
  'DELETE /receivers/:id': { response: object };
  'POST /receivers/:id/test': { response: { error?: string } };
  /** Prometheus's text format. */
  'GET /metrics': { response: string };
  'GET /openapi.json': { response: Record<string, Json> };
}
