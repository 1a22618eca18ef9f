import { type FileHandle, open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from 'kysely';
import { CLOCK_FUNCTION } from './clock.ts';
import { createWatch, type Database } from './database.ts';
import { createPrivateFile } from './folder.ts';
import { migrate } from './migrations.ts';
import { keepReserve, spendReserve } from './reserve.ts';
import type { Tables } from './schema.ts';

const LOCK_WAIT_MS = 30_000;
const POLL_MS = 15;
const BLOCKED_MS = 1000;
const CACHED_STATEMENTS = 200;
const PAGES_PER_RECLAIM = 2000;

/** A deferred transaction that reads before it writes fails at once when another process writes, without waiting. */
class ImmediateDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

/** Kysely prepares a statement anew for each query. */
function withStatementCache(sqlite: Sqlite.Database): SqliteDatabase {
  const statements = new Map<string, SqliteStatement>();
  return {
    get inTransaction(): boolean {
      return sqlite.inTransaction;
    },
    close: () => sqlite.close(),
    prepare(sql: string): SqliteStatement {
      let statement = statements.get(sql);
      if (!statement) {
        if (statements.size >= CACHED_STATEMENTS) statements.clear();
        statements.set(sql, (statement = sqlite.prepare(sql)));
      }
      return statement;
    },
  };
}

function isBusy(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY');
}

function isFull(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError && error.code === 'SQLITE_FULL';
}

function isBlocked(sqlite: Sqlite.Database): boolean {
  sqlite.pragma(`busy_timeout = ${BLOCKED_MS}`);
  try {
    sqlite.exec('begin immediate; rollback');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  } finally {
    sqlite.pragma(`busy_timeout = ${LOCK_WAIT_MS}`);
  }
}

/** Processes that create the database together can be refused here without SQLite's own wait. */
async function enterWalMode(sqlite: Sqlite.Database): Promise<void> {
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(Math.random() * POLL_MS)) {
    try {
      if (sqlite.pragma('journal_mode', { simple: true }) === 'wal') return;
      sqlite.pragma('auto_vacuum = incremental');
      sqlite.pragma('journal_mode = wal');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

function prepareVersion(sqlite: Sqlite.Database): () => unknown {
  // The first number moves when another connection commits, and the second when this one writes.
  const version = sqlite.prepare(`select data_version || ' ' || total_changes() from pragma_data_version`).pluck();
  return () => {
    try {
      return version.get();
    } catch {
      // The listeners' own queries will meet the fault, where it can be reported.
      return Symbol();
    }
  };
}

export async function openSqlite(path: string): Promise<Database> {
  // SQLite gives its side files the mode of this one.
  createPrivateFile(path, () => '');
  const sqlite = new Sqlite(path, { timeout: LOCK_WAIT_MS });
  sqlite.function(CLOCK_FUNCTION, () => Date.now());
  const config = { database: withStatementCache(sqlite) };
  const dialect = Object.assign(new SqliteDialect(config), { createDriver: () => new ImmediateDriver(config) });
  const db = new Kysely<Tables>({ dialect });
  try {
    await enterWalMode(sqlite);
    sqlite.pragma('synchronous = normal');
    sqlite.pragma('journal_size_limit = 16000000');
    await migrate(db, 'blob');
  } catch (error) {
    sqlite.close();
    throw error;
  }
  keepReserve(path);
  let log: Promise<FileHandle> | undefined;
  const polling = createWatch(prepareVersion(sqlite), POLL_MS);
  return {
    db,
    watch: polling.watch,
    lastOutage: () => 0,
    spendReserve: (error) => isFull(error) && spendReserve(path),
    isBlocked: () => db.connection().execute(async () => isBlocked(sqlite)),
    // The same as `synchronous = full`, but only on demand, off the event loop and without holding the write lock.
    async durable(): Promise<void> {
      await (await (log ??= open(`${path}-wal`, 'r+'))).datasync();
    },
    async reclaim(): Promise<void> {
      const freePages = (): number => sqlite.pragma('freelist_count', { simple: true }) as number;
      for (let left = freePages(); left > 0; left -= PAGES_PER_RECLAIM) {
        await db.connection().execute(async () => sqlite.exec(`pragma incremental_vacuum(${PAGES_PER_RECLAIM})`));
        await sleep(POLL_MS);
      }
      await db.connection().execute(async () => sqlite.pragma('wal_checkpoint(passive)'));
    },
    // SQLite's page-by-page backup starts again whenever a run commits; this reads one snapshot.
    async backup(target: string): Promise<void> {
      createPrivateFile(target, () => '');
      await db.executeQuery(CompiledQuery.raw('vacuum into ?', [target]));
    },
    async close(): Promise<void> {
      polling.stop();
      await log?.then((handle) => handle.close());
      await db.destroy();
    },
  };
}
