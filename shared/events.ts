// A run's log. Every string in it is masked, except the words of enums and what is `verbatim`.
import { z } from 'zod';
import { recordedChange } from './changes.ts';
import { diagnostic } from './diagnostic.ts';
import type { Json } from './json.ts';
import { deviation } from './plans.ts';
import { count, json, mark, position, text, time, verbatim } from './schema.ts';

export const runStatus = z.enum(['queued', 'running', 'waiting', 'succeeded', 'failed', 'cancelled', 'interrupted']);
export type RunStatus = z.infer<typeof runStatus>;

export const hostStatus = z.enum(['ok', 'changed', 'skipped', 'failed', 'unreachable']);
export type HostStatus = z.infer<typeof hostStatus>;

const hostNames = z.array(verbatim);

const iteration = z.object({
  /** The same for every row of this pass, and for no other row. */
  id: verbatim,
  kind: z.enum(['loop', 'attempt']),
  /** From 0. */
  index: count,
  /** `region = eu-west-1`, or `attempt 2 of 5`: as the first host to arrive saw it. */
  label: text,
});
/** One pass of an enclosing block's loop or `until`, or one item of a looped include. */
export type Iteration = z.infer<typeof iteration>;

const nodeMark = z.object({
  /** As it is written, not rendered. A play without a name goes by its `hosts`. */
  name: text.optional(),
  /** A digest of what it does. */
  text: verbatim,
  /** A digest of its loop and its variables, which tell apart those with one text. */
  detail: verbatim,
  /** The roles that it stands in, outermost first. */
  roles: z.array(text).optional(),
  /** How many that are alike in all of this come before it. */
  nth: count.optional(),
});
/** What a play, block or task is known by when its file has been edited. */
export type NodeMark = z.infer<typeof nodeMark>;

const stepIdentity = z.object({
  play: nodeMark,
  /** The enclosing includes and repeated blocks, outermost first, each with a digest of its item or attempt. */
  chain: z.array(z.object({ node: nodeMark, turn: verbatim })),
  task: nodeMark,
});
/** With an inventory name, this tells a step from all others, across runs and edits. */
export type StepIdentity = z.infer<typeof stepIdentity>;

const handlerName = z.object({
  name: text,
  /** Its role, or else its file, relative to the project. */
  source: verbatim,
  /** Masking may alter the name, so a handler is known by digests: of its source and written name, and of what a template made of that. */
  written: verbatim,
  rendered: verbatim.optional(),
});
export type HandlerName = z.infer<typeof handlerName>;

export const playSection = z.enum(['pre_tasks', 'tasks', 'post_tasks']);
export type PlaySection = z.infer<typeof playSection>;

/**
 * Why a host left a play. It is through after `completed`, after `ended` (a `meta` task ended it, its batch or its
 * play) and after `earlier` (it got through in the run that this one continues). `fatal` is another host's failure
 * under `any_errors_fatal` or `run_once`, `threshold` is `max_fail_percentage`, and `error` ended the whole run.
 * `unfinished` is told at the start of a continued run, of hosts that the earlier one had begun.
 */
export const departure = z.enum([
  ...(['completed', 'ended', 'earlier'] as const),
  ...(['failed', 'unreachable'] as const),
  ...(['fatal', 'threshold', 'cancelled', 'error', 'unfinished'] as const),
]);
export type Departure = z.infer<typeof departure>;

const gateKind = z.enum([
  'approval',
  ...(['pause', 'vars-prompt', 'failure', 'unknown-outcome', 'hold', 'step', 'host-key'] as const),
  'lock',
  ...(['changed-step', 'failed-block', 'changed-since', 'owed-handlers', 'deviation'] as const),
]);
export type GateKind = z.infer<typeof gateKind>;

export const gateAction = z.enum(['continue', 'abort', 'retry', 'fail', 'skip', 'finish']);
export type GateAction = z.infer<typeof gateAction>;

const gateField = z.object({
  name: verbatim,
  prompt: text,
  hidden: z.boolean(),
  confirm: z.boolean(),
  /** Left out where the field is hidden. */
  default: text.optional(),
});
/** One question of a `vars_prompt`. */
export type GateField = z.infer<typeof gateField>;

