import type { NodeMark, StepIdentity } from '../../../shared/events.ts';
import type { Block, Task } from '../../playbook/types.ts';
import { shortDigest } from '../journal/codec.ts';
import type { Known, Outline } from './outline.ts';

interface Link {
  readonly node: Known;
  readonly turn: string;
  /** The turn as the log has it, which every step below would otherwise work out again. */
  hidden?: string;
}

function hiddenTurn(link: Link, hide: (text: string) => string): string {
  return (link.hidden ??= hide(link.turn).slice(0, 12));
}

function extended(trail: string, { node, turn }: Link): string {
  return shortDigest(JSON.stringify([trail, node.id, turn]));
}

/** The way by which a host came to its steps: the play, and each include, item, attempt and flush of handlers. */
export class Lineage {
  private parallels: ReadonlySet<string> | undefined;

  private constructor(
    /** The same in every run that continues this one. */
    readonly trail: string,
    /** Tells apart hosts that an include has split, each part of which has its own `run_once`. */
    readonly party: string,
    readonly play: Known,
    private readonly chain: readonly Link[],
    private readonly outline: Outline,
  ) {}

  static of(play: Known, outline: Outline): Lineage {
    return new Lineage(play.id, '', play, [], outline);
  }

  known(node: Task | Block): Known {
    return this.outline.get(node) as Known;
  }

  /** An edited task is the step that it was, with another text. */
  revise(written: Task, task: Task, mark: NodeMark): void {
    this.outline.set(task, { ...this.known(written), mark });
  }

  /** Goes into one turn of a node. An include brings an outline of its own. */
  enter(node: Known, turn: string, { outline = this.outline, likeness = '' } = {}): Lineage {
    const party = likeness ? shortDigest(JSON.stringify([this.party, likeness])) : this.party;
    return new Lineage(this.keyOf(node, turn), party, this.play, [...this.chain, { node, turn }], outline);
  }

  /** The same place, for nodes of another outline: each handler has that of the role or play that brought it. */
  within(outline: Outline): Lineage {
    return new Lineage(this.trail, this.party, this.play, this.chain, outline);
  }

  /** The ids of the includes and repeated blocks on the way. */
  enclosing(): string[] {
    return this.chain.map(({ node }) => node.id);
  }

  keyOf(node: Known, turn: string): string {
    return extended(this.trail, { node, turn });
  }

  /** Whether a trail is this one but for the item of one enclosing loop. `loops` are the ways into all their items. */
  isParallel(trail: string, loops: readonly (readonly Lineage[])[]): boolean {
    this.parallels ??= new Set(
      loops.flat().map((item) => this.chain.slice(item.chain.length).reduce(extended, item.trail)),
    );
    return trail !== this.trail && this.parallels.has(trail);
  }

  /** For the log. `hide` keeps an item's digest from telling its value. */
  identity(node: Task | Block, hide: (text: string) => string): StepIdentity {
    const chain = this.chain.map((link) => ({ node: link.node.shown(), turn: hiddenTurn(link, hide) }));
    return { play: this.play.shown(), chain, task: this.known(node).shown() };
  }

  /** Whether a node here is the step that another run's log tells of. */
  leadsTo(node: Task | Block, { play, chain, task }: StepIdentity, hide: (text: string) => string): boolean {
    if (chain.length !== this.chain.length || !this.known(node).is(task) || !this.play.is(play)) return false;
    return this.chain.every((own, index) => {
      const link = chain[index];
      return link?.turn === hiddenTurn(own, hide) && own.node.is(link.node);
    });
  }
}
