import type { Role, Routes } from '../../shared/api.ts';
import type { ClientEvents } from '../../shared/socket.ts';
import { Refusal } from '../store/refusal.ts';

/** Whoever makes a request. The name goes into the log of what they do. */
export interface Principal {
  name: string;
  role: Role;
}

/** The least role for each route. Routes are registered from this table, so none can be without a rule. */
export const ROUTE_ACCESS: Readonly<Record<keyof Routes, Role | 'anyone'>> = {
  'GET /session': 'viewer',
  'POST /session': 'anyone',
  'DELETE /session': 'anyone',

  'GET /runs': 'viewer',
  'POST /runs': 'operator',
  'GET /runs/:id': 'viewer',
  'DELETE /runs/:id': 'admin',
  'GET /runs/:id/events': 'viewer',
  'GET /runs/:id/snapshot': 'viewer',
  'GET /runs/:id/bodies/:seq': 'viewer',
  'GET /runs/:id/bodies': 'viewer',
  'GET /runs/:id/sources': 'viewer',
  'GET /runs/:id/source': 'viewer',
  'GET /runs/:id/outcomes': 'viewer',
  'POST /runs/:id/gates/:gate': 'approver',
  'POST /runs/:id/cancel': 'operator',
  'POST /runs/:id/hold': 'operator',
  'POST /runs/:id/resume': 'operator',
  'POST /runs/:id/relaunch': 'operator',
  'GET /runs/:id/export': 'viewer',
  'GET /runs/:id/log': 'viewer',
  'GET /runs/:id/junit': 'viewer',
  'POST /imports': 'operator',

  'GET /workers': 'viewer',
  'GET /metrics': 'viewer',
  'GET /openapi.json': 'viewer',
  'GET /receivers': 'admin',
  'POST /receivers': 'admin',
  'DELETE /receivers/:id': 'admin',
  'POST /receivers/:id/test': 'admin',

  'GET /gates': 'viewer',
  'GET /hosts/:host/runs': 'viewer',

  'GET /project': 'viewer',
  // These run the project's inventory scripts and lookups.
  'POST /project/preview': 'operator',
  'POST /project/inventory': 'operator',
  'POST /project/host': 'operator',
};

export const SOCKET_ACCESS: Readonly<Record<keyof ClientEvents, Role>> = {
  subscribe: 'viewer',
  unsubscribe: 'viewer',
  watch: 'viewer',
};

const ROLES: readonly Role[] = ['viewer', 'approver', 'operator', 'admin'];

export function authorise(principal: Principal, needed: Role): void {
  if (ROLES.indexOf(principal.role) >= ROLES.indexOf(needed)) return;
  throw new Refusal(
    'forbidden',
    `This takes the role ${needed}, and ${principal.name} has the role ${principal.role}.`,
  );
}
