// Connections that take and give the same values as SQLite's, and tell an outage from a wrong query.
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { messageOf } from '../../values/errors.ts';
import { LEASE_MS } from '../leases.ts';
import { Refusal } from '../refusal.ts';
import { describeAddress } from './address.ts';

const CONNECT_MS = 10_000;

/** Lost connections, shutdown and start-up, too many clients, an idle transaction that was ended, and deadlocks. */
const PASSING_FAULT = /^(?:08(?!P01)|57P0[1235]|53300|25P03|40001|40P01)/;

// PostgreSQL's text cannot hold NUL. U+FFFF, which Unicode leaves to programs for their own use, escapes it.
function escapeNul(value: unknown): unknown {
  return typeof value === 'string'
    ? value.replace(/[\0\uffff]/g, (found) => (found === '\0' ? '\uffff0' : '\uffff1'))
    : value;
}

function restoreNul(text: string): string {
  return text.replace(/\uffff[01]/g, (found) => (found === '\uffff0' ? '\0' : '\uffff'));
}

function createTypes(): pg.CustomTypesConfig {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.TEXT, restoreNul);
  // These hold times and counts, which are far below 2 ** 53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  return types;
}

/** Node reports the failure of every address of a name as one error without a message. */
export function causeOf(error: unknown): string {
  return error instanceof AggregateError ? error.errors.map(messageOf).join('; ') : messageOf(error);
}

function isPassing(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return PASSING_FAULT.test(error.code ?? '');
  return !(error instanceof TypeError || error instanceof RangeError);
}

export function connectionSettings(url: string): Omit<pg.PoolConfig, 'password'> {
  return {
    connectionString: url,
    fallback_application_name: 'playhead',
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_MS,
    // A process that freezes inside a transaction must let go of its run before its lease is due.
    idle_in_transaction_session_timeout: LEASE_MS / 2,
  };
}

export class Pool implements PostgresPool {
  /** By this machine's clock. */
  lastOutage = 0;
  private readonly pool: pg.Pool;
  private readonly clients = new WeakMap<pg.PoolClient, PostgresPoolClient>();
  private readonly address: string;

  constructor(url: string, connections: number) {
    this.address = describeAddress(url);
    this.pool = new pg.Pool({ ...connectionSettings(url), max: connections, types: createTypes() });
    // Without listeners a lost connection would end the process. The next query on it reports the loss.
    this.pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  }

  async connect(): Promise<PostgresPoolClient> {
    const client = await this.pool.connect().catch(this.explain);
    const adapted = this.clients.get(client) ?? this.adapt(client);
    this.clients.set(client, adapted);
    return adapted;
  }

  end(): Promise<void> {
    return this.pool.end();
  }

  private adapt(client: pg.PoolClient): PostgresPoolClient {
    const query = (text: string, values: readonly unknown[]): Promise<unknown> =>
      client.query(text, values.map(escapeNul)).catch(this.explain);
    return { query: query as PostgresPoolClient['query'], release: (discard?: boolean) => client.release(discard) };
  }

  private readonly explain = (error: unknown): never => {
    if (!isPassing(error)) throw error;
    this.lastOutage = Date.now();
    throw new Refusal('unavailable', `${this.address} is not available: ${causeOf(error)}`);
  };
}
