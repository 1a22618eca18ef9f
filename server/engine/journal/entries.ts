// All that the journal can hold. A change that old entries do not fit takes a new `JOURNAL_FORMAT` and an upgrade.
import type { Gate, NodeMark } from '../../../shared/events.ts';
import type { ProgressEvent } from '../../../shared/run-state/endings.ts';
import type { TaskContext } from '../../modules/types.ts';
import type { ConnectionKeywords } from '../../transport/types.ts';
import type { Dict, Value } from '../../values/model.ts';
import type { ApprovalRequest } from '../admission/approvals.ts';
import type { Approval } from '../admission/protection.ts';
import type { ChangedSince } from '../continuing/earlier.ts';
import type { Outcome } from '../outcome.ts';
import type { Objection } from '../plan/gate.ts';
import type { Note } from '../plan/notes.ts';
import type { PlayPlan } from '../play-plan.ts';
import type { Again, Attempts, Items, Over } from '../repetition/wrappers.ts';
import type { Debt } from '../world.ts';

export const JOURNAL_FORMAT = 2;

export type BatchPlace = readonly [play: number, batch: number];
export type StepPlace = readonly [...BatchPlace, path: readonly number[]];
export type HostPlace = readonly [...StepPlace, host: string];
/** A round ends where a person retries a held failure. */
export type RoundPlace = readonly [...HostPlace, round: number];
/** A pass is an attempt of a whole loop. */
export type PassPlace = readonly [...RoundPlace, pass: number];
/** A task without a loop is item 0 of pass 1. */
export type ItemPlace = readonly [...PassPlace, item: number];
export type AttemptPlace = readonly [...ItemPlace, attempt: number];
/** An attempt is sent again where a person retries it after an unknown outcome. */
export type SendingPlace = readonly [...AttemptPlace, repeat: number];

/** Where a question comes up, after its kind. */
export type AskPlace =
  | readonly ['vars-prompt', play: number]
  | readonly ['approval', number: number]
  | readonly ['hold', number: number]
  | readonly ['lock', number: number]
  | readonly ['step', ...StepPlace]
  | readonly ['host-key', ...HostPlace, address: string, fingerprint: string]
  | readonly ['failure', ...RoundPlace]
  | readonly ['pause', ...AttemptPlace]
  | readonly ['unknown-outcome' | 'deviation', ...SendingPlace]
  | readonly ['changed-step', ...ItemPlace]
  | readonly ['failed-block', ...HostPlace]
  | readonly ['changed-since' | 'owed-handlers'];

export interface Row {
  readonly number: number;
  readonly title: string;
}

/** What a block, or a task's loop, is told when it asks how to go on. */
export type Answer = Items | Attempts | Again | Over<Outcome>;

/** A task as it was rendered for one item. Every attempt uses this, also after a resume. */
export interface Call {
  action: string;
  args: Dict;
  attempts: number;
  timeout: number;
  check: boolean;
  diff: boolean;
  delegate?: string;
  /** The delegate, with `delegate_facts`. */
  factsFor?: string;
  notify?: string[];
  environment?: Record<string, string>;
  connection?: ConnectionKeywords;
  async?: TaskContext['async'];
  throttle?: number;
  /** What rendering it has read. */
  read?: Readings;
  /** Why a continued run asks before it sends this. */
  doubt?: { kind: 'changed-step' | 'unknown-outcome'; prompt: string };
  disturbs?: boolean;
}

/** Digests of what a step has read. */
export interface Readings {
  variables?: [name: string, digest: string][];
  hostvars?: [host: string, name: string, digest: string][];
  files?: [path: string, digest: string][];
}

/** The `part` of a trace that is for a whole task. */
export const TASK = 'task';

/** What a run that continues this one knows a step by, and needs to tell whether it has changed. */
export interface Trace extends Readings {
  host: string;
  /** Set where one host took the step for its batch. */
  batch?: number;
  /** The `Lineage` and the node of the step. */
  trail: string;
  node: string;
  /** Which part of the step: `TASK`, a question or an item. */
  part: string;
  text: string;
  /** Whether it went out, and then whether doing so again is harmless. */
  sent?: 'repeatable' | 'once';
  delegate?: string;
  /** The block or attempt to which a failure goes. */
  rescuer?: string;
  /** It was new or ran again, so what it changes may have undone later steps that had finished. */
  disturbs?: boolean;
  /** It wrote into the run's working copy, which a continued run does not get. */
  wroteHere?: boolean;
  /** It notified a name that no handler hears, which ended the run. */
  unheard?: boolean;
  /** Why it may be what a finished step has become. That stays open until it has gone out. */
  doubt?: string;
}

export interface OutlineEntry {
  id: string;
  mark: NodeMark;
  /** The enclosing block. */
  parent?: string;
  /** It was added by an edit. */
  novel?: boolean;
}

/** `failing`: it went to its `rescue` or `always`. The others: a person said how to take it up again. */
export type BlockTurn = 'failing' | 'settled' | 'repeated' | 'resumed';

