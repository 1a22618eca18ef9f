import type { Departure } from '../../shared/events.ts';
import type { Play, Task } from '../playbook/types.ts';
import { InputError } from '../values/errors.ts';
import { type Dict, TemplateText } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';
import { str } from '../values/repr.ts';
import type { HostScope } from '../vars/scope.ts';
import { Handlers } from './handlers/handlers.ts';
import { Notifications } from './handlers/notifications.ts';
import type { PlayOutline } from './identity/outline.ts';
import type { BatchPlace, Row, StepPlace } from './journal/entries.ts';
import type { PlayPlan } from './play-plan.ts';
import { itemLayer } from './repetition/items.ts';
import type { Run } from './run.ts';
import type { Selection } from './selection.ts';
import type { Slots } from './slots.ts';
import type { Frame, Step } from './steps.ts';
import { Walker } from './walker.ts';

/** A play as it runs on one `serial` batch of hosts. */
export class Batch {
  /** What it is known by in a run that continues this one. */
  readonly number: number;
  readonly walkers: readonly Walker[];
  readonly outline: PlayOutline;
  readonly handlers: Handlers;
  /** What hosts that reach a step at different times share, by its path. It stays empty under `linear`. */
  readonly shared = new Map<string, SharedStep>();
  /** Hosts that failed or vanished in this batch. */
  readonly lost = new Set<string>();
  /** Set where no further batch (`play`), or nothing at all (`run`), may follow. */
  ends: 'play' | 'run' | undefined;

  constructor(
    readonly run: Run,
    readonly play: Play,
    readonly plan: Omit<PlayPlan, 'gatherFrom'> & { gatherFrom: ReadonlySet<string> },
    readonly selection: Selection,
    readonly place: BatchPlace,
    readonly hosts: readonly string[],
  ) {
    this.number = plan.countAs?.[place[1]] ?? place[1];
    this.outline = run.outlines.ofPlay(play);
    this.handlers = new Handlers(run.world, (handler, index) => this.handlerName(handler, index));
    const spectators = run.continuation?.spectators(this.outline.play.id, this.number, hosts);
    this.walkers = hosts
      .filter((host) => !run.failed.has(host) && !run.unreachable.has(host))
      .map((host) => {
        const spectator = spectators?.has(host) ?? false;
        return new Walker(host, new Notifications(this, host, spectator), spectator);
      });
  }

  placeOf({ path }: Frame): StepPlace {
    return [this.place[0], this.place[1], path];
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
    this.run.world.variables.ofPlay(this.play).remove(host, cause);
  }

  stopAll(reason: Departure): void {
    // A host that another's failure has taken out of the play is not through, whatever ends its `always`.
    for (const walker of this.walkers) walker.stop(this.lost.has(walker.name) ? 'fatal' : reason);
  }

  private handlerName(handler: Task, index: number): string | undefined {
    const { name } = handler;
    if (!(name instanceof TemplateText)) return name;
    const { templar, variables, warn } = this.run.world;
    const rendered = this.run.journal.decide('handler-name', [...this.place, index], () => {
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
