import type { Body, EventData, GateAction } from '../../shared/events.ts';
import type { Settings, TimingCallback } from '../config/settings.ts';
import { ansibleVersion } from '../config/versions.ts';
import { BY_ITSELF } from '../../shared/locks.ts';
import { Dict, type Value } from '../values/model.ts';
import { formatAnswer, formatAnswerInLine } from './ad-hoc.ts';
import { formatDiagnostic } from './diagnostic.ts';
import { formatDiffs } from './diff.ts';
import { type Colour, createPaint, type Paint } from './paint.ts';
import { formatRecap, formatStats } from './recap.ts';
import { formatResult, type Outcome } from './result.ts';
import { PLAIN_JSON } from './result-style.ts';
import { Timing, type TimingSettings } from './timing.ts';

const DEFAULT_DISPLAY = {
  displaySkippedHosts: true,
  displayOkHosts: true,
  displayIncludedHosts: true,
  displayFailedStderr: false,
  showCustomStats: false,
  checkModeMarkers: false,
  diffContext: 3,
  ...PLAIN_JSON,
};

export interface TextReportOptions {
  write(text: string): void;
  writeError(text: string): void;
  colour: boolean;
  verbosity: number;
  settings?: Pick<Settings, keyof typeof DEFAULT_DISPLAY> & TimingSettings;
  /** How the answers to an ad hoc task are printed. A run's first event tells that it is one, too. */
  adHoc?: 'plain' | 'one-line';
  timing?: readonly TimingCallback[];
  /** The width of the terminal. */
  columns?: number;
  /** Tells questions and typed answers too, which a terminal shows by itself. */
  questions?: boolean;
}

export type Report = (event: EventData, body?: Body<Value>) => void;

type EventOf<Type extends EventData['type']> = Extract<EventData, { type: Type }>;

/** Ansible's default output, from the events of a run. */
export function createTextReport(options: TextReportOptions): Report {
  const report = new TextReport(options);
  return (event, body) => report.print(event, body);
}

/** Whether the report may print any of an event's body, for a reader that has to fetch them. */
export function printsBody(event: EventData, verbosity: number): boolean {
  if (event.type === 'host.retry') return verbosity > 1;
  if (event.type !== 'host.item' && event.type !== 'host.finished') {
    return event.type === 'play.started' || event.type === 'run.finished';
  }
  return verbosity > 0 || event.shown === true || (event.status !== 'ok' && event.status !== 'skipped');
}

const ANSWERS: Readonly<Record<GateAction, string>> = {
  continue: 'Continued',
  abort: 'Aborted',
  retry: 'Retried',
  fail: 'Failed',
  skip: 'Skipped',
  finish: 'Continued without further questions',
};
/** Answers that need no telling: the reader gave them, or nobody did. */
const UNREMARKABLE = new Set(['terminal', 'timer', 'nobody', BY_ITSELF]);

/** The events that an ad hoc task prints in its own way, or not at all. */
const OF_PLAYBOOKS = new Set<EventData['type']>([
  ...(['run.started', 'run.finished', 'play.started', 'play.stopped', 'task.started'] as const),
  ...(['host.retry', 'host.item', 'host.finished', 'include'] as const),
]);

function hostLabel({ host, delegate }: { host: string; delegate?: string }): string {
  return delegate === undefined || delegate === host ? `[${host}]` : `[${host} -> ${delegate}]`;
}

class TextReport {
  private readonly approvalGates = new Set<string>();
  private readonly paint: Paint;
  private readonly display: typeof DEFAULT_DISPLAY;
  private readonly rows = new Map<number, EventOf<'task.started'>>();
  /** The row whose banner was printed last. */
  private currentRow: number | undefined;
  private metaRow: number | undefined;
  private dryRun = false;
  private hidesLoopNames = true;
  private adHoc: TextReportOptions['adHoc'];
  private readonly timing: Timing | undefined;

  constructor(private readonly options: TextReportOptions) {
    this.paint = createPaint(options.colour);
    this.display = options.settings ?? DEFAULT_DISPLAY;
    this.adHoc = options.adHoc;
    this.timing = options.settings && new Timing(options.timing ?? [], options.settings);
  }

