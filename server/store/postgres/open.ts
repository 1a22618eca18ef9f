import {
  CompiledQuery,
  type DatabaseConnection,
  type DataTypeNode,
  Kysely,
  PostgresDialect,
  PostgresQueryCompiler,
  sql,
} from 'kysely';
import { InputError } from '../../values/errors.ts';
import { CLOCK_FUNCTION } from '../clock.ts';
import { createWatch, type Database, type Queries } from '../database.ts';
import { migrate } from '../migrations.ts';
import { isOutage } from '../outage.ts';
import type { Tables } from '../schema.ts';
import { describeAddress } from './address.ts';
import { causeOf, Pool } from './pool.ts';

/** There is a runner for every run, so each takes one connection and asks seldom. */
const USES = {
  server: { connections: 10, pollMs: 25 },
  worker: { connections: 3, pollMs: 100 },
  runner: { connections: 1, pollMs: 200 },
};
export type Use = keyof typeof USES;

const OLDEST_VERSION = 13;

/** Ids sort by their bytes, as in SQLite, whatever language the database was created for. */
class BytewiseCompiler extends PostgresQueryCompiler {
  protected override visitDataType(node: DataTypeNode): void {
    super.visitDataType(node);
    if (node.dataType === 'text' && this.parentNode?.kind === 'ColumnDefinitionNode') this.append(' collate "C"');
  }
}

/** A step goes out once its intent is committed, so a commit must be on the disk. Stricter settings stay. */
async function commitDurably(connection: DatabaseConnection): Promise<void> {
  const query = `select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`;
  // A connection that has just been lost fails its next query too, which gives it back to the pool.
  await connection.executeQuery(CompiledQuery.raw(query)).catch((error) => isOutage(error) || Promise.reject(error));
}

async function prepare(db: Queries): Promise<void> {
  const { rows } = await sql<{ version: number; encoding: string; clock: string | null }>`
    select current_setting('server_version_num')::int / 10000 as version,
      current_setting('server_encoding') as encoding, to_regproc(${CLOCK_FUNCTION})::text as clock`.execute(db);
  const { version, encoding, clock } = rows[0]!;
  if (version < OLDEST_VERSION) throw new InputError(`it is version ${version}, and ${OLDEST_VERSION} is the least.`);
  if (encoding !== 'UTF8') throw new InputError(`its encoding is ${encoding}, and Playhead needs UTF8.`);
  if (clock === null) {
    await sql`create function ${sql.raw(CLOCK_FUNCTION)}() returns bigint language sql volatile
      as 'select (extract(epoch from clock_timestamp()) * 1000)::bigint'`.execute(db);
  }
  await migrate(db, 'bytea');
}

export async function openPostgres(url: string, use: Use): Promise<Database> {
  const pool = new Pool(url, USES[use].connections);
  const dialect = Object.assign(new PostgresDialect({ pool, onCreateConnection: commitDurably }), {
    createQueryCompiler: () => new BytewiseCompiler(),
  });
  const db = new Kysely<Tables>({ dialect });
  try {
    await db.connection().execute(async (connection) => {
      await sql`select pg_advisory_lock(hashtext('playhead format'))`.execute(connection);
      await prepare(connection);
      await sql`select pg_advisory_unlock_all()`.execute(connection);
    });
  } catch (error) {
    await db.destroy();
    if (isOutage(error)) throw error;
    throw new InputError(`${describeAddress(url)} cannot be used: ${causeOf(error)}`, {
      help: (error instanceof InputError && error.help) || 'Check PLAYHEAD_DATABASE_URL.',
    });
  }
  // It moves whenever a transaction that wrote has ended. NOTIFY would cost each listener a further connection,
  // and make all commits take turns.
  const version = async (): Promise<unknown> =>
    (await sql<{ seen: string }>`select pg_current_snapshot()::text as seen`.execute(db)).rows[0]?.seen;
  // One value for a whole outage, so that listeners are called as it begins and as it ends.
  const polling = createWatch(() => version().catch(() => 'away'), USES[use].pollMs);
  return {
    db,
    watch: polling.watch,
    lastOutage: () => pool.lastOutage,
    durable: async () => {},
    // Autovacuum does it.
    reclaim: async () => {},
    backup: () => Promise.reject(new InputError('PostgreSQL is backed up with pg_dump.')),
    async close(): Promise<void> {
      polling.stop();
      await db.destroy();
    },
  };
}
