import { join } from 'node:path';
import { InputError, messageOf } from '../values/errors.ts';
import type { Database } from './database.ts';
import { createPrivateFolder, dataFolder } from './folder.ts';
import { openSealer, type Sealer } from './seal.ts';
import { openSqlite } from './sqlite.ts';

export const DATABASE_FILE = 'playhead.db';
export const KEY_FILE = 'seal.key';

/** Where a store is. It is plain JSON, so that a runner can be told. */
export interface StoreLocation {
  folder: string;
}

export interface Store extends Database, Sealer {
  readonly location: StoreLocation;
}

export async function openStore(location: StoreLocation = { folder: dataFolder() }): Promise<Store> {
  const { folder } = location;
  try {
    createPrivateFolder(folder);
    const sealer = openSealer(join(folder, KEY_FILE));
    return { ...(await openSqlite(join(folder, DATABASE_FILE))), ...sealer, location };
  } catch (error) {
    throw new InputError(`The data folder ${folder} cannot be used: ${messageOf(error)}`, {
      help: error instanceof InputError ? error.help : 'Name a folder that you can write to in PLAYHEAD_DATA.',
    });
  }
}

/** For a command that does one thing with the store. */
export async function withStore<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
  const store = await openStore();
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
