import { StringDecoder } from 'node:string_decoder';
import type { Position } from '../../../shared/position.ts';
import type { Settings } from '../../config/settings.ts';
import type { ActionContext, TaskContext } from '../../modules/types.ts';
import type { Task } from '../../playbook/types.ts';
import type { ProjectFiles } from '../../project/files.ts';
import type { Templar } from '../../template/types.ts';
import { str } from '../../values/repr.ts';
import type { HostScope } from '../../vars/scope.ts';
import type { HostStep } from '../host-step.ts';
import type { Call } from '../journal/entries.ts';
import type { Keywords } from '../keywords.ts';
import { lateDefaults } from './arguments.ts';
import { isHidden } from './policy.ts';

type Stream = 'stdout' | 'stderr';

/** Output is sent this often. A command that ends sooner has it only in its result. */
const OUTPUT_INTERVAL_MS = 200;

/** The task, as a module sees it during one attempt. */
export class ModuleContext implements ActionContext {
  readonly hostName: string;
  readonly action: string;
  readonly position: Position;
  readonly check: boolean;
  readonly diff: boolean;
  readonly verbosity: number;
  readonly environment: Readonly<Record<string, string>>;
  readonly async: TaskContext['async'];
  readonly signal: AbortSignal;
  readonly templar: Templar;
  readonly scope: HostScope;
  readonly settings: Settings;
  readonly rolePath: string | undefined;
  readonly playbookDir: string;
  readonly connection: TaskContext['connection'];
  readonly hidden: boolean;
  readonly delegated: boolean;
  readonly defaultsOf: TaskContext['defaultsOf'];
  review: ActionContext['review'];
  brokeOff: ActionContext['brokeOff'];
  /** Its task is over, so that a job in the background has no cell to report to. */
  private closed = false;
  /** What the module has warned of, which its registered result repeats. */
  readonly warnings: string[] = [];
  private unsent: [Stream, Buffer][] = [];
  private decoders: Record<Stream, StringDecoder> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly at: HostStep,
    task: Task,
    keywords: Keywords,
    call: Call,
    signal: AbortSignal,
  ) {
    const { options, templar, settings } = at.world;
    this.hostName = at.host;
    this.action = str(task.spelling);
    this.position = task.position;
    this.delegated = call.delegate !== undefined;
    this.check = call.check;
    this.diff = call.diff;
    this.verbosity = options.verbosity;
    this.environment = call.environment ?? {};
    this.async = call.async;
    this.connection = call.connection;
    this.signal = signal;
    this.templar = templar;
    this.scope = keywords.scope;
    this.settings = settings;
    this.rolePath = task.context.role?.path;
    this.playbookDir = at.batch.play.directory;
    this.hidden = isHidden(at, keywords);
    this.defaultsOf = (module) => lateDefaults(at, task, keywords, call.action, module);
  }

  /** Notes what is read against the step. */
  get files(): ProjectFiles {
    return this.at.reads.files;
  }

  get searchPath(): string[] {
    return this.scope.searchPath();
  }

  // Arrow functions, so that a module may take them out of the context.
  readonly warn = (message: string): void => {
    this.warnings.push(message);
    this.at.world.warn(this.hidden ? 'A no_log task gave a warning.' : message, this.position);
  };

  readonly secret = (text: string): void => {
    this.at.world.recording.secret(text);
    this.scope.handled(text);
  };

  readonly waiting = (label: string, until?: number): void => {
    if (this.closed) return;
    this.at.announced = true;
    this.at.world.recording.emit({
      type: 'host.waiting',
      ...this.about(),
      label: this.hidden ? 'waiting' : label,
      until,
    });
  };

  readonly output = (stream: Stream, chunk: Buffer): void => {
    if (this.hidden || this.closed) return;
    this.unsent.push([stream, chunk]);
    this.timer ??= setTimeout(() => this.send(), OUTPUT_INTERVAL_MS);
  };

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
    if (this.decoders) this.send();
  }

  private send(): void {
    this.timer = undefined;
    this.decoders ??= { stdout: new StringDecoder(), stderr: new StringDecoder() };
    const unsent = this.unsent.splice(0);
    for (const stream of ['stdout', 'stderr'] as const) {
      const chunks = unsent.flatMap(([each, chunk]) => (each === stream ? [chunk] : []));
      const output = this.decoders[stream].write(Buffer.concat(chunks));
      if (output) this.at.world.recording.emit({ type: 'host.output', ...this.about(), stream }, { output });
    }
  }

  private about(): { task: number; host: string } {
    return { task: this.at.row.number, host: this.at.host };
  }
}
