import type { Diagnostic } from './diagnostic.ts';
import type { Json } from './json.ts';
import type { Position } from './position.ts';

export type RunStatus = 'queued' | 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled' | 'interrupted';
export type HostStatus = 'ok' | 'changed' | 'skipped' | 'failed' | 'unreachable';

/** One pass of an enclosing block's loop or `until`, or one item of a looped include. */
export interface Iteration {
  /** The same for every row of this pass, and for no other row. */
  id: string;
  kind: 'loop' | 'attempt';
  /** From 0. */
  index: number;
  /** `region = eu-west-1`, or `attempt 2 of 5`: as the first host to arrive saw it. */
  label: string;
}

export type GateKind = 'pause' | 'vars-prompt' | 'failure' | 'unknown-outcome' | 'hold' | 'step' | 'host-key';
export type GateAction = 'continue' | 'abort' | 'retry' | 'fail' | 'skip' | 'finish';

/** One question of a `vars_prompt`. */
export interface GateField {
  name: string;
  prompt: string;
  hidden: boolean;
  confirm: boolean;
  /** Left out where the field is hidden. */
  default?: string;
}

export interface Gate {
  id: string;
  kind: GateKind;
  /** The row that waits. */
  task?: number;
  title: string;
  /** Empty where the question is about the whole run. A host has a prompt where it differs from the gate's. */
  hosts: { name: string; prompt?: string }[];
  prompt: string;
  /** The buttons, the usual one first. In step mode `finish` runs the rest without asking. */
  actions: GateAction[];
  /** A text field whose content becomes `user_input`. */
  input?: 'visible' | 'hidden';
  fields?: GateField[];
  /** The gate answers itself at this time: the end of a timed pause, or a deadline. */
  expires?: { at: number; action: GateAction; timed: boolean };
}

interface AboutHost {
  /** The row, as numbered by `task.started`. */
  task: number;
  host: string;
  /** The host that ran the task instead, as the terminal shows it after `->`. */
  delegate?: string;
}

interface Verdict {
  status: HostStatus;
  /** At most 300 characters: why it failed, or what `debug` printed. */
  message?: string;
  /** The terminal prints the result although it is no failure, as for `debug` and `assert`. */
  shown?: true;
  /** `no_log` dropped the body. */
  hidden?: true;
}

/** What happened. Times are milliseconds since the epoch. */
export type EventData =
  | { type: 'run.started'; playbooks: string[]; inventory: string[]; check: boolean; diff: boolean }
  | { type: 'run.diagnostic'; diagnostic: Diagnostic }
  | { type: 'run.cancelling'; by: string }
  | { type: 'run.interrupted'; reason: string }
  | { type: 'run.resumed'; by: string }
  /** The body holds the recap. */
  | { type: 'run.finished'; status: 'succeeded' | 'failed' | 'cancelled'; exitCode: number }
  /**
   * One for each `serial` batch. No hosts means that none matched. The body holds the hosts' groups and, where a
   * further playbook starts, the recap so far.
   */
  | {
      type: 'play.started';
      play: number;
      name: string;
      hosts: string[];
      batch: number;
      check: boolean;
      position: Position;
    }
  /** Failures ended the play for everyone. */
  | { type: 'play.stopped'; play: number }
  | {
      type: 'task.started';
      /** The row's number, from 1. Under `free`, later hosts join a row that has already started. */
      task: number;
      /** The same for the same step of another run of the playbook. */
      key: string;
      /** As in the banner, with `role : ` before it. */
      name: string;
      /** The module's short name. */
      action: string;
      position: Position;
      /** Outermost first. */
      iterations?: Iteration[];
      section?: 'rescue' | 'always';
      handler?: true;
      bridged?: true;
      check?: true;
    }
  /** A step went out to a host. Steps that the controller settles at once, such as `debug`, only finish. */
  | ({ type: 'host.started' } & AboutHost)
  /** The body holds the text. */
  | ({ type: 'host.output'; stream: 'stdout' | 'stderr' } & AboutHost)
  /** The step waits by itself: `wait_for`, `async` polling, `reboot`. */
  | ({ type: 'host.waiting'; label: string; until?: number } & AboutHost)
  /** An `until` attempt (from 1) did not hold. The body holds its result. `nextAt` is missing after the last. */
  | ({
      type: 'host.retry';
      attempt: number;
      attempts: number;
      nextAt?: number;
      message?: string;
      scope: 'item' | 'loop' | 'block';
    } & AboutHost)
  /** One item of a task's loop. `attempt` is set where the whole loop repeats. */
  | ({ type: 'host.item'; index: number; label: string; attempt?: number } & AboutHost & Verdict)
  | ({
      type: 'host.finished';
      ms: number;
      /** What kept a failure from stopping the host. */
      handled?: 'ignored' | 'rescued';
      /** The number of items, where the task looped. */
      items?: number;
      /** The terminal prints no line for it: a successful include or `meta`. */
      quiet?: true;
    } & AboutHost &
      Verdict)
  /** `name` is a file, or the name of a role. */
  | { type: 'include'; task: number; name: string; hosts: string[]; label?: string }
  | { type: 'gate.opened'; gate: Gate }
  /** `by` is a person, `terminal`, `timer` or `nobody` (a run that no one attends). Hidden input is left out. */
  | { type: 'gate.answered'; gate: string; action: GateAction; hosts: string[]; by: string; input?: string }
  | { type: 'gate.closed'; gate: string };

/** An event as it is stored and sent. `body` tells that one can be fetched under the same number. */
export type RunEvent = EventData & { seq: number; at: number; body?: true };

export interface Recap {
  ok: number;
  changed: number;
  unreachable: number;
  failed: number;
  skipped: number;
  rescued: number;
  ignored: number;
}

export interface Diff {
  before?: string;
  after?: string;
  beforeHeader?: string;
  afterHeader?: string;
  /** Ready text, or the reason why there is nothing to compare (binary, too large). */
  prepared?: string;
}

export interface VariableOrigin {
  level: string;
  position?: Position;
  /** A preview in Python's notation, cut where long. */
  value: string;
}

/** A variable that a task read: the value that it saw, where that was set, and what it overrode (nearest first). */
export interface VariableReading extends VariableOrigin {
  name: string;
  overrides?: VariableOrigin[];
}

/** The large part of an event. The engine holds results as Python's values; the store holds them as JSON. */
export interface Body<Result = Json> {
  result?: Result;
  diff?: Diff[];
  variables?: VariableReading[];
  output?: string;
  recap?: Record<string, Recap>;
  /** What `set_stats` gathered. */
  stats?: Result;
  /** Group names with their hosts in the play. */
  groups?: Record<string, string[]>;
  /** Part of the body was past the size limit and was left out. */
  cut?: true;
}
