import { defined, finish } from '../template/finish.ts';
import { holdsVariables, type LiveDict } from '../template/lazy.ts';
import type { Plain } from '../values/convert.ts';
import { InputError } from '../values/errors.ts';
import { Dict, Tuple, type Value } from '../values/model.ts';
import { Undefined } from '../values/undefined.ts';
import { VariablesReference } from './wire.ts';

/** Deep enough for a list of hosts' variables, also after `dict2items` or `zip`. */
const SEARCH_DEPTH = 3;

/**
 * The arguments of one call of a filter or test. `hostvars`, a host in it and `vars` cross as their names alone: a
 * variable that the plugin does not read must neither fail it nor run its lookups.
 */
export class PassedVariables {
  private readonly dicts: LiveDict[] = [];
  /** What the plugin's latest read has raised. Python gets only its message. */
  failure: InputError | undefined;

  crossing(value: Value): Value {
    if (value instanceof Tuple) return new Tuple(value.items.map((item) => this.crossing(item)));
    return rendered(this.referred(value, 0));
  }

  /** Answers Python's `Variables`. Undefined for a path that does not start at an argument. */
  read(given: Dict): Plain | undefined {
    const [index, , ...keys] = given.get('path') as Value[];
    if (typeof index !== 'number') return undefined;
    try {
      let value: Value | undefined = this.dicts[index];
      for (const key of keys) value = value instanceof Dict ? value.get(key) : undefined;
      return holdsVariables(value) ? ['names', value.keys()] : ['value', rendered(value ?? null)];
    } catch (error) {
      if (error instanceof InputError) this.failure = error;
      throw error;
    }
  }

  private referred(value: Value, depth: number): Value {
    if (holdsVariables(value)) {
      // Python knows by this name where the implicit localhost is.
      const name = value.has('localhost') ? 'hostvars' : 'variables';
      return new VariablesReference([this.dicts.push(value) - 1, name], value.keys());
    }
    if (depth >= SEARCH_DEPTH) return value;
    if (value instanceof Tuple) return this.referred([...value.items], depth);
    if (Array.isArray(value)) return value.map((item) => this.referred(item, depth + 1));
    if (!(value instanceof Dict)) return value;
    return new Dict(value.entries().map(([key, item]) => [key, this.referred(item, depth + 1)]));
  }
}

/** Nothing lazy or undefined can cross. */
export function rendered(value: Value): Value {
  if (value instanceof Tuple) return new Tuple(value.items.map(rendered));
  return finish(value, (object) => (object instanceof Undefined ? defined(object) : object));
}