const approvalAsked = z.object({
  /**
   * `real-step`: a check run has come to `check_mode: false`. `joined`: a host came by `add_host` or `delegate_to`.
   * `protected`: an environment was saved while the run was going.
   */
  occasion: z.enum(['start', 'real-step', 'joined', 'protected', 'edited']),
  /** None where only a second person was asked for. */
  environments: z.array(z.object({ project: verbatim, name: verbatim })),
  hosts: hostNames,
  edited: z.array(text).optional(),
  /** The step at which a `real-step` or `edited` gate has opened: its row, and its name. */
  at: z.object({ task: count, name: text }).optional(),
});
export type ApprovalAsked = z.infer<typeof approvalAsked>;

export const lockHolder = z.object({
  run: verbatim,
  playbook: text,
  /** Who launched it. */
  by: text,
  /** Missing where the lock is that of the playbook with its inventory. */
  environment: z.object({ project: verbatim, name: verbatim }).optional(),
  /** It has lost the lock, and only its last commands are waited for. */
  interrupted: z.literal(true).optional(),
});
/** The run that holds a lock, or is ahead in the line for it. */
export type LockHolder = z.infer<typeof lockHolder>;

/** How a step differs from the plan. Like the prompt, it is the gate's, or each host's where they differ. */
const deviations = z.array(deviation).optional();

export const gate = z.object({
  id: verbatim,
  kind: gateKind,
  /** The row that waits. */
  task: count.optional(),
  title: text,
  /** Empty where the question is about the whole run. A host has a prompt where it differs from the gate's. */
  hosts: z.array(z.object({ name: verbatim, prompt: text.optional(), deviations })),
  prompt: text,
  deviations,
  /** The buttons, the usual one first. In step mode `finish` runs the rest without asking. */
  actions: z.array(gateAction),
  /** A text field whose content becomes `user_input`. */
  input: z.enum(['visible', 'hidden']).optional(),
  fields: z.array(gateField).optional(),
  approval: approvalAsked.optional(),
  /** The run needs approval, so neither a terminal nor those who chose its settings may answer. */
  guarded: mark,
  lock: lockHolder.optional(),
  /** The gate answers itself at this time: the end of a timed pause, or a deadline. */
  expires: z.object({ at: time, action: gateAction, timed: z.boolean() }).optional(),
});
export type Gate = z.infer<typeof gate>;

const aboutHost = {
  /** The row, as numbered by `task.started`. */
  task: count,
  host: verbatim,
  /** The host that ran the task instead, as the terminal shows it after `->`. */
  delegate: text.optional(),
};

const verdict = {
  status: hostStatus,
  /** At most 300 characters: why it failed, or what `debug` printed. */
  message: text.optional(),
  /** The terminal prints the result although it is no failure, as for `debug` and `assert`. */
  shown: mark,
  /** `no_log` dropped the body. */
  hidden: mark,
  /** Nothing was sent: this is what came of the step in a run that this one continues. */
  carried: mark,
};

/** `machine` is the key of the host's identity. The implicit `localhost` has none. */
const aboutHandler = { host: verbatim, machine: verbatim.optional(), handler: handlerName };

function event<Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields) {
  return z.object({ type: z.literal(type), ...fields });
}

