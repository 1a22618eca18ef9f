import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf } from '../../values/errors.ts';
import { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import { refuseOtherKeys } from './device.ts';

export interface Backup {
  changed: boolean;
  data: Record<string, string>;
}

/** Keeps a configuration on the controller. As in Ansible, that also happens in check mode, and counts as a change. */
export async function writeBackup(configuration: string, task: TaskContext, options = new Dict()): Promise<Backup> {
  refuseOtherKeys(options, 'backup_options', ['filename', 'dir_path']);
  const given = (name: string): string => str(options.get(name) ?? '');
  const now = new Date();
  const [date = '', time = ''] = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().split(/[T.]/);
  const folder = given('dir_path')
    ? resolve(task.playbookDir, given('dir_path').replace(/^~(?=\/|$)/, homedir()))
    : join(task.rolePath ?? task.playbookDir, 'backup');
  const stem = `${task.hostName.replaceAll('/', '_')}_config`;
  const filename = given('filename') || `${stem}.${date}@${time}`;
  const path = resolve(folder, filename);
  const changed = (await readFile(path, 'utf8').catch(() => undefined)) !== configuration;
  try {
    await mkdir(folder, { recursive: true });
    // It holds the device's keys.
    if (changed) await writeFile(path, configuration, { mode: 0o600 });
  } catch (error) {
    throw new ModuleFailure(`Cannot write the backup ${path}: ${messageOf(error)}`);
  }
  const names = !given('filename') && { filename, shortname: join(folder, stem) };
  return { changed, data: { backup_path: path, date, time, ...names } };
}
