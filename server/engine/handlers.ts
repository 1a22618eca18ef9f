import type { Task } from '../playbook/types.ts';

/** The handlers of a play, in the order in which they run. Included roles add theirs at the end. */
export class Handlers {
  readonly all: Task[] = [];
  private readonly names = new Map<Task, string | undefined>();
  /** Which call of `add` brought each handler. */
  private readonly arrivals = new Map<Task, number>();
  private readonly found = new Map<string, Task[]>();

  /** `nameOf` renders a handler's name, and gives undefined where it has none or it cannot be rendered. */
  constructor(private readonly nameOf: (handler: Task, index: number) => string | undefined) {}

  add(handlers: readonly Task[]): void {
    const arrival = this.all.length;
    for (const handler of handlers) {
      if (this.names.has(handler)) continue;
      this.arrivals.set(handler, arrival);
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
    for (const handler of this.all.filter(({ listen }) => listen.includes(notification))) {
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

  /** Every name and topic that can be notified. */
  known(): string[] {
    return this.all.flatMap((handler) => [...this.spellings(handler), ...handler.listen]);
  }

  private spellings(handler: Task): string[] {
    const name = this.names.get(handler);
    const { role } = handler.context;
    if (name === undefined) return [];
    return role ? [name, `${role.shortName} : ${name}`, `${role.name} : ${name}`] : [name];
  }

  /** Of handlers with one name, Ansible takes the first in the last file that has one. */
  private winner(namesakes: readonly Task[]): Task | undefined {
    const last = namesakes.at(-1);
    return namesakes.find(
      (handler) =>
        handler.position.file === last?.position.file &&
        handler.context.role === last.context.role &&
        this.arrivals.get(handler) === this.arrivals.get(last),
    );
  }
}
