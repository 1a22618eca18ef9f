import type { Role, Routes } from '../../shared/api.ts';
import type { ClientEvents } from '../../shared/socket.ts';

/** `signed-in` routes concern only the caller, or list only what the caller may see. */
export type Rule = Role | 'anyone' | 'signed-in' | 'server-admin';

/**
 * Who may use each route. Routes are registered from this table, so none can be without a rule.
 * A role must be held in the project that the route is about: see `authorise.ts`.
 */
export const ROUTE_ACCESS: Readonly<Record<keyof Routes, Rule>> = {
  'GET /session': 'signed-in',
  'POST /session': 'anyone',
  'DELETE /session': 'anyone',
  'PUT /session/password': 'signed-in',
  'GET /tokens': 'signed-in',
  'POST /tokens': 'signed-in',
  'DELETE /tokens/:token': 'signed-in',

  'GET /accounts': 'server-admin',
  'POST /accounts': 'server-admin',
  'PATCH /accounts/:name': 'server-admin',
  'DELETE /accounts/:name': 'server-admin',
  'GET /audit': 'admin',

  'GET /projects': 'signed-in',
  // Whoever chooses a project's files can run anything on the server.
  'POST /projects': 'server-admin',
  'PUT /projects/:project': 'server-admin',
  'DELETE /projects/:project': 'server-admin',
  'GET /projects/:project/members': 'admin',
  'PUT /projects/:project/members/:name': 'admin',
  'DELETE /projects/:project/members/:name': 'admin',
  'GET /projects/:project/credentials': 'operator',
  'PUT /projects/:project/credentials/:name': 'admin',
  'DELETE /projects/:project/credentials/:name': 'admin',
  'GET /projects/:project/launches': 'viewer',
  'PUT /projects/:project/launches/:name': 'operator',
  'DELETE /projects/:project/launches/:name': 'operator',
  'POST /projects/:project/launches/:name/runs': 'operator',
  'PUT /projects/:project/launches/:name/schedule': 'operator',
  'DELETE /projects/:project/launches/:name/schedule': 'operator',

  'GET /runs': 'signed-in',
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

  'GET /workers': 'signed-in',
  'GET /metrics': 'signed-in',
  'GET /openapi.json': 'signed-in',
  'GET /receivers': 'server-admin',
  'POST /receivers': 'server-admin',
  'DELETE /receivers/:id': 'server-admin',
  'POST /receivers/:id/test': 'server-admin',

  'GET /gates': 'signed-in',
  'GET /hosts/:host/runs': 'signed-in',

  'GET /project': 'viewer',
  // These run the project's inventory scripts and lookups.
  'POST /project/preview': 'operator',
  'POST /project/inventory': 'operator',
  'POST /project/host': 'operator',
};

export const SOCKET_ACCESS = {
  subscribe: 'viewer',
  unsubscribe: 'signed-in',
  watch: 'signed-in',
} as const satisfies Record<keyof ClientEvents, Rule>;
