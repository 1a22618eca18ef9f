// The part of the API that is about people, projects, credentials and saved launches.
import type { LaunchSettings, Role, Secrets } from './api.ts';

/** Each role may do all that the ones before it may. */
export const ROLES = ['viewer', 'approver', 'operator', 'admin'] as const;

export function reaches(role: Role | undefined, needed: Role): boolean {
  return role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(needed);
}

/** The folder given to `playhead serve`. A request without a `project` means this one. */
export const DEFAULT_PROJECT = 'default';

export const SHORTEST_PASSWORD = 10;

export interface Account {
  name: string;
  /** A server admin is admin of every project, and manages accounts and projects. */
  admin: boolean;
  /** By project. */
  roles: Record<string, Role>;
  createdAt: number;
}

export interface ApiToken {
  id: string;
  label: string;
  createdAt: number;
  expiresAt?: number;
  /** To the minute. */
  usedAt?: number;
}

/** A folder on the server, or a repository and its branch. */
export type ProjectSource = { folder: string } | { repository: string; branch: string };

export interface ProjectEntry {
  name: string;
  /** The address of a repository is given without its password. */
  source: ProjectSource;
  /** The caller's. */
  role: Role;
}

export const CREDENTIAL_KINDS = ['sshKey', 'sshPassword', 'becomePassword', 'vaultPassword'] as const;
export type CredentialKind = (typeof CREDENTIAL_KINDS)[number];

export interface NewCredential {
  kind: CredentialKind;
  secret: string;
  /** Of an SSH key. */
  passphrase?: string;
  /** The Vault id of a Vault password; `default` if left out. */
  vaultId?: string;
}

export interface Credential {
  name: string;
  kind: CredentialKind;
  savedBy: string;
  savedAt: number;
  /** The key that encrypted it is gone, so it has to be entered again. */
  unreadable: boolean;
}

export interface Schedule {
  cron: string;
  timeZone: string;
}

export type SavedSettings = Omit<LaunchSettings, 'project'>;

export interface SavedLaunch {
  name: string;
  /** Masked. */
  settings: SavedSettings;
  /** The variables that hold a secret, which whoever changes the launch must enter again. */
  secretVariables: string[];
  /** Who last changed it or its schedule. The schedule fires on their authority. */
  savedBy: string;
  savedAt: number;
  schedule?: Schedule & { nextAt?: number };
  /** The schedule's latest firing: the run that it started, or why it started none. */
  fired?: { at: number; run?: string; problem?: string };
}

export interface AuditEntry {
  id: string;
  at: number;
  by: string;
  /** What they did, in words. */
  action: string;
  project?: string;
  run?: string;
}

export interface AuditQuery {
  project?: string;
  /** Part of the person, the action or the run's id. */
  search?: string;
  cursor?: string;
  limit?: number;
}

type Done = Record<string, never>;

export interface TeamRoutes {
  /** Ends the caller's other sign-ins. */
  'PUT /session/password': { body: { current: string; password: string }; response: Done };
  'GET /tokens': { response: { tokens: ApiToken[] } };
  /** 201. The token is given this once. */
  'POST /tokens': { body: { label: string; days?: number }; response: { id: string; token: string } };
  'DELETE /tokens/:token': { response: Done };

  'GET /accounts': { response: { accounts: Account[] } };
  'POST /accounts': { body: { name: string; password: string; admin?: boolean }; response: Done };
  /** A new password ends the account's sign-ins and revokes its tokens. */
  'PATCH /accounts/:name': { body: { password?: string; admin?: boolean }; response: Done };
  'DELETE /accounts/:name': { response: Done };

  'GET /projects': { response: { projects: ProjectEntry[] } };
  'POST /projects': { body: { name: string; source: ProjectSource }; response: Done };
  /** An address that is sent as it is shown keeps its password. */
  'PUT /projects/:project': { body: { source: ProjectSource }; response: Done };
  'DELETE /projects/:project': { response: Done };

  'GET /projects/:project/members': { response: { members: { name: string; role: Role }[] } };
  'PUT /projects/:project/members/:name': { body: { role: Role }; response: Done };
  'DELETE /projects/:project/members/:name': { response: Done };

  'GET /projects/:project/credentials': { response: { credentials: Credential[] } };
  'PUT /projects/:project/credentials/:name': { body: NewCredential; response: Done };
  'DELETE /projects/:project/credentials/:name': { response: Done };

  'GET /projects/:project/launches': { response: { launches: SavedLaunch[] } };
  'PUT /projects/:project/launches/:name': { body: SavedSettings; response: Done };
  'DELETE /projects/:project/launches/:name': { response: Done };
  /** 201. */
  'POST /projects/:project/launches/:name/runs': { body: Secrets; response: { id: string } };
  'PUT /projects/:project/launches/:name/schedule': { body: Schedule; response: { nextAt: number } };
  'DELETE /projects/:project/launches/:name/schedule': { response: Done };

  /** Newest first, of the projects where the caller is admin. */
  'GET /audit': { query: AuditQuery; response: { entries: AuditEntry[]; next?: string } };
}
