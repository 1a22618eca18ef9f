// The HTTP interface, as types only. Paths are below /api/v1. Times are milliseconds since the epoch.
import type { ClusterRoutes } from './cluster-api.ts';
import type { Diagnostic } from './diagnostic.ts';
import type { Body, Gate, GateAction, HostStatus, RunEvent, RunStatus, VariableReading } from './events.ts';
import type { Json } from './json.ts';
import type { ROLES, TeamRoutes } from './team-api.ts';

export type Role = (typeof ROLES)[number];

/** The body of every answer with a status of 400 or more. */
export interface ApiError {
  error: string;
  /** What to do about it. */
  help?: string;
  /** With 409 from a gate: the answer that came first. */
  answered?: { by: string; action: GateAction; at: number };
  /** With 422 from a resume or relaunch: send the request again with these secrets. */
  needs?: SecretName[];
}

export interface Session {
  name: string;
  /** The highest in any project. */
  role?: Role;
  /** By project. A server admin's lists all of them. */
  roles: Record<string, Role>;
  /** A server admin. */
  admin: boolean;
  /** False for the holder of the server's own token, who has no password and no tokens. */
  account: boolean;
  /** Playhead's version. */
  version: string;
}

/** Secrets go to the runner through a pipe, and are not kept. */
export interface Secrets {
  vaultPassword?: string;
  connectionPassword?: string;
  becomePassword?: string;
}
export type SecretName = keyof Secrets;

/** Paths are relative to the project. */
export interface LaunchSettings {
  /** `default` if left out. */
  project?: string;
  playbook: string;
  /** Empty for the project's configured default. */
  inventory: string[];
  /** Data, never templates. Names that start with `ansible_` are refused. */
  extraVars?: Record<string, Json>;
  limit?: string;
  tags?: string[];
  skipTags?: string[];
  check?: boolean;
  diff?: boolean;
  verbosity?: number;
  forks?: number;
  startAtTask?: string;
  step?: boolean;
  holdOnFailure?: boolean;
  forceHandlers?: boolean;
  /** Only a worker with this label takes the run. */
  workerLabel?: string;
  /** Names of the project's stored credentials. */
  credentials?: string[];
  /** Someone other than its author must answer the run's gates. */
  secondPerson?: boolean;
}

export type LaunchRequest = LaunchSettings & Secrets;

export interface RelaunchRequest extends Secrets {
  /** Only these hosts, in place of the run's limit. */
  hosts?: string[];
  /** `false` applies a check run for real. Left out, it stays as it was. */
  check?: boolean;
}

/** Results so far, one for each task and host. `ok` leaves out `changed`, and `failed` the ignored and rescued. */
export type RunCounts = Record<HostStatus | 'ignored' | 'rescued', number>;

export interface RunSummary {
  id: string;
  status: RunStatus;
  project: string;
  /** The commit that it is pinned to, where its project is a repository. */
  commit?: string;
  /** Its author, if someone else must answer its gates. */
  barred?: string;
  /** As launched; several are joined by a space. */
  playbook: string;
  inventory: string[];
  check: boolean;
  /** Who launched it. */
  by: string;
  origin: 'server' | 'terminal' | 'import';
  createdAt: number;
  startedAt?: number;
  finishedAt?: number;
  /** Milliseconds from start to finish, once it has finished. */
  duration?: number;
  exitCode?: number;
  /** The number of hosts in its plays so far. */
  hosts: number;
  counts: RunCounts;
  /** The number of its last event. */
  lastSeq: number;
}

/** A gate that still waits. `hosts` are those not answered yet. */
export interface OpenGate extends Omit<Gate, 'hosts'> {
  hosts: string[];
  /** The hosts whose prompt differs from the gate's. */
  prompts: Record<string, string>;
  openedAt: number;
}

export interface RunDetail extends RunSummary {
  openGates: OpenGate[];
  /** The folder that its paths start from. */
  directory: string;
  /** Every launch setting by name, masked. It has `playbooks`, and a terminal run's further options. */
  launch: Record<string, Json>;
  /** The secrets that it was launched with, which a resume or a relaunch asks for again. */
  needs: SecretName[];
  /** False for an imported run, and for a terminal run whose settings the API does not offer. */
  relaunchable: boolean;
  /** The run that this one was launched again from. */
  relaunchOf?: string;
}

export interface RunQuery {
  project?: string;
  /** Part of the playbook's path. */
  playbook?: string;
  /** One or more, joined by commas. */
  status?: string;
  /** A host's whole name. */
  host?: string;
  by?: string;
  /** Part of the playbook, the inventory, the person or the id. */
  search?: string;
  since?: number;
  until?: number;
  /** `next` of the page before. */
  cursor?: string;
  /** 50 by default, 200 at most. */
  limit?: number;
}

/** Newest first. */
export interface RunPage {
  runs: RunSummary[];
  next?: string;
}

export interface WaitingGate extends OpenGate {
  run: string;
  playbook: string;
  project: string;
  barred?: string;
}

export interface AnswerRequest {
  action: GateAction;
  /** Left out, it answers for all the remaining hosts. */
  hosts?: string[];
  input?: string;
  /** The answers to a `vars_prompt`, by variable name. */
  values?: Record<string, string>;
}

export interface RunSnapshot {
  /** The last event in `state`: subscribe after it. */
  seq: number;
  /** For `restore` of shared/run-state. */
  state: Json;
}

