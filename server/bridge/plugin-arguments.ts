import { LIMITS } from '../../shared/limits.ts';
import { defined, finish } from '../template/finish.ts';
import { holdsVariables, isKnownInert, type LiveDict, plainKey } from '../template/lazy.ts';
import { MISSING_ELSE } from '../template/markers.ts';
import type { Plain } from '../values/convert.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { Dict, OMIT, Tuple, type Value } from '../values/model.ts';
import { repr } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { withoutStandIn } from './variables.ts';
import { UndefinedReference, VariablesReference } from './wire.ts';

/** What Python's `Absent` raises where it is used. */
const USED = /value (\d+) of the arguments is undefined/;

/**
 * The arguments of one call of a filter, test or lookup. `hostvars`, a host in it and `vars` cross as their names
 * alone, and what is undefined as a number: what the plugin does not read must neither fail it nor run its lookups.
 */
export class PluginArguments {
  private readonly dicts: LiveDict[] = [];
  private readonly absent: Undefined[] = [];
  /** What the plugin's latest read has raised. Python gets only its message. */
  private failure: InputError | undefined;

  get anyUndefined(): boolean {
    return this.absent.length > 0;
  }

  /** How many values have stayed on this side so far. */
  get references(): number {
    return this.dicts.length + this.absent.length;
  }

  crossing(value: Value, depth = 0): Value {
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Undefined) return new UndefinedReference(this.absent.push(value) - 1);
    if (value === MISSING_ELSE) return '';
    if (holdsVariables(value)) {
      // Python knows by this name where the implicit localhost is.
      const name = value.has('localhost') ? 'hostvars' : 'variables';
      return new VariablesReference([this.dicts.push(value) - 1, name], value.keys());
    }
    // This reports a value that holds itself.
    if (depth > LIMITS.valueDepth) return finish(value, defined, depth);
    const cross = (member: Value): Value => this.crossing(member, depth + 1);
    if (value instanceof Tuple) return new Tuple(value.items.map(cross));
    if ((!Array.isArray(value) && !(value instanceof Dict)) || isKnownInert(value)) return value;
    if (Array.isArray(value)) return value.filter((item) => item !== OMIT).map(cross);
    return new Dict(value.entries().flatMap(([key, item]) => (item === OMIT ? [] : [[plainKey(key), cross(item)]])));
  }

  /** What the plugin gives, with the undefined values that it has only passed on. */
  returned(value: Value): Value {
    if (value instanceof UndefinedReference) return this.absent[value.index] ?? new Undefined();
    if (value instanceof Tuple)
      return new Tuple(
        value.items.map((item) => this.returned(item)),
        value.names,
      );
    if (Array.isArray(value)) return value.map((item) => this.returned(item));
    if (value instanceof Dict) return new Dict(value.entries().map(([key, item]) => [key, this.returned(item)]));
    return withoutStandIn(value);
  }

  /** Where the plugin has failed over one of its arguments, that one's own error is raised. */
  fail(error: unknown): never {
    const message = messageOf(error);
    this.absent[Number(USED.exec(message)?.[1])]?.fail();
    throw this.failure && message.includes(this.failure.message) ? this.failure : error;
  }

  /** Answers Python's `Variables`. Undefined for a path that does not start at an argument. */
  read(given: Dict): Plain | undefined {
    const [index, , ...keys] = given.get('path') as Value[];
    if (typeof index !== 'number') return undefined;
    try {
      let value: Value | undefined = this.dicts[index];
      for (const key of keys) value = value instanceof Dict ? value.get(key) : undefined;
      if (holdsVariables(value)) return ['names', value.keys()];
      const { length } = this.absent;
      const member = this.crossing(value ?? null);
      return [this.absent.length > length ? 'partly undefined' : 'value', member];
    } catch (error) {
      if (error instanceof InputError) this.failure = error;
      throw error;
    }
  }
}

/** With nothing lazy or undefined in it. */
export function rendered(value: Value): Value {
  if (value instanceof Tuple) return new Tuple(value.items.map(rendered));
  return finish(value, (object) => (object instanceof Undefined ? defined(object) : object));
}

/** Makes a list or dict what a plugin has changed it to. */
export function changeTo(target: Value | undefined, changed: Value): void {
  if (Array.isArray(target) && Array.isArray(changed)) {
    target.length = 0;
    for (const item of changed) target.push(item);
  } else if (target instanceof Dict && changed instanceof Dict) {
    for (const key of target.keys()) if (!changed.has(key)) target.delete(key);
    for (const [key, member] of changed.entries()) {
      // A member that is left alone stays the Vault value that it was written as.
      if (!target.has(key) || repr(target.get(key) ?? null) !== repr(member)) target.set(key, member);
    }
  }
}