  print(event: EventData, body: Body<Value> | undefined): void {
    if (event.type === 'run.started' && event.adHoc) this.adHoc ??= 'plain';
    if (this.adHoc && OF_PLAYBOOKS.has(event.type)) return this.printAdHoc(event, body);
    switch (event.type) {
      case 'run.started':
        this.hidesLoopNames = ansibleVersion(event.ansibleVersion ?? '')?.rules.hidesLoopNames ?? true;
        this.dryRun = event.check && this.display.checkModeMarkers;
        return this.dryRun ? this.banner('DRY RUN') : undefined;
      case 'run.diagnostic':
        return this.options.writeError(formatDiagnostic(event.diagnostic, this.paint));
      case 'run.cancelling':
        if (event.toContinue) return this.line(`Continued in a new run by ${event.by}.`, 'warning');
        return this.line(`Cancelling the run, as asked by ${event.by}.`, 'warning');
      case 'run.interrupted':
        return this.line(`The run was interrupted: ${event.reason}`, 'warning');
      case 'run.resumed':
        return this.line(`The run was resumed by ${event.by}.`, 'warning');
      case 'run.finished':
        return this.recap(body);
      case 'play.started':
        this.recap(body);
        return this.play(event);
      case 'play.stopped':
        // Ansible says it twice.
        this.banner('NO MORE HOSTS LEFT');
        return this.banner('NO MORE HOSTS LEFT');
      case 'task.started':
        this.rows.set(event.task, event);
        if (event.declined) return;
        // Where some results are hidden, a banner waits for the first line under it.
        if (this.showsAll()) this.enter(event.task);
        return this.time(event);
      case 'connection.traced':
        if (this.options.verbosity < event.level) return;
        return this.options.writeError(`${this.paint(`<${event.delegate ?? event.host}> ${event.text}`, 'faint')}\n`);
      case 'host.retry':
        return this.retry(event, body);
      case 'host.item':
        return this.item(event, body);
      case 'host.finished':
        return this.finished(event, body);
      case 'include':
        return this.include(event);
      case 'gate.opened':
        return this.asked(event);
      case 'gate.answered':
        return this.answered(event);
      case 'host.stopped': {
        const partly = event.inFlight ? ' The task may have done part of its work.' : '';
        return this.options.writeError(`${this.paint(`stopped: ${hostLabel(event)}${partly}`, 'warning')}\n`);
      }
      case 'host.reloaded': {
        const edits = event.edits.join(' ') || 'Nothing was edited.';
        return this.options.writeError(`${this.paint(`retrying: ${hostLabel(event)} ${edits}`, 'warning')}\n`);
      }
      case 'run.approved':
        return this.options.writeError(`Approved by ${event.by.join(' and ')}, for ${event.of}.\n`);
      case 'run.holding':
      case 'play.planned':
      case 'hosts.left':
      case 'machine.changed':
      case 'change.made':
      case 'handler.owing':
      case 'handler.notified':
      case 'handler.completed':
      case 'host.held':
      case 'host.started':
      case 'host.output':
      case 'host.waiting':
      case 'gate.closed':
        return;
    }
  }

  private printAdHoc(event: EventData, body: Body<Value> | undefined): void {
    if (event.type === 'run.finished') this.times();
    if (event.type === 'task.started') {
      this.rows.set(event.task, event);
      this.time(event);
    }
    if (event.type === 'play.started' && event.hosts.length === 0)
      this.options.writeError(`${this.paint('[WARNING]: No hosts matched, nothing to do', 'warning')}\n`);
    if (event.type !== 'host.finished' || event.carried) return;
    const { action = '' } = this.rows.get(event.task) ?? {};
    if (action === 'meta' && event.status !== 'failed') return;
    const answer = { event, body, action, verbosity: this.options.verbosity };
    if (this.adHoc === 'one-line') return this.line(formatAnswerInLine(answer), event.status);
    this.diffs(event, body);
    this.line(formatAnswer(answer, this.display), event.status);
  }

  private diffs({ status, hidden }: Outcome, body: Body<Value> | undefined): void {
    if (status !== 'changed' || !body?.diff || hidden) return;
    this.options.write(formatDiffs(body.diff, this.display.diffContext, this.paint));
  }

