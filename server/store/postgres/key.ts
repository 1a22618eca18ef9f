// All machines on one database seal with one key, which the database never sees.
import { existsSync, readFileSync } from 'node:fs';
import { InputError, messageOf } from '../../values/errors.ts';
import type { Queries } from '../database.ts';
import type { Key, Sealer } from '../seal.ts';

/** `fallback` is the key file of the data folder, which is there after a move from SQLite. */
export function sharedKey(fallback: string): Key {
  const { PLAYHEAD_KEY: text, PLAYHEAD_KEY_FILE: named } = process.env;
  if (text && named) throw new InputError('PLAYHEAD_KEY and PLAYHEAD_KEY_FILE are both set: choose one.');
  if (text) return { text, source: 'PLAYHEAD_KEY' };
  if (!named && !existsSync(fallback)) {
    throw new InputError('PostgreSQL needs the key that all machines share, in PLAYHEAD_KEY or PLAYHEAD_KEY_FILE.', {
      help: 'For a new database, make one with "openssl rand -hex 32", and keep it safe.',
    });
  }
  const source = named || fallback;
  try {
    return { text: readFileSync(source, 'utf8'), source };
  } catch (error) {
    throw new InputError(`The key file ${source} cannot be read: ${messageOf(error)}`);
  }
}

export function proofOfKey(sealer: Sealer): string {
  return sealer.fingerprint('the key of this database');
}

/** The first process to open a database decides its key. */
export async function checkKey(db: Queries, sealer: Sealer, source: string): Promise<void> {
  const proof = proofOfKey(sealer);
  await db
    .insertInto('key_proof')
    .values({ id: 1, proof })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  if ((await db.selectFrom('key_proof').select('proof').executeTakeFirstOrThrow()).proof === proof) return;
  throw new InputError(`The key in ${source} is not the one that this database was set up with.`, {
    help: 'Give every machine the same PLAYHEAD_KEY or PLAYHEAD_KEY_FILE. If the key is lost, see docs/several-machines.md.',
  });
}