export const eventData = z.discriminatedUnion('type', [
  event('run.started', {
    playbooks: z.array(text),
    /** In place of playbooks. */
    adHoc: z.object({ pattern: text, module: text }).optional(),
    inventory: z.array(text),
    check: z.boolean(),
    diff: z.boolean(),
    ansibleVersion: verbatim.optional(),
    /** Keyed checksums of the extra variables. A log of format 1 has none, and no changes either. */
    given: z.array(z.object({ setting: verbatim, variable: text.optional(), checksum: verbatim })).optional(),
  }),
  event('run.diagnostic', { diagnostic }),
  /** `toContinue`: an interrupted run is closed since another takes it up. */
  event('run.cancelling', { by: text, toContinue: mark }),
  /** A Hold was accepted. Its gate opens before the next task, if one comes. */
  event('run.holding', { by: text }),
  /** It addresses hosts of this environment, or is about to. */
  event('run.reaches', { environment: verbatim }),
  /** No gate was needed: the approval `of` a schedule, or of the run that this one continues, holds for it. */
  event('run.approved', { by: z.array(text), of: text }),
  event('run.interrupted', { reason: text }),
  event('run.resumed', { by: text }),
  /** The body holds the recap. */
  event('run.finished', { status: runStatus.extract(['succeeded', 'failed', 'cancelled']), exitCode: count }),
  /**
   * What a play is going to address, and the sizes of its batches. All are told at the start, and one is told again
   * if it turns out otherwise. `unknown`: its hosts depend on what has yet to run.
   */
  event('play.planned', { play: count, name: text, hosts: hostNames, batches: z.array(count), unknown: mark }),
  /**
   * One for each `serial` batch. No hosts means that none matched. The body holds the hosts' groups and, where a
   * further playbook starts, the recap so far.
   */
  event('play.started', { play: count, name: text, hosts: hostNames, batch: count, check: z.boolean(), position }),
  /** Failures ended the play for everyone. */
  event('play.stopped', { play: count }),
  /** `task` is the row at which they failed. `before` names the step that they were kept from. */
  event('hosts.left', {
    play: count,
    hosts: hostNames,
    reason: departure,
    task: count.optional(),
    before: text.optional(),
  }),
  event('task.started', {
    /** Only runs of format 1 have one. Nothing reads it. */
    key: text.optional(),
    /** The row's number, from 1. Under `free`, later hosts join a row that has already started. */
    task: count,
    /** As the first host to arrive has it. Runs of format 1 have none. */
    step: stepIdentity.optional(),
    /** As in the banner, with `role : ` before it. */
    name: text,
    /** The module's short name. */
    action: verbatim,
    position,
    /** Outermost first. */
    iterations: z.array(iteration).optional(),
    section: z.enum(['rescue', 'always']).optional(),
    handler: mark,
    bridged: mark,
    check: mark,
    /** A person skipped it in step mode. The terminal prints nothing of it. */
    declined: mark,
  }),
  /** A step went out to a host. Steps that the controller settles at once, such as `debug`, only finish. */
  event('host.started', aboutHost),
  /** The body holds the text. */
  event('host.output', { ...aboutHost, stream: z.enum(['stdout', 'stderr']) }),
  /** What the connection does, in a run with this `level` of verbosity or more. */
  event('connection.traced', { host: verbatim, delegate: text.optional(), level: count, text }),
  /** The step waits by itself: `wait_for`, `async` polling, `reboot`. */
  event('host.waiting', { ...aboutHost, label: text, until: time.optional() }),
  /** An `until` attempt (from 1) did not hold. The body holds its result. `nextAt` is missing after the last. */
  event('host.retry', {
    ...aboutHost,
    attempt: count,
    attempts: count,
    nextAt: time.optional(),
    message: text.optional(),
    scope: z.enum(['item', 'loop', 'block']),
  }),
  /** One item of a task's loop. `attempt` is set where the whole loop repeats. */
  event('host.item', { ...aboutHost, ...verdict, index: count, label: text, attempt: count.optional() }),
  event('host.finished', {
    ...aboutHost,
    ...verdict,
    ms: time,
    /** What kept a failure from stopping the host. */
    handled: z.enum(['ignored', 'rescued']).optional(),
    /** The number of items, where the task looped. */
    items: count.optional(),
    /** The terminal prints no line for it: a successful include or `meta`. */
    quiet: mark,
  }),
  /** The step failed, and waits at a gate with "hold on failure". The body holds its result. */
  event('host.held', { ...aboutHost, ...verdict }),
  /** A person retries a held failure. `edits` are sentences about what was edited meanwhile; none if nothing was. */
  event('host.reloaded', { ...aboutHost, edits: z.array(text) }),
  /** The run ended while the host was at this step, which has no outcome. `inFlight`: it may have done a part. */
  event('host.stopped', { ...aboutHost, ms: time, inFlight: z.boolean() }),
  /** The handler is due on the host from now on. `step` notified it. */
  event('handler.notified', { ...aboutHandler, step: stepIdentity, section: playSection }),
  /** Another run left it owing on the host. It stays owed unless it runs. */
  event('handler.owing', { host: verbatim, handler: handlerName, run: verbatim }),
  /** The run has changed this machine, or may have, for the first time. */
  event('machine.changed', { host: verbatim, machine: verbatim }),
  /** The body holds what a step, or one item or attempt of it, has changed. Under `check`, what it would change. */
  event('change.made', {
    task: count,
    host: verbatim,
    /** The key of that host's identity. */
    machine: verbatim,
    /** Where the changes are, if that is another machine. */
    on: z.object({ host: verbatim, machine: verbatim }).optional(),
    check: mark,
    /** The module failed, so it may have done only a part. */
    partial: mark,
    /** How many further changes were past the limit. */
    more: count.optional(),
    /** Added by an export: the places of the changes that came upon an edit that no recorded run had made. */
    outside: z.array(count).optional(),
  }),
  /** It is due no longer. Without `ran`, its `when` skipped it, a namesake took its place, or it was only checked. */
  event('handler.completed', { ...aboutHandler, ran: z.boolean() }),
  /** `name` is a file, or the name of a role. */
  event('include', { task: count, name: text, hosts: hostNames, label: text.optional() }),
  event('gate.opened', { gate }),
  /** `by` is a person, `terminal`, `timer` or `nobody` (a run that no one attends). Hidden input is left out. */
  event('gate.answered', {
    gate: verbatim,
    action: gateAction,
    hosts: hostNames,
    by: text,
    input: text.optional(),
    /** Why an admin answered for their own run. */
    emergency: text.optional(),
  }),
  event('gate.closed', { gate: verbatim }),
]);
/** What happened. Times are milliseconds since the epoch. */
export type EventData = z.infer<typeof eventData>;

