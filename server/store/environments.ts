import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { EnvironmentName, Person } from '../../shared/approval.ts';
import type { EnvironmentRow } from './approval-tables.ts';
import type { Queries } from './database.ts';
import { createPrivateFile, dataFolder } from './folder.ts';
import type { Store } from './store.ts';

/** It lies beside the database, to tell a terminal that cannot open that whether it holds any rules. */
const MARK_FILE = 'has-environments';

/** The hosts of an environment's inventories. */
export interface Survey {
  /** Where they were loaded. */
  machine: string;
  directory: string;
  hosts: string[];
  places: string[];
  /** It holds for as long as these files have this mark. Missing where a script or a plugin lists hosts. */
  basis?: { files: string[]; mark: string };
}

export interface EnvironmentRules extends EnvironmentName {
  inventory: string[];
  /** For loading them. */
  credentials: string[];
  approval: boolean;
  approvers: Person[];
  lock: boolean;
  emergency: boolean;
  branches: string[];
  folder: string | undefined;
}

export interface StoredEnvironment extends EnvironmentRules {
  survey: Survey;
  savedBy: string;
  savedAt: number;
}

function parse(row: EnvironmentRow): StoredEnvironment {
  return {
    project: row.project,
    name: row.name,
    inventory: JSON.parse(row.inventory),
    credentials: JSON.parse(row.credentials),
    approval: row.approval === 1,
    approvers: JSON.parse(row.approvers),
    lock: row.lock === 1,
    emergency: row.emergency === 1,
    branches: JSON.parse(row.branches),
    folder: row.folder ?? undefined,
    survey: JSON.parse(row.survey),
    savedBy: row.saved_by,
    savedAt: row.saved_at,
  };
}

/** Of one project, or of all. */
export async function readEnvironments(db: Queries, project?: string): Promise<StoredEnvironment[]> {
  const all = db.selectFrom('environments').selectAll().orderBy('project').orderBy('name');
  return (await (project === undefined ? all : all.where('project', '=', project)).execute()).map(parse);
}

/** Differs after any has been saved or removed. */
export async function stampOfEnvironments(db: Queries): Promise<string> {
  const all = db.selectFrom('environments').select(['project', 'name', 'saved_at']).orderBy('project').orderBy('name');
  return JSON.stringify(await all.execute());
}

export async function writeEnvironment(db: Queries, environment: StoredEnvironment): Promise<void> {
  const { project, name } = environment;
  const columns = {
    inventory: JSON.stringify(environment.inventory),
    credentials: JSON.stringify(environment.credentials),
    approval: Number(environment.approval),
    approvers: JSON.stringify(environment.approvers),
    lock: Number(environment.lock),
    emergency: Number(environment.emergency),
    branches: JSON.stringify(environment.branches),
    folder: environment.folder ?? null,
    survey: JSON.stringify(environment.survey),
    saved_by: environment.savedBy,
    saved_at: environment.savedAt,
  };
  await db
    .insertInto('environments')
    .values({ project, name, ...columns })
    .onConflict((conflict) => conflict.columns(['project', 'name']).doUpdateSet(columns))
    .execute();
}

/** Does nothing where the environment has been saved anew since it was read. */
export async function writeSurvey(
  db: Queries,
  { project, name, savedAt, folder, survey }: StoredEnvironment,
): Promise<void> {
  await db
    .updateTable('environments')
    .set({ survey: JSON.stringify(survey), folder: folder ?? null })
    .where((is) => is.and({ project, name, saved_at: savedAt }))
    .execute();
}

export async function removeEnvironment(db: Queries, { project, name }: EnvironmentName): Promise<boolean> {
  const removed = db.deleteFrom('environments').where((is) => is.and({ project, name }));
  return (await removed.executeTakeFirst()).numDeletedRows > 0;
}

export function markEnvironments({ location }: Pick<Store, 'location'>, any: boolean): void {
  const path = join(location.folder, MARK_FILE);
  if (any) createPrivateFile(path, () => '');
  else rmSync(path, { force: true });
}

/** Without opening the store. Of a shared database, or a folder that is closed to this user, nothing can be known. */
export function mayHaveEnvironments(): boolean {
  if (process.env.PLAYHEAD_DATABASE_URL?.trim()) return true;
  try {
    statSync(join(dataFolder(), MARK_FILE));
    return true;
  } catch (error) {
    return !['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');
  }
}
