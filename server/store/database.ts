import type { Kysely } from 'kysely';
import type { Tables } from './schema.ts';

/** The whole database, or one transaction. */
export type Queries = Kysely<Tables>;

/** All that differs between kinds of database. Every query in this folder is the same for each. */
export interface Database {
  readonly db: Queries;
  /** Calls the listener soon after anyone commits, until the function that it returns is called. */
  watch(listener: () => void): () => void;
  /** Resolves once what this process has committed would outlast a power cut. */
  durable(): Promise<void>;
  /** Gives the space of deleted rows back to the disk. */
  reclaim(): Promise<void>;
  /** Writes a consistent copy to a new file, while others go on writing. */
  backup(path: string): Promise<void>;
  close(): Promise<void>;
}

const ROWS_PER_STATEMENT = 1000;

/** Databases limit the parameters of one statement. */
export function* inStatements<Row>(rows: readonly Row[]): Iterable<Row[]> {
  for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
    yield rows.slice(start, start + ROWS_PER_STATEMENT);
  }
}