interface Entry<Key extends readonly unknown[], Decision = true> {
  key: Key;
  decision: Decision;
}

type Traced<Decision> = Decision & { trace?: Trace };

/** What is carried over has no trace: the earlier one still holds. */
export type Settled = Traced<{ outcome: Outcome }>;

export interface Entries {
  /** A part of a long value: see the codec. */
  piece: Entry<[digest: string], never>;
  /** What a run says or does beside its steps. */
  notice: Entry<[what: string]>;
  /** What other runs had left owing when this one began. */
  debts: Entry<[], { host: string; debt: Debt }[]>;
  /** Those of the runs that it continues which had been paid or dismissed by then. */
  'settled-debts': Entry<[], string[]>;

  prompted: Entry<[play: number], { answers: Value[]; of?: { play: string; names: string[] } }>;
  play: Entry<[play: number], PlayPlan>;
  /** Null where no host matched. For a part of an earlier run's batch, `number` and `hosts` are of the whole. */
  batch: Entry<BatchPlace, { play: string; number?: number; hosts: readonly string[] } | null>;
  threshold: Entry<BatchPlace>;
  'handler-name': Entry<[...BatchPlace, index: number], string | null>;
  row: Entry<StepPlace, Row>;
  'run-once': Entry<StepPlace, boolean | 'unshared'>;
  included: Entry<[...HostPlace, group: number]>;
  /** The events that tell where hosts stand. `node` is the handler's. */
  progress: Entry<readonly [ProgressEvent['type'], ...unknown[]], { event: ProgressEvent; node?: string }>;

  /** To a block's question. `shown` is what its cell shows, where it has one. */
  answer: Entry<HostPlace, Traced<{ answer: Answer; shown?: Outcome }>>;
  /** The block has had that answer, and any delay is over. */
  replied: Entry<HostPlace>;
  /** The log shows that a person skipped the task in step mode. */
  declined: Entry<HostPlace>;
  outcome: Entry<HostPlace, Settled>;
  held: Entry<RoundPlace, Settled>;
  reloaded: Entry<RoundPlace>;
  items: Entry<RoundPlace, Traced<{ answer: Items | Over<Outcome> }>>;
  passes: Entry<RoundPlace, Attempts | Over<Outcome>>;
  pass: Entry<PassPlace, Again>;
  item: Entry<ItemPlace, Traced<{ outcome: Outcome; next: Again | { kind: 'break' } }>>;
  /** Null where it had passed its `when`, and what was rendered is not known. */
  call: Entry<ItemPlace, Call | null>;
  /** An attempt that was not the last. */
  attempt: Entry<AttemptPlace, Traced<{ outcome: Outcome; next: Again }>>;
  /** It is committed before anything goes out. */
  intent: Entry<SendingPlace, Traced<object>>;
  /** The step differed from the plan, and nothing came of that intent. */
  objection: Entry<SendingPlace, Settled & { objection: Objection }>;
  'plan-note': Entry<[number: number], Note>;

  gate: Entry<[id: string], Gate>;
  asked: Entry<AskPlace, string>;
  answered: Entry<[gate: string, firstHost: string]>;
  closed: Entry<[gate: string]>;
  approval: Entry<[number: number], ApprovalRequest>;
  reaches: Entry<[environment: string]>;
  'approved-earlier': Entry<[], Approval>;
  /** The number of the Hold that a request belongs to. */
  'hold-request': Entry<[request: number], number>;

  /** `parent` is the play or include that brings these nodes. */
  outline: Entry<[unit: string, digest: string], { entries: OutlineEntry[]; parent?: string }>;
  /** The key of the machine that the host was when a step first went out to it. */
  machine: Entry<[host: string], string>;
  'machine-changed': Entry<[host: string]>;
  block: Entry<[host: string, block: string, turn: BlockTurn]>;
  /** The handler completed at this flush. */
  handled: Entry<[host: string, trail: string, node: string]>;
  /** A run of this generation changed the host where the runs before had not. */
  disturbed: Entry<[host: string, generation: number]>;
  /** A carried step has notified the handlers that the earlier run had not told. */
  told: Entry<[owner: string | number, trail: string, node: string]>;
  /** What other runs had changed when this one got past the question about them. */
  'seen-changes': Entry<[], ChangedSince>;
  restarted: Entry<[host: string, play: string]>;
}

export type Kind = keyof Entries;
export type KeyOf<K extends Kind> = Entries[K]['key'];
export type DecisionOf<K extends Kind> = Entries[K]['decision'];
export type Key = { [K in Kind]: readonly [K, ...KeyOf<K>] }[Kind];

/** The one serialiser of keys. */
export function keyText<K extends Kind>(kind: K, key: KeyOf<K>): string {
  return JSON.stringify([kind, ...key]);
}

export function parseKey(text: string): Key {
  return JSON.parse(text) as Key;
}

/** Far cheaper than parsing the key. */
export function kindOf(text: string): Kind {
  return text.slice(2, text.indexOf('"', 2)) as Kind;
}
