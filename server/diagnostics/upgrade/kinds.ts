import type { Expression, Statement } from '../../template/ast.ts';
import { parseTemplate } from '../../template/parse.ts';
import { InputError } from '../../values/errors.ts';
import { Dict, Float, isInt, TemplateText, type Value, VaultText } from '../../values/model.ts';
import { shortName } from '../../values/plugin-names.ts';

export type Kind = 'boolean' | 'number' | 'text' | 'list' | 'dict' | 'none' | 'range' | 'nothing';

function byName(names: Partial<Record<Kind, string>>): Map<string, Kind> {
  return new Map(
    Object.entries(names).flatMap(([kind, list]) => list.split(' ').map((name) => [name, kind as Kind] as const)),
  );
}

const FILTERS = byName({
  boolean: 'bool',
  number: 'abs count float human_to_bytes int length log pow root round sum wordcount',
  text:
    'b64decode b64encode basename capitalize dirname format hash indent join lower quote regex_replace replace ' +
    'string title to_json to_nice_json to_nice_yaml to_yaml tojson trim upper',
  list:
    'dict2items difference flatten intersect list map regex_findall reject rejectattr select selectattr sort split ' +
    'union unique zip',
  dict: 'combine items2dict',
});
const METHODS = byName({
  boolean: 'startswith endswith',
  number: 'count find index',
  text: 'format join lower lstrip replace rstrip strip upper',
  list: 'split splitlines',
});
/** Of registered results. */
const FIELDS = byName({ number: 'rc matched', text: 'stdout stderr', list: 'stdout_lines stderr_lines results files' });
const TEXT_LOOKUPS = new Set(['env', 'file', 'pipe', 'password']);

export function statementsOf({ source }: TemplateText): Statement[] {
  try {
    return parseTemplate(source).body;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

export function onlyExpression(body: readonly Statement[]): Expression | undefined {
  const [first] = body;
  return body.length === 1 && first?.kind === 'output' && first.values.length === 1 ? first.values[0] : undefined;
}

/** Tells which kinds of value an expression can give, as far as the project shows it. What is unknown is left out. */
export class Kinds {
  private readonly underway = new Set<TemplateText>();
  private readonly known = new Map<TemplateText, Kind[]>();

  constructor(
    private readonly variables: ReadonlyMap<string, readonly Value[]>,
    private readonly registered: ReadonlySet<string>,
  ) {}

  of(node: Expression): Kind[] {
    return [...new Set(this.possible(node))];
  }

  /** The values that the project gives `name` or `name.key`. */
  written(node: Expression): readonly Value[] {
    if (node.kind === 'name') return this.variables.get(node.name) ?? [];
    if (node.kind !== 'attribute' && node.kind !== 'item') return [];
    const key = node.kind === 'attribute' ? node.name : node.key.kind === 'constant' ? node.key.value : null;
    return this.written(node.object).flatMap((value) =>
      value instanceof Dict && value.has(key) ? [value.get(key) ?? null] : [],
    );
  }

  private possible(node: Expression): Kind[] {
    switch (node.kind) {
      case 'constant':
        return this.ofValue(node.value);
      case 'name':
      case 'item':
        return this.written(node).flatMap((value) => this.ofValue(value));
      case 'attribute': {
        const field = node.object.kind === 'name' && this.registered.has(node.object.name) && FIELDS.get(node.name);
        return field ? [field] : this.written(node).flatMap((value) => this.ofValue(value));
      }
      case 'list':
      case 'tuple':
        return ['list'];
      case 'dict':
        return ['dict'];
      case 'concat':
        return ['text'];
      case 'test':
      case 'not':
      case 'compare':
        return ['boolean'];
      case 'negate':
      case 'positive':
        return ['number'];
      case 'slice':
        return this.of(node.object);
      case 'and':
        return [...this.of(node.left), ...this.of(node.right)];
      case 'or':
        return [...this.of(node.left).filter((kind) => kind !== 'none'), ...this.of(node.right)];
      case 'conditional':
        return [...this.of(node.whenTrue), ...(node.whenFalse ? this.of(node.whenFalse) : (['nothing'] as const))];
      case 'arithmetic': {
        if (!['+', '*', '%'].includes(node.operator)) return ['number'];
        const [left, right] = [this.of(node.left), this.of(node.right)];
        return (left.length > 0 || node.operator === '%' ? left : right).filter((kind) => kind !== 'none');
      }
      case 'filter':
        return this.ofFilter(node.input, shortName(node.call.name), node.call.args.positional);
      case 'call':
        return ofCall(node.callee, node.args.positional[0]);
    }
  }

  private ofFilter(input: Expression, name: string, args: Expression[]): Kind[] {
    if (name === 'regex_search') return args.length > 1 ? ['list', 'none'] : ['text', 'none'];
    if (name === 'ternary') return args.flatMap((branch) => this.of(branch));
    if (name === 'mandatory') return this.of(input);
    if (name !== 'default' && name !== 'd') return [FILTERS.get(name) ?? []].flat();
    const given = this.of(input).filter((kind) => args.length < 2 || kind !== 'none');
    return [...given, ...(args[0] ? this.of(args[0]) : (['text'] as const))];
  }

  ofValue(value: Value): Kind[] {
    if (value instanceof TemplateText) return this.ofTemplate(value);
    if (typeof value === 'string' || value instanceof VaultText) return ['text'];
    if (typeof value === 'boolean') return ['boolean'];
    if (value === null) return ['none'];
    if (isInt(value) || value instanceof Float) return ['number'];
    return Array.isArray(value) ? ['list'] : value instanceof Dict ? ['dict'] : [];
  }

  private ofTemplate(text: TemplateText): Kind[] {
    const known = this.known.get(text);
    if (known || this.underway.has(text)) return known ?? [];
    this.underway.add(text);
    const body = statementsOf(text);
    const only = onlyExpression(body);
    const kinds: Kind[] = only ? this.of(only) : body.some(({ kind }) => kind === 'text') ? ['text'] : [];
    this.known.set(text, kinds);
    return kinds;
  }
}

function ofCall(callee: Expression, first: Expression | undefined): Kind[] {
  if (callee.kind === 'attribute') return [METHODS.get(callee.name) ?? []].flat();
  if (callee.kind !== 'name') return [];
  if (callee.name === 'range') return ['range'];
  if (callee.name === 'query' || callee.name === 'q') return ['list'];
  const plugin = first?.kind === 'constant' && typeof first.value === 'string' ? shortName(first.value) : '';
  return callee.name === 'lookup' && TEXT_LOOKUPS.has(plugin) ? ['text'] : [];
}
