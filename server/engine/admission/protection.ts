// What a run is handed so that it can be admitted to its hosts.
import type { EnvironmentName } from '../../../shared/approval.ts';

export interface Environment extends EnvironmentName {
  approval: boolean;
  /** The ids of those who may approve. Empty for every approver of its project. */
  approvers: readonly string[];
  lock: boolean;
  /** The `placesOf` its hosts. */
  places: ReadonlySet<string>;
  /** Their inventory names, where the run uses the environment's own inventory. */
  names: ReadonlySet<string>;
  /** Its hosts cannot be told, and any of this run's may be one. */
  unknown?: boolean;
  /** Why this run may not reach its hosts at all. */
  refusal(): Promise<{ message: string; help?: string } | undefined>;
}

export type FileDigest = [path: string, digest: string];

/** A project's files at one time. */
export type Snapshot = { commit: string } | { at: number; digests: FileDigest[] };

/** What people have allowed. */
export interface Approval {
  by: string[];
  environments: EnvironmentName[];
  files: Snapshot;
}

/** Tells whether a run reads what was approved. */
export interface FileWatch {
  snapshot(): Snapshot;
  /** From now on, reads are held against these. */
  cover(files: Snapshot): void;
  /** The files that the run has read, and that are not as they were covered. */
  edits(): FileDigest[];
  accept(edits: readonly FileDigest[]): void;
  /** What is covered, with the accepted edits. */
  covered(): Snapshot;
  /** A Retry has read these again. */
  reread(paths: readonly string[]): void;
  /** A step that began at this time may have written on the controller, and has named these paths. */
  wrote(since: number, paths: readonly string[]): void;
}

export interface Protection {
  readonly secondPerson: boolean;
  readonly files: FileWatch;
  /** Those of all projects, as they stand now. Rejects where they cannot be read. `sources` are the run's inventory. */
  environments(sources: readonly string[]): Promise<readonly Environment[]>;
  /** One has been saved or removed since they were last asked for. */
  readonly outdated?: boolean;
  /** From now on, only approvers who did not choose its settings answer the run's gates. */
  guard(environments: readonly EnvironmentName[]): Promise<void>;
  /** The approval of the run that this one continues, or of its schedule, if that is of these settings and files. */
  earlier(): Promise<(Approval & { of: string }) | undefined>;
  /** Where the run continues an approved one, the files that are no longer as they were approved, or `the commit`. */
  changedSinceEarlier(): Promise<string[]>;
  /** Lets approvers see what these edits do, at the gate that is opened next. */
  showEdits(edits: readonly FileDigest[]): Promise<void>;
  /** For a run that continues this one. */
  keep(approval: Approval): Promise<void>;
}