  private time({ name, position }: EventOf<'task.started'>): void {
    const line = this.timing?.taskStarted(name, position);
    if (line) this.line(line);
  }

  private times(): void {
    for (const { banner, lines } of this.timing?.summaries(this.options.verbosity) ?? []) {
      this.banner(banner);
      for (const line of lines) this.line(line);
    }
  }

  private showsAll(): boolean {
    return this.display.displaySkippedHosts && this.display.displayOkHosts;
  }

  private line(text: string, colour?: Colour): void {
    this.options.write(`${this.paint(text, colour)}\n`);
  }

  private failure(text: string, colour: Colour): void {
    if (this.display.displayFailedStderr) this.options.writeError(`${this.paint(text, colour)}\n`);
    else this.line(text, colour);
  }

  private banner(title: string): void {
    const width = Math.max(79, (this.options.columns ?? 0) - 1);
    this.currentRow = undefined;
    this.line(`\n${title} ${'*'.repeat(Math.max(3, width - title.length))}`);
  }

  private marker(check: boolean | undefined): string {
    return check && this.display.checkModeMarkers ? ' [CHECK MODE]' : '';
  }

  private play({ name, check, hosts }: EventOf<'play.started'>): void {
    this.rows.clear();
    this.banner(name.trim() === '' ? 'PLAY' : `PLAY [${name.trim()}]${this.marker(check)}`);
    if (hosts.length === 0) this.line('skipping: no hosts matched', 'skipped');
  }

  /** Prints a row's banner unless the last lines were of that row. Under `free` rows take turns. */
  private enter(task: number): void {
    const row = this.rows.get(task);
    if (!row || this.currentRow === task) return;
    this.banner(`${row.handler ? 'RUNNING HANDLER' : 'TASK'} [${row.name}]${this.marker(row.check)}`);
    if (this.options.verbosity > 1) this.line(`task path: ${row.position.file}:${row.position.line}`, 'faint');
    this.currentRow = task;
  }

  /** Ansible prints the banner of a `meta` task once for each host that takes it. */
  private enterForHost(task: number): void {
    if (this.metaRow === task) this.currentRow = undefined;
    this.metaRow = task;
    if (this.showsAll()) this.enter(task);
  }

  private result(event: Outcome & { task: number }, body: Body<Value> | undefined): string {
    const action = this.rows.get(event.task)?.action;
    return formatResult(event, body?.result, action, this.options.verbosity, this.display, this.hidesLoopNames);
  }

  /** Prints `ok`, `changed` or `skipping`, unless the settings hide it. */
  private success(event: EventOf<'host.item' | 'host.finished'>, item: string, body: Body<Value> | undefined): void {
    const { status } = event;
    if (!this.displays(event)) return;
    this.enter(event.task);
    this.diffs(event, body);
    const shown = this.options.verbosity > 0 || (event.shown && !event.hidden && status !== 'skipped');
    const result = shown ? ` => ${this.result(event, body)}` : '';
    if (status === 'skipped') this.line(`skipping: [${event.host}]${item && `${item} `}${result}`, status);
    else this.line(`${status}: ${hostLabel(event)}${item}${result}`, status);
  }

  private displays({ status }: Outcome): boolean {
    return status === 'skipped' ? this.display.displaySkippedHosts : status !== 'ok' || this.display.displayOkHosts;
  }

  private item(event: EventOf<'host.item'>, body: Body<Value> | undefined): void {
    const item = `(item=${event.hidden ? '(censored due to no_log)' : event.label})`;
    if (event.carried) return this.carried(event, ` => ${item}`);
    if (event.status !== 'failed' && event.status !== 'unreachable') {
      // An item of an include has its `included:` line instead.
      if (event.status === 'skipped' || !this.isInclude(event.task)) this.success(event, ` => ${item}`, body);
      return;
    }
    this.enter(event.task);
    this.failure(`failed: ${hostLabel(event)} ${item} => ${this.result(event, body)}`, 'failed');
  }