export interface SourceText {
  /** Absolute, as in a `Position`. */
  path: string;
  /** Masked. A Vault file stays encrypted. Left out where the file is binary or too large to keep. */
  text?: string;
}

export interface HostRun {
  run: RunSummary;
  /** This host's results alone. */
  counts: RunCounts;
}

/** What each host made of one row of a run. Join two runs by `key`, then by host. */
export interface TaskOutcome {
  key: string;
  task: number;
  name: string;
  play: string;
  /** `seq` fetches the body. `digest` is of the result without its times, and empty where there is no body. */
  hosts: [host: string, status: HostStatus, ms: number, digest: string, seq: number][];
}

export interface RunOutcomes {
  tasks: TaskOutcome[];
  /** A digest of each source, by its path relative to the run's folder. */
  sources: Record<string, string>;
}

export interface Project {
  name: string;
  directory: string;
  /** Where its branch stands, for a repository. */
  commit?: string;
  playbooks: { path: string /** The names of its plays. */; plays: string[] }[];
  inventories: string[];
  /** What `ansible.cfg` names, and an empty `inventory` stands for. */
  defaultInventory: string[];
}

/** What a launch would do. It is also how the tags of a playbook are found. */
export interface LaunchPreview {
  /** The hosts that some play matches, within the limit. */
  hosts: string[];
  plays: { name: string; hosts: number }[];
  tags: string[];
  diagnostics: Diagnostic[];
}

export interface InventoryRequest
  extends Pick<Secrets, 'vaultPassword'>,
    Pick<LaunchSettings, 'project' | 'credentials'> {
  inventory: string[];
  /** Adds the `group_vars` and `host_vars` beside this playbook. */
  playbook?: string;
}

export interface InventoryView {
  hosts: string[];
  /** Each with all the hosts below it. */
  groups: { name: string; hosts: string[] }[];
  diagnostics: Diagnostic[];
}

export interface HostView {
  name: string;
  groups: string[];
  /** As written, not rendered, and masked. */
  variables: VariableReading[];
}

type Done = Record<string, never>;

/** Every route. A browser signs in at `/?token=TOKEN` or by `POST /session`; a script sends `Authorization: Bearer`. */
export interface Routes extends ClusterRoutes, TeamRoutes {
  'GET /session': { response: Session };
  'POST /session': { body: { token: string } | { name: string; password: string }; response: Session };
  'DELETE /session': { response: Done };

  'GET /runs': { query: RunQuery; response: RunPage };
  /** 201. */
  'POST /runs': { body: LaunchRequest; response: { id: string } };
  'GET /runs/:id': { response: RunDetail };
  /** Only a run that has ended. */
  'DELETE /runs/:id': { response: Done };
  /** A page; empty at the end. */
  'GET /runs/:id/events': { query: { after?: number; limit?: number }; response: { events: RunEvent[] } };
  /** The state at the end of the log, or with `at` after that event. */
  'GET /runs/:id/snapshot': { query: { at?: number }; response: RunSnapshot };
  /** A body's JSON keeps `1.0` and big integers, which `JSON.parse` shows only to a reviver. */
  'GET /runs/:id/bodies/:seq': { response: Body };
  /** `seqs` is up to 500 numbers joined by commas. Those without a body are left out. */
  'GET /runs/:id/bodies': { query: { seqs: string }; response: { bodies: Record<string, Body> } };
  'GET /runs/:id/sources': { response: { paths: string[] } };
  'GET /runs/:id/source': { query: { path: string }; response: SourceText };
  /** For comparing two runs, with the `launch` of each one's detail. */
  'GET /runs/:id/outcomes': { response: RunOutcomes };
  /** The response holds the hosts that this answer won. 409 if someone was first. */
  'POST /runs/:id/gates/:gate': { body: AnswerRequest; response: { hosts: string[]; by: string } };
  /** A runner that does not stop by itself is ended after a while, or at once with `force`. */
  'POST /runs/:id/cancel': { body: { force?: boolean }; response: Done };
  'POST /runs/:id/hold': { response: Done };
  /** 409 names a source that has changed; 422 lists the secrets that it `needs`. */
  'POST /runs/:id/resume': { body: Secrets; response: { id: string } };
  /** 201. 422 lists the secrets that it `needs`. */
  'POST /runs/:id/relaunch': { body: RelaunchRequest; response: { id: string } };
  /** Downloads. */
  'GET /runs/:id/export': { response: unknown };
  'GET /runs/:id/log': { query: { verbosity?: number }; response: string };
  'GET /runs/:id/junit': { response: string };
  /** The body is an exported file, sent as `application/octet-stream`. 201. */
  'POST /imports': { query: { project?: string }; body: unknown; response: { id: string } };

  /** Across all runs, oldest first. */
  'GET /gates': { response: { gates: WaitingGate[] } };
  /** Newest first. */
  'GET /hosts/:host/runs': {
    query: Pick<RunQuery, 'project' | 'cursor' | 'limit'>;
    response: { runs: HostRun[]; next?: string };
  };

  'GET /project': { query: { project?: string }; response: Project };
  'POST /project/preview': { body: LaunchRequest; response: LaunchPreview };
  'POST /project/inventory': { body: InventoryRequest; response: InventoryView };
  'POST /project/host': { body: InventoryRequest & { host: string }; response: HostView };
}
