// What a value is sure to read when it is rendered, told without rendering it: a lookup may act.
import type { Expression } from '../template/ast.ts';
import { parseTemplate } from '../template/parse.ts';
import { ifItLoads } from '../values/errors.ts';
import { Dict, TemplateText, type Value, VaultText } from '../values/model.ts';

/** A variable and the keys into it. Unless it is `whole`, only some members of a list or dict may be looked at. */
interface Read {
  name: string;
  keys: Value[];
  whole: boolean;
}

/** Opens each Vault value that is sure to be read, and so throws at one that is locked. */
export class SureReads {
  private readonly parsed = new Map<string, Read[]>();

  /** `variable` gives undefined where it is not known what a name will hold. */
  open(value: Value | undefined, variable: (name: string) => Value | undefined): void {
    const seen = new Set<Value>();
    const follow = (at: Value | undefined, keys: readonly Value[], whole: boolean): void => {
      if (at instanceof VaultText) return void at.decrypt();
      if (at instanceof TemplateText) {
        if (seen.has(at)) return;
        seen.add(at);
        for (const read of this.readsOf(at.source)) {
          // Which part of what it gives is looked at is not followed through a template.
          follow(variable(read.name), read.keys, read.whole && whole && keys.length === 0);
        }
        seen.delete(at);
      } else if (keys[0] !== undefined) {
        const member = at instanceof Dict ? at.get(keys[0]) : Array.isArray(at) ? at[Number(keys[0])] : undefined;
        follow(member, keys.slice(1), whole);
      } else if (whole && (at instanceof Dict || Array.isArray(at)) && !seen.has(at)) {
        seen.add(at);
        for (const member of at.values()) follow(member, [], true);
      }
    };
    follow(value, [], true);
  }

  private readsOf(text: string): Read[] {
    let reads = this.parsed.get(text);
    if (reads) return reads;
    const body = ifItLoads(() => parseTemplate(text).body) ?? [];
    // A statement may give a name another meaning, or hand the rest to another template.
    const bound = new Set(
      text
        .match(/\{%[-+]?\s*(?:set|import|from|macro|extends)\b[^=%]*/g)
        ?.join(' ')
        .match(/\w+/g),
    );
    const outputs = body.flatMap((each) => (each.kind === 'output' && !bound.has('extends') ? each.values : []));
    reads = outputs.flatMap((output) => readsIn(output, true)).filter(({ name }) => !bound.has(name));
    this.parsed.set(text, reads);
    return reads;
  }
}

function readsIn(expression: Expression, whole: boolean): Read[] {
  const path = pathOf(expression);
  if (path) return [{ ...path, whole }];
  switch (expression.kind) {
    case 'filter':
      return expression.call.name.endsWith('type_debug') ? [] : readsIn(expression.input, false);
    case 'concat':
      return expression.items.flatMap((item) => readsIn(item, false));
    case 'arithmetic':
      return [expression.left, expression.right].flatMap((side) => readsIn(side, false));
    default:
      return [];
  }
}

function pathOf(expression: Expression): Omit<Read, 'whole'> | undefined {
  if (expression.kind === 'name') return { name: expression.name, keys: [] };
  if (expression.kind !== 'attribute' && expression.kind !== 'item') return undefined;
  const path = pathOf(expression.object);
  if (expression.kind === 'attribute') return path && { ...path, keys: [...path.keys, expression.name] };
  return path && expression.key.kind === 'constant'
    ? { ...path, keys: [...path.keys, expression.key.value] }
    : undefined;
}