  private carried(event: EventOf<'host.item' | 'host.finished'>, item: string): void {
    if (!this.display.displaySkippedHosts) return;
    this.enter(event.task);
    this.line(`carried over: ${hostLabel(event)}${item}`, 'faint');
  }

  private isInclude(task: number): boolean {
    const action = this.rows.get(task)?.action;
    return action === 'include_tasks' || action === 'include_role';
  }

  private finished(event: EventOf<'host.finished'>, body: Body<Value> | undefined): void {
    const { status, task } = event;
    if (this.rows.get(task)?.declined) return;
    const looped = event.items !== undefined;
    if (event.carried) return looped || event.quiet ? undefined : this.carried(event, '');
    if (this.rows.get(task)?.action === 'meta') this.enterForHost(task);
    if (status !== 'failed' && status !== 'unreachable') {
      if (status === 'skipped' || !(looped || event.quiet)) this.success(event, '', body);
      else if (this.isInclude(task)) this.enter(task);
      return;
    }
    this.enter(task);
    if (status === 'unreachable') {
      this.failure(`fatal: ${hostLabel(event)}: UNREACHABLE! => ${this.result(event, body)}`, status);
    } else if (!event.items || this.rows.get(task)?.action === 'debug') {
      // The items of a loop have told their own failures. Ansible sums them up only for `debug`.
      this.failure(`fatal: ${hostLabel(event)}: FAILED! => ${this.result(event, body)}`, status);
    }
    if (event.handled === 'ignored') this.line('...ignoring', 'skipped');
  }

  private retry(event: EventOf<'host.retry'>, body: Body<Value> | undefined): void {
    if (event.nextAt === undefined) return;
    if (this.showsAll()) this.enter(event.task);
    const name = this.rows.get(event.task)?.name ?? '';
    const last = this.options.verbosity > 1 && body?.result;
    const detail = last
      ? `Result was: ${formatResult({ status: 'failed' }, last, undefined, this.options.verbosity, this.display)}`
      : '';
    this.line(
      `FAILED - RETRYING: ${hostLabel(event)}: ${name} (${event.attempts - event.attempt} retries left).${detail}`,
      'faint',
    );
  }

  private include({ task, name, hosts, label }: EventOf<'include'>): void {
    if (!this.display.displayIncludedHosts) return;
    this.enter(task);
    this.line(`included: ${name} for ${hosts.join(', ')}${label ? ` => (item=${label})` : ''}`, 'skipped');
  }

  private asked({ gate }: EventOf<'gate.opened'>): void {
    if (gate.approval) this.approvalGates.add(gate.id);
    if (!this.options.questions) return;
    if (gate.lock) return this.line(`${gate.title}.`);
    if (gate.approval) return this.line(`${gate.title}. ${gate.prompt}`);
    if (gate.hosts.length === 0 || gate.hosts.some(({ prompt }) => prompt === undefined)) this.line(gate.prompt);
    for (const { name, prompt } of gate.hosts) if (prompt !== undefined) this.line(`[${name}]: ${prompt}`);
  }

  private answered({ gate, action, hosts, by, input, emergency }: EventOf<'gate.answered'>): void {
    if (this.approvalGates.has(gate)) {
      const said = `${action === 'continue' ? 'Approved' : 'Rejected'} by ${by}${emergency ? `, in an emergency: ${emergency}` : '.'}`;
      return this.options.questions ? this.line(said) : this.options.writeError(`${this.paint(said, 'warning')}\n`);
    }
    if (this.options.questions && input) this.line(`Typed: ${input}`);
    if (!UNREMARKABLE.has(by))
      this.line(`${ANSWERS[action]} by ${by}${hosts.length > 0 ? ` for ${hosts.join(', ')}` : ''}.`);
  }

  private recap(body: Body<Value> | undefined): void {
    if (!body?.recap) return;
    this.banner('PLAY RECAP');
    for (const line of formatRecap(body.recap, this.paint)) this.options.write(line);
    if (this.display.showCustomStats && body.stats instanceof Dict && body.stats.size > 0) {
      this.banner('CUSTOM STATS:');
      this.options.write(formatStats(body.stats, this.paint, this.display));
    }
    if (this.dryRun) this.banner('DRY RUN');
    this.times();
  }
}