export const runEvent = eventData.and(z.object({ seq: count, at: time, body: mark }));
/** An event as it is stored and sent. `body` tells that one can be fetched under the same number. */
export type RunEvent = z.infer<typeof runEvent>;

const recap = z.object({
  ok: count,
  changed: count,
  unreachable: count,
  failed: count,
  skipped: count,
  rescued: count,
  ignored: count,
});
export type Recap = z.infer<typeof recap>;

const diff = z.object({
  before: text.optional(),
  after: text.optional(),
  beforeHeader: text.optional(),
  afterHeader: text.optional(),
  /** Ready text, or the reason why there is nothing to compare (binary, too large). */
  prepared: text.optional(),
});
export type Diff = z.infer<typeof diff>;

const variableOrigin = z.object({
  level: text,
  position: position.optional(),
  /** A preview in Python's notation, cut where long. */
  value: text,
});
export type VariableOrigin = z.infer<typeof variableOrigin>;

export const variableReading = variableOrigin.extend({ name: text, overrides: z.array(variableOrigin).optional() });
/** A variable that a task read: the value that it saw, where that was set, and what it overrode (nearest first). */
export type VariableReading = z.infer<typeof variableReading>;

export const body = z.object({
  result: json.optional(),
  diff: z.array(diff).optional(),
  changes: z.array(recordedChange).optional(),
  variables: z.array(variableReading).optional(),
  output: text.optional(),
  /** Characters of live output that are not kept: those just before `output`, or without it, what the body once held. */
  leftOut: count.optional(),
  recap: z.record(verbatim, recap).optional(),
  /** What `set_stats` gathered. */
  stats: json.optional(),
  /** Group names with their hosts in the play. */
  groups: z.record(verbatim, hostNames).optional(),
  /** Part of the body was past the size limit and was left out. */
  cut: mark,
});
/** The large part of an event. The engine holds results as Python's values; the store holds them as JSON. */
export interface Body<Result = Json> extends Omit<z.infer<typeof body>, 'result' | 'stats'> {
  result?: Result;
  stats?: Result;
}
