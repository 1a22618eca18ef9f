import { copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { createPrivateFolder, dataFolder } from '../store/folder.ts';
import { DATABASE_FILE, KEY_FILE, withStore } from '../store/store.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { output } from './output.ts';

export default function defineBackup(command: Command): void {
  command
    .argument('<folder>', 'a new or empty folder, which can later serve as PLAYHEAD_DATA')
    .option('--with-key', 'also copy the key, without which unfinished runs cannot be resumed')
    .action((folder: string, { withKey }: { withKey?: boolean }) => backup(resolve(folder), withKey));
}

async function backup(folder: string, withKey = false): Promise<void> {
  if (process.env.PLAYHEAD_DATABASE_URL) throw new InputError('The store is PostgreSQL: back it up with pg_dump.');
  const source = dataFolder();
  if (!existsSync(join(source, DATABASE_FILE))) throw new InputError(`There is nothing to back up in ${source}.`);
  createPrivateFolder(folder);
  if (readdirSync(folder).length > 0) throw new InputError(`The folder ${folder} is not empty.`);
  const copy = join(folder, DATABASE_FILE);
  try {
    await withStore((store) => store.backup(copy));
  } catch (error) {
    rmSync(copy, { force: true });
    throw new InputError(`The backup failed: ${messageOf(error)}`);
  }
  if (withKey) copyFileSync(join(source, KEY_FILE), join(folder, KEY_FILE));
  output.write(`Backed up ${source} to ${folder}.\n`);
}
