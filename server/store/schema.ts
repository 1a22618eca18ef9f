import type { RunSummary } from '../../shared/api.ts';
import type { GateAction, RunStatus } from '../../shared/events.ts';
import type { ApprovalTables } from './approval-tables.ts';
import type { ChangeTables } from './change-tables.ts';
import type { CheckoutTables } from './checkout-tables.ts';
import type { ClusterTables } from './cluster-tables.ts';
import type { LockTables } from './locks.ts';
import type { RequestKeyTables } from './request-keys.ts';
import type { PlanTables } from './plans.ts';
import type { TeamTables } from './team-tables.ts';
import type { VisitTables } from './visit-tables.ts';

/** JSON and booleans are kept as text and numbers, which every database reads alike. */
export interface Tables
  extends ApprovalTables,
    ChangeTables,
    CheckoutTables,
    ClusterTables,
    LockTables,
    PlanTables,
    RequestKeyTables,
    TeamTables,
    VisitTables {
  store_format: { version: number };
  /** One row, by which a copy of the store is told from the original. */
  store_place: { id: number; mark: string | null; turn: number };
  runs: RunRow;
  /** Apart from `runs`, whose rows are rewritten by every commit. What is sealed goes with the journal. */
  launches: {
    run: string;
    directory: string;
    needs: string;
    relaunch_of: string | null;
    /** Masked. It stays sealed while the run may still learn of a secret in it. */
    settings: string | null;
    sealed_settings: Buffer | null;
    /** Unmasked, for the runner. */
    sealed_launch: Buffer | null;
    /** The environment and the inventory that the run began with. */
    sealed_start: Buffer | null;
    /** What the files that it read held, once it has ended. */
    sealed_digests: Buffer | null;
    /** What it has been approved for, or the run that it continues was. */
    sealed_approval: Buffer | null;
    key_mark: string | null;
  };
  /** Consecutive events, one a line, and their bodies on the same lines. */
  batches: { run: string; first_seq: number; last_seq: number; events: string; bodies: string };
  journal: { run: string; part: number; sealed: Buffer };
  /** The journal of `writer` lasts as long as that of `run`, which continues it. */
  taken_journals: { writer: string; run: string };
  /** A handler that is owed on a machine. It outlives its run. */
  debts: { id: string; project: string; run: string; at: number; host: string; debt: string };
  changed_machines: { run: string; machine: string };
  gates: { run: string; id: string; gate: string; opened_at: number; closed: number };
  /** The host is empty for a gate without hosts. */
  answers: {
    run: string;
    gate: string;
    host: string;
    action: GateAction;
    answered_by: string;
    at: number;
    emergency: string | null;
  };
  commands: { run: string; seq: number; sealed: Buffer };
  /** A file that a run has read. Like the settings, it is sealed until the run ends. */
  run_sources: { run: string; path: string; digest: string; checksum: string | null; sealed: Buffer | null };
  /** The file that an imported run was made of. */
  imports: { project: string; digest: string; run: string };
  source_texts: { digest: string; text: string };
  snapshots: { run: string; seq: number; version: string; data: Buffer };
  /** Snapshots of earlier places, without the rows that the run's last snapshot has too. */
  checkpoints: Tables['snapshots'];
}

export interface RunRow {
  /** Sorts by the time of launch. */
  id: string;
  status: RunStatus;
  project: string;
  git_commit: string | null;
  /** Those who chose any of its settings, as JSON. */
  choosers: string | null;
  second_person: number | null;
  /** The names of those whose hosts it addresses, as JSON. */
  environments: string | null;
  /** Set once it needs approval: the environments that ask for it, as JSON. */
  guarded_by: string | null;
  playbook: string;
  inventory: string;
  check_mode: number;
  launched_by: string;
  /** The account that started it from a saved launch, and may watch it as a launcher. */
  starter: string | null;
  origin: RunSummary['origin'];
  created_at: number;
  updated_at: number;
  started_at: number | null;
  finished_at: number | null;
  exit_code: number | null;
  host_count: number;
  counts: string;
  last_seq: number;
  last_command: number;
  /** The token of the one runner that may append. */
  lease_holder: string | null;
  lease_expires: number | null;
  /** When the runner itself last wrote. */
  heard_at: number | null;
  /** Which process on which machine holds the lease. */
  runner: string | null;
  cancelled_by: string | null;
  cancelled_at: number | null;
  /** The store is a copy, made before this run had ended: it may have gone on in the original. */
  copied: number;
  /** Null for a run that a release before continuing began. */
  journal_format: number | null;
  endings: string | null;
  /** How many hosts a check run would change. */
  drift: number | null;
  /** Until when the journal of an ended run is kept. */
  continuable_until: number | null;
  continues: string | null;
  continued_by: string | null;
  /** The check run whose plan it is held to, and the latest run that has set out to apply its own. */
  applies: string | null;
  applied_by: string | null;
  /** The hosts that were not done when it ended. */
  unfinished: string | null;
  /** The unfinished hosts of the run before it which it leaves out. */
  left_out: string | null;
  /** 1 where it is one task, and no playbook. */
  ad_hoc: number | null;
  /** The holder that its open lock gate names. */
  waits_for: string | null;
  /** Set once its hosts are in `latest_visits`. */
  series: string | null;
}
