import { handlerKey } from '../../../shared/run-state/endings.ts';
import { relative } from 'node:path';
import type { HandlerName } from '../../../shared/events.ts';
import type { Task } from '../../playbook/types.ts';
import { str } from '../../values/repr.ts';
import type { Outline } from '../identity/outline.ts';
import { shortDigest } from '../journal/codec.ts';
import type { Debt, World } from '../world.ts';

/** The handlers of a play, in the order in which they run. Included roles add theirs at the end. */
export class Handlers {
  readonly all: Task[] = [];
  private readonly names = new Map<Task, string | undefined>();
  /** Each call of `add` brings its own. */
  private readonly outlines = new Map<Task, Outline>();
  private readonly found = new Map<string, Task[]>();

  /** `nameOf` renders a handler's name, and gives undefined where it has none or it cannot be rendered. */
  constructor(
    private readonly world: Pick<World, 'directory' | 'fingerprint'>,
    private readonly nameOf: (handler: Task, index: number) => string | undefined,
  ) {}

  add(handlers: readonly Task[], outline: Outline): void {
    for (const handler of handlers) {
      if (this.names.has(handler)) continue;
      this.outlines.set(handler, outline);
      this.names.set(handler, this.nameOf(handler, this.all.length));
      this.all.push(handler);
      this.found.clear();
    }
  }

  /** The handler of that name, and all that listen to it. Of listeners that share a name, only one. */
  notifiedBy(notification: string): readonly Task[] {
    let handlers = this.found.get(notification);
    if (handlers) return handlers;
    const named = this.all.filter((handler) => this.spellings(handler).includes(notification));
    const listeners = new Map<Task | string, Task[]>();
    for (const handler of this.all.filter((each) => this.topics(each).includes(notification))) {
      const name = this.names.get(handler) ?? handler;
      listeners.set(name, [...(listeners.get(name) ?? []), handler]);
    }
    handlers = [named, ...listeners.values()].flatMap((namesakes) => this.winner(namesakes) ?? []);
    this.found.set(notification, handlers);
    return handlers;
  }

  /** The name under which it is notified, which is its title too. */
  nameFor(handler: Task): string | undefined {
    return this.names.get(handler);
  }

  outlineOf(handler: Task): Outline {
    return this.outlines.get(handler) as Outline;
  }

  describe(handler: Task): HandlerName {
    const written = writtenName(handler, this.world.directory);
    const name = this.names.get(handler) ?? written.name;
    return name === written.name ? written : { ...written, name, rendered: this.world.fingerprint(name).slice(0, 16) };
  }

  /** What pays a debt: the handler that has it, although it may have been renamed, or else its namesakes. */
  meantBy({ handler: owed, node }: Debt): Task[] {
    const same = this.all.filter((handler) => this.outlineOf(handler).get(handler)?.id === node);
    if (same.length > 0) return same;
    const namesakes = this.all.filter((handler) => handlerKey(this.describe(handler)) === handlerKey(owed));
    const named = this.winner(namesakes.filter((handler) => this.names.get(handler) !== undefined));
    return named ? [named] : namesakes;
  }

  /** The copy of a named handler that runs in its place, now that its role may have been included again. */
  heirOf(handler: Task): Task {
    const name = this.names.get(handler);
    if (name === undefined) return handler;
    const { file, line, column } = handler.position;
    const isCopy = (other: Task): boolean =>
      this.names.get(other) === name &&
      other.position.file === file &&
      other.position.line === line &&
      other.position.column === column;
    return this.winner(this.all.filter(isCopy)) ?? handler;
  }

  /** Those that a task notifies by names which are no templates. */
  namedIn({ context }: Task): Task[] {
    return [context.keywords.notify]
      .flat()
      .flatMap((topic) => (typeof topic === 'string' ? this.notifiedBy(topic) : []));
  }

  /** Every name and topic that can be notified. */
  known(): string[] {
    return this.all.flatMap((handler) => [...this.spellings(handler), ...this.topics(handler)]);
  }

  private spellings(handler: Task): string[] {
    const name = this.names.get(handler);
    return name === undefined ? [] : withRole(handler, name);
  }

  private topics(handler: Task): string[] {
    return handler.listen.flatMap((topic) => withRole(handler, topic));
  }

  /** Of handlers with one name, Ansible takes the first in the last group that has one. */
  private winner(namesakes: readonly Task[]): Task | undefined {
    const last = namesakes.at(-1);
    if (!last) return undefined;
    return namesakes.find(
      (handler) =>
        handler.handlerGroup === last.handlerGroup &&
        handler.context.role === last.context.role &&
        this.outlines.get(handler) === this.outlines.get(last),
    );
  }
}

function withRole({ context: { role } }: Task, name: string): string[] {
  return role ? [name, `${role.shortName} : ${name}`, `${role.name} : ${name}`] : [name];
}

/** What a handler is called before any template is rendered. One without a name goes by its first topic. */
export function writtenName(handler: Task, directory: string): HandlerName {
  const name = str(handler.name ?? handler.listen[0] ?? handler.spelling);
  const source = handler.context.role?.shortName ?? relative(directory, handler.position.file);
  return { name, source, written: shortDigest(JSON.stringify([source, name])) };
}
