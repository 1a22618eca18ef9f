import type { Play, Task } from '../playbook/types.ts';
import { InputError } from '../values/errors.ts';
import { type Dict, TemplateText } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import type { HostScope } from '../vars/scope.ts';
import { Handlers } from './handlers.ts';
import { itemLayer } from './loop-items.ts';
import type { PlayPlan } from './play-plan.ts';
import type { Run } from './run.ts';
import type { Selection } from './selection.ts';
import type { Slots } from './slots.ts';
import { type Frame, type Step, Walker } from './steps.ts';

export interface Row {
  readonly number: number;
  readonly title: string;
}

/** A play as it runs on one `serial` batch of hosts. */
export class Batch {
  readonly walkers: readonly Walker[];
  readonly handlers = new Handlers((handler, index) => this.handlerName(handler, index));
  /** What hosts that reach a step at different times share, by step key. It stays empty under `linear`. */
  readonly shared = new Map<string, SharedStep>();
  /** How often each title has had a row. */
  readonly titles = new Map<string, number>();
  /** Hosts that failed or vanished in this batch. */
  readonly lost = new Set<string>();
  /** Set where no further batch (`play`), or nothing at all (`run`), may follow. */
  ends: 'play' | 'run' | undefined;

  constructor(
    readonly run: Run,
    readonly play: Play,
    readonly plan: Omit<PlayPlan, 'gatherFrom'> & { number: number; gatherFrom: ReadonlySet<string> },
    readonly selection: Selection,
    readonly key: string,
    readonly hosts: readonly string[],
  ) {
    const present = hosts.filter((host) => !run.failed.has(host) && !run.unreachable.has(host));
    this.walkers = present.map((host) => new Walker(host));
    this.handlers.add(play.handlers);
  }

  keyOf(frame: Frame): string {
    return `${this.key}/${frame.path.join('.')}`;
  }

  scope(host: string, { node, frame }: Step, itemVars?: Dict, pending?: VarLayer): HostScope {
    const locals = itemVars
      ? [...frame.locals, itemLayer(itemVars, node.loop?.position ?? node.position)]
      : frame.locals;
    return this.run.world.variables.scope({ host, play: this.play, task: node, locals, pending });
  }

  /** Takes a host out of this play's lists and out of later plays. Its walk may still have `always` ahead. */
  lose(host: string, cause: 'failed' | 'unreachable'): void {
    this.run[cause].add(host);
    this.lost.add(host);
    this.run.world.variables.ofPlay(this.play).remove(host);
  }

  stopAll(): void {
    for (const walker of this.walkers) walker.stop();
  }

  private handlerName(handler: Task, index: number): string | undefined {
    const { name } = handler;
    if (!(name instanceof TemplateText)) return name;
    const { templar, variables, warn } = this.run.world;
    const rendered = this.run.journal.decide(`${this.key}:handler${index}`, () => {
      try {
        return str(templar.resolve(name, variables.scope({ play: this.play, task: handler })));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (handler.listen.length === 0) warn(`This handler cannot be notified: ${error.message}`, handler.position);
        return null;
      }
    });
    return rendered ?? undefined;
  }
}

/** What the hosts at one step have in common. */
export interface SharedStep {
  row?: Row;
  /** In step mode: whether a person let the task run. */
  allowed?: Promise<boolean>;
  throttle?: Slots;
  /** What has been included here, numbered in the order first seen. */
  includeGroups?: Map<string, number>;
}
