import { Dict, OMIT, Tuple, TemplateText, type Value, VaultText } from '../values/model.ts';
import { Undefined } from '../values/undefined.ts';

/**
 * A dict that works out its members when they are read, such as `hostvars`. They are already rendered, or lazy as
 * `Templar.variable` gives them. It is walked only where a result needs all of it.
 */
export abstract class LiveDict extends Dict {
  abstract override get(key: Value): Value | undefined;
  abstract override has(key: Value): boolean;
  abstract override keys(): Value[];
  override get size(): number {
    return this.keys().length;
  }
}

type Convert = (member: Value) => Value;

/** A view of a dict that converts each member when it is first read. Changes go to a copy. */
export class LazyDict extends LiveDict {
  private converted: Dict | undefined;
  private copied = false;

  constructor(
    private source: Dict,
    private readonly convert: Convert,
  ) {
    super();
  }

  override get size(): number {
    return this.source.size;
  }
  get(key: Value): Value | undefined {
    const known = this.converted?.get(key);
    if (known !== undefined) return known;
    const member = this.source.get(key);
    if (typeof member !== 'object' || member === null) return member;
    const value = this.convert(member);
    (this.converted ??= new Dict()).set(key, value);
    return value;
  }
  has(key: Value): boolean {
    return this.source.has(key);
  }
  keys(): Value[] {
    return this.source.keys().map(plainKey);
  }
  override set(key: Value, value: Value): this {
    this.ownSource().set(key, value);
    (this.converted ??= new Dict()).set(key, value);
    return this;
  }
  override delete(key: Value): boolean {
    this.converted?.delete(key);
    return this.ownSource().delete(key);
  }
  override copy(): Dict {
    const copy = new LazyDict(this.source, this.convert);
    copy.converted = this.converted?.copy();
    this.copied = false;
    return copy;
  }

  /** Whether it shows `hostvars` or its kin, and has not been changed. */
  get ofVariables(): boolean {
    return holdsVariables(this.source);
  }

  /** A member as it was set. */
  written(key: Value): Value | undefined {
    return this.source instanceof LazyDict ? this.source.written(key) : this.source.get(key);
  }

  /** The members that have been read, and the others as they were set. */
  settledEntries(): [Value, Value][] {
    return this.keys().map((key) => [key, (this.converted?.has(key) ? this.converted : this.source).get(key) ?? null]);
  }

  private ownSource(): Dict {
    if (!this.copied) this.source = this.source.copy();
    this.copied = true;
    return this.source;
  }
}

/** The keys of a dict are never rendered. */
export function plainKey(key: Value): Value {
  return key instanceof TemplateText ? key.source : key;
}

/** Stands in a lazy list for an item that has not been converted yet. */
class Unread {
  constructor(
    readonly member: Value,
    readonly read: () => Value,
  ) {}
}

const SLOTS = Symbol('slots');
type Slots = (Value | Unread)[];

/** The Vault values of a lazy list that have been read, by their texts. */
const opened = new WeakMap<Slots, Map<Value, Value>>();

const READ_ON_DEMAND: ProxyHandler<Slots> = {
  get(slots, property): unknown {
    if (property === SLOTS) return slots;
    const slot: unknown = Reflect.get(slots, property);
    if (!(slot instanceof Unread)) return slot;
    const value = slot.read();
    Reflect.set(slots, property, value);
    if (slot.member instanceof VaultText) {
      opened.set(slots, (opened.get(slots) ?? new Map<Value, Value>()).set(value, slot.member));
    }
    return value;
  },
};

/** A copy of a list that converts each item when it is first read. `Array.isArray` holds for it. */
export function lazyList(source: readonly Value[], convert: Convert): Value[] {
  const slots = (slotsOf(source) ?? source).map((slot, index) => {
    if (typeof slot !== 'object' || slot === null) return slot;
    if (slot instanceof Unread) return new Unread(slot.member, () => convert(source[index] ?? null));
    return new Unread(slot, () => convert(slot));
  });
  const vaults = opened.get(slotsOf(source) ?? slots);
  if (vaults) opened.set(slots, new Map(vaults));
  return new Proxy(slots, READ_ON_DEMAND) as Value[];
}

function slotsOf(list: readonly Value[]): Slots | undefined {
  return (list as { [SLOTS]?: Slots })[SLOTS];
}

/** The member of a variable's dict or list as it was set, where that is still known. */
export function writtenMember(parent: Value, key: Value): Value | undefined {
  if (parent instanceof LazyDict) return parent.written(key);
  const slots = Array.isArray(parent) ? slotsOf(parent) : undefined;
  if (!slots || typeof key !== 'number') return undefined;
  const slot = slots[key] ?? null;
  return slot instanceof Unread ? slot.member : opened.get(slots)?.get(slot);
}

/** `hostvars`, a host in it and their kin, as opposed to the value of a variable. */
export function holdsVariables(value: Value | undefined): value is LiveDict {
  return value instanceof LiveDict && (!(value instanceof LazyDict) || value.ofVariables);
}

export function isLazy(value: Value): boolean {
  return Array.isArray(value) ? slotsOf(value) !== undefined : value instanceof LiveDict;
}

const copiedLists = new WeakSet<Value[]>();

export function isPrivateCopy(value: Value): boolean {
  return Array.isArray(value) ? copiedLists.has(value) : value instanceof LazyDict;
}

/** A copy for a template to change. It is made level by level, as far as the template reads. */
export function privateCopy(value: Value): Value {
  if (Array.isArray(value)) {
    const flat = !isLazy(value) && !value.some(Array.isArray);
    const copy = flat ? value.map(privateCopy) : lazyList(value, privateCopy);
    copiedLists.add(copy);
    return copy;
  }
  if (value instanceof Tuple) return new Tuple(value.items.map(privateCopy));
  return value instanceof Dict ? new LazyDict(value, privateCopy) : value;
}

const inertness = new WeakMap<object, boolean>();
const SMALL = 8;

/** Whether rendering would leave a value as it is. The answer is kept, so the value must not be changed later. */
export function isInert(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return true;
  if (!Array.isArray(value) && !(value instanceof Dict)) {
    const active = value instanceof TemplateText || value instanceof VaultText || value instanceof Undefined;
    return !active && !(value instanceof Tuple) && value !== OMIT;
  }
  const known = inertness.get(value);
  if (known !== undefined) return known;
  if (isLazy(value)) return false;
  const members = Array.isArray(value) ? value : [...value.keys(), ...value.values()];
  const inert = members.every(isInert);
  if (members.length > SMALL || members.some((member) => typeof member === 'object')) inertness.set(value, inert);
  return inert;
}

export function isKnownInert(container: Dict | Value[]): boolean {
  return inertness.get(container) === true;
}

/** What has been rendered so far of a lazy value, and the rest as it was set. It evaluates nothing. */
export function settled(value: Value): Value {
  if (value instanceof Undefined) return `<undefined: ${value.message}>`;
  if (value instanceof Tuple) return value.items.map(settled);
  if (Array.isArray(value)) {
    if (isKnownInert(value)) return value;
    return (slotsOf(value) ?? value).map((slot) => settled(slot instanceof Unread ? slot.member : slot));
  }
  if (!(value instanceof Dict) || isKnownInert(value)) return value;
  if (value instanceof LiveDict && !(value instanceof LazyDict)) return `<${value.size} entries, read on demand>`;
  const entries = value instanceof LazyDict ? value.settledEntries() : value.entries();
  return new Dict(entries.map(([key, member]) => [key, settled(member)]));
}
