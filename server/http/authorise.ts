// Applies the rules of `access.ts`: finds the project that a request is about, and checks the caller's role there.
import type { FastifyRequest } from 'fastify';
import type { Role, Routes } from '../../shared/api.ts';
import { DEFAULT_PROJECT, reaches } from '../../shared/team-api.ts';
import type { Queries } from '../store/database.ts';
import { noSuchRun, Refusal } from '../store/refusal.ts';
import { findRun } from '../store/runs.ts';
import { type Principal, projectsOf, roleIn } from '../team/accounts/principal.ts';
import { noSuchProject } from '../team/projects.ts';
import { ROUTE_ACCESS } from './access.ts';
import type { Services } from './context.ts';

/** The part of a request that names its project. A `list` shows only the projects where the role is held. */
type Scope = 'run' | 'params' | 'body' | 'query' | 'list';

const SCOPES: { [Key in keyof Routes]?: Scope } = {
  'POST /runs': 'body',
  'POST /imports': 'query',
  'GET /project': 'query',
  'POST /project/preview': 'body',
  'POST /project/inventory': 'body',
  'POST /project/host': 'body',
  'GET /audit': 'list',
};

function scopeOf(key: keyof Routes): Scope | undefined {
  return key.includes(' /runs/:id') ? 'run' : key.includes(' /projects/:project') ? 'params' : SCOPES[key];
}

/** To someone without a role in a project, neither it nor its runs exist. */
function checkRole(principal: Principal, project: string, needed: Role, hidden: Refusal): void {
  const role = roleIn(principal, project);
  if (role === undefined) throw hidden;
  if (reaches(role, needed)) return;
  const message = `This takes the role ${needed} in the project ${project}, and ${principal.name} has the role ${role}.`;
  throw new Refusal('forbidden', message);
}

/** What can be refused before the body is read. A role on a route that is about no project is for server admins. */
export function authoriseAtAll(principal: Principal, key: keyof Routes): void {
  const rule = ROUTE_ACCESS[key];
  if (rule === 'anyone' || rule === 'signed-in' || principal.admin) return;
  if (rule === 'server-admin' || !scopeOf(key)) throw new Refusal('forbidden', 'Only a server admin may do this.');
  if (projectsOf(principal, rule)?.length === 0) {
    throw new Refusal('forbidden', `This takes the role ${rule}, which ${principal.name} has in no project.`);
  }
}

/** Gives the run's project. */
export async function authoriseRun(db: Queries, principal: Principal, id: string, needed: Role): Promise<string> {
  const { project } = await findRun(db, id);
  checkRole(principal, project, needed, noSuchRun(id));
  return project;
}

/** Gives the project that the request is about, if there is one. */
export async function authoriseRequest(
  { store, projects }: Services,
  principal: Principal,
  key: keyof Routes,
  request: FastifyRequest,
): Promise<string | undefined> {
  const rule = ROUTE_ACCESS[key];
  const scope = scopeOf(key);
  if (rule === 'anyone' || rule === 'signed-in' || scope === undefined || scope === 'list') return undefined;
  const needed = rule === 'server-admin' ? 'admin' : rule;
  if (scope === 'run') return authoriseRun(store.db, principal, (request.params as { id: string }).id, needed);
  const { project = DEFAULT_PROJECT } = request[scope] as { project?: string };
  checkRole(principal, project, needed, noSuchProject(project));
  if (!(await projects.sourceOf(project))) throw noSuchProject(project);
  return project;
}
