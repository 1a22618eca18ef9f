const PROBE_RUN = 9;
const REMOVED = Symbol('removed');

/**
 * A set of integers that lists them in the order in which Python's `set` does. That order is the same on every run,
 * so it is in files that Ansible has written, such as lists of ports, and another would show as a change.
 */
export class IntegerSet {
  private slots: (number | typeof REMOVED | undefined)[] = Array.from({ length: 8 });
  private size = 0;
  /** Slots that are, or once were, in use. */
  private filled = 0;

  constructor(members: readonly number[] = []) {
    for (const member of members) this.add(member);
  }

  list(): number[] {
    return this.slots.filter((slot) => typeof slot === 'number');
  }

  union(other: IntegerSet): IntegerSet {
    return this.copy().merge(other);
  }

  intersection(other: IntegerSet): IntegerSet {
    const [larger, smaller] = other.size > this.size ? [other, this] : [this, other];
    return new IntegerSet(smaller.list().filter((member) => larger.has(member)));
  }

  difference(other: IntegerSet): IntegerSet {
    if (this.size >> 2 <= other.size) return new IntegerSet(this.list().filter((member) => !other.has(member)));
    const rest = this.copy();
    for (const member of other.list()) rest.remove(member);
    if (rest.filled - rest.size > (rest.slots.length - 1) / 4) rest.grow();
    return rest;
  }

  symmetricDifference(other: IntegerSet): IntegerSet {
    const result = other.copy();
    for (const member of this.list()) if (!result.remove(member)) result.add(member);
    return result;
  }

  private copy(): IntegerSet {
    return new IntegerSet().merge(this);
  }

  private merge(other: IntegerSet): this {
    if (this.isCrowded(other.size)) this.resize((this.size + other.size) * 2);
    if (this.filled === 0 && this.slots.length === other.slots.length) {
      [this.slots, this.size, this.filled] = [[...other.slots], other.size, other.filled];
    } else for (const member of other.list()) this.add(member);
    return this;
  }

  private has(member: number): boolean {
    return this.slots[this.place(member)] === member;
  }

  private add(member: number): void {
    const place = this.place(member);
    const previous = this.slots[place];
    if (previous === member) return;
    this.slots[place] = member;
    this.size++;
    if (previous === REMOVED) return;
    this.filled++;
    if (this.isCrowded(0)) this.grow();
  }

  remove(member: number): boolean {
    if (!this.has(member)) return false;
    this.slots[this.place(member)] = REMOVED;
    this.size--;
    return true;
  }

  private isCrowded(more: number): boolean {
    return (this.filled + more) * 5 >= (this.slots.length - 1) * 3;
  }

  private grow(): void {
    this.resize(this.size * (this.size > 50_000 ? 2 : 4));
  }

  private resize(least: number): void {
    const members = this.list();
    let length = 8;
    while (length <= least) length *= 2;
    this.slots = Array.from({ length });
    for (const member of members) this.slots[this.place(member)] = member;
    this.filled = this.size;
  }

  /** The slot that holds the member, or else the one that it would take. */
  private place(member: number): number {
    const mask = this.slots.length - 1;
    let perturbation = BigInt.asUintN(64, BigInt(member === -1 ? -2 : member));
    let reusable: number | undefined;
    for (let start = Number(perturbation & BigInt(mask)); ; ) {
      for (let index = start; index <= (start + PROBE_RUN <= mask ? start + PROBE_RUN : start); index++) {
        const slot = this.slots[index];
        if (slot === member) return index;
        if (slot === undefined) return reusable ?? index;
        if (slot === REMOVED) reusable = index;
      }
      perturbation >>= 5n;
      start = (start * 5 + 1 + Number(perturbation & BigInt(mask))) & mask;
    }
  }
}
