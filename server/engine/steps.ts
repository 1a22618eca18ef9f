import type { Diff, HostStatus, Iteration } from '../../shared/events.ts';
import type { Effect } from '../modules/types.ts';
import type { Block, Node, Task } from '../playbook/types.ts';
import type { Dict, Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';

/** Where a host stands in its play. */
export interface Frame {
  /** Orders the steps of all hosts, and is the step's key: indexes of nodes, sections, iterations and handlers. */
  readonly path: readonly number[];
  /** The variables of enclosing loops. */
  readonly locals: readonly VarLayer[];
  readonly iterations: readonly Iteration[];
  readonly section: 'rescue' | 'always' | undefined;
  /** A failure here goes to a `rescue`, or to another attempt. */
  readonly rescuable: boolean;
  readonly handler: boolean;
  readonly includeDepth: number;
}

/** What a block has to have evaluated before it can go on. */
export type BlockQuestion =
  | { readonly ask: 'items' | 'attempts' }
  /** After an iteration: `break_when` and `pause`. */
  | { readonly ask: 'next'; readonly last: boolean }
  | { readonly ask: 'until'; readonly attempt: number; readonly attempts: number; readonly failed: boolean };

export type Step =
  | { readonly kind: 'task'; readonly frame: Frame; readonly node: Task }
  | { readonly kind: 'block'; readonly frame: Frame; readonly node: Block; readonly question: BlockQuestion };

/** The names under which a loop shows its items. */
export interface LoopNames {
  variable: string;
  indexVariable?: string;
  extended: boolean;
  allItems: boolean;
}

export interface LoopPlan {
  items: Value[];
  names: LoopNames;
  /** For a block, where `loop_control.label` or `no_log` replaces the items' own. */
  labels?: string[];
}

export interface IncludeRequest {
  args: Dict;
  /** The loop's variables, and the item as it is shown. */
  item?: { vars: Dict; index: number; label: string };
}

/** What came of an attempt, an item or a whole step. It is plain data: the journal holds it, and `apply` acts on it. */
export interface Outcome {
  status: HostStatus;
  /** Also a failure can have changed something. */
  changed: boolean;
  /** As it is registered. */
  result: Dict;
  effects?: Effect[];
  /** With `delegate_facts`: for each effect, the host that it is for. */
  effectHosts?: (string | null)[];
  notify?: string[];
  includes?: IncludeRequest[];
  /** What an include names could not be loaded. */
  unloadable?: boolean;
  /** A module's arguments, which the registered items of a loop hold. They stay out of events. */
  invocation?: Dict;
  diff?: Diff[];
  delegate?: string;
  shown?: boolean;
  /** `no_log`. */
  hidden?: boolean;
  /** `user_input` is a hidden answer, which may be too short to be masked. */
  hiddenInput?: boolean;
  /** Made from a secret. */
  tainted?: boolean;
  /** `ignore_errors`, `ignore_unreachable`, or a person, let the failure pass. */
  ignored?: boolean;
  /** A person has decided this outcome at a gate. */
  answered?: boolean;
  /** `ansible_failed_task`, where a `rescue` follows. */
  failedTask?: Dict;
  /** `any_errors_fatal`. */
  fatal?: boolean;
  /** The number of items, where the task looped. */
  items?: number;
  /** The enclosing loop or `until` is over. */
  done?: boolean;
  /** When the next attempt or iteration may start. */
  nextAt?: number;
  plan?: LoopPlan;
  attempts?: number;
}

export type Verdict = 'ok' | 'failed' | 'end-role';

export interface Inclusion {
  /** The same for all hosts that include the same thing. */
  readonly group: number;
  readonly nodes: readonly Node[];
  readonly item: IncludeRequest['item'];
}

/** What a host's walk is told of the step that it yielded. */
export interface Reply {
  readonly verdict: Verdict;
  /** Missing where the step was left out, or another host took it for all. */
  readonly outcome?: Outcome;
  readonly inclusions?: readonly Inclusion[];
}

export type Walk<Result = Verdict> = Generator<Step, Result, Reply>;

/** One host's way through one play. */
export class Walker {
  /** The step that it waits at; undefined once it is through. */
  step: Step | undefined;
  /** Names and topics, as tasks notified them. */
  readonly notifications = new Set<string>();
  readonly pendingHandlers = new Set<Task>();
  /** Roles in which a task has run, and those of them that are complete, by identity. */
  readonly roles = new Map<string, 'begun' | 'complete'>();
  /** Another host's fatal error fails this one as soon as it is out of its `always`. */
  doomed = false;
  /** It was unreachable. As in Ansible, it catches up once the others are through. */
  rejoined = false;
  private walk: Walk | undefined;
  private parked = false;

  constructor(readonly name: string) {}

  start(walk: Walk): void {
    this.walk = walk;
    this.advance({ verdict: 'ok' });
  }

  advance(reply: Reply): void {
    if (this.parked) return;
    const next = this.walk?.next(reply);
    this.step = next && !next.done ? next.value : undefined;
    if (this.doomed && this.step?.frame.section !== 'always') {
      this.doomed = false;
      this.advance({ verdict: 'failed' });
    }
  }

  /** An unreachable host leaves the play, without `rescue` or `always`, until `clear_host_errors` lets it rejoin. */
  park(): void {
    this.parked = true;
    this.step = undefined;
  }

  rejoin(): void {
    if (!this.parked) return;
    this.parked = false;
    this.rejoined = true;
    this.advance({ verdict: 'ok' });
  }

  /** Ends the walk where it is: no `always` and no handler follows. */
  stop(): void {
    this.walk = this.step = undefined;
  }
}
