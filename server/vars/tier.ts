import type { Value } from '../values/model.ts';
import type { VarLayer } from '../values/origin.ts';

const INDEX_FROM = 12;

/** Layers that never change, lowest first. Many of them, as in a play of a hundred roles, are searched by an index. */
export class Tier {
  private index: Map<Value, Value> | undefined;

  constructor(readonly layers: readonly VarLayer[]) {}

  get(name: string): Value | undefined {
    if (this.layers.length < INDEX_FROM) return topmost(this.layers, name);
    this.index ??= new Map(this.layers.flatMap((layer) => layer.vars.entries()));
    return this.index.get(name);
  }
}

export function topmost(layers: readonly VarLayer[], name: string): Value | undefined {
  for (let index = layers.length - 1; index >= 0; index--) {
    const value = layers[index]?.vars.get(name);
    if (value !== undefined) return value;
  }
  return undefined;
}
