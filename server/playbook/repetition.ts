import { parseExpression } from '../template/parse.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { TemplateText, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import type { Position } from '../../shared/position.ts';
import { checkVariableName, type Entry, isText, kindOf, malformed } from './entry.ts';
import { LOOP_CONTROL_KEYWORDS } from './keywords.ts';
import type { Session } from './site.ts';
import type { Loop, Retry } from './types.ts';

export function isLoopKeyword(key: Value): key is string {
  return key === 'loop' || key === 'foreach' || (typeof key === 'string' && key.startsWith('with_'));
}

/** The loop and the retries of a task or block. */
export function readRepetition(entry: Entry, session: Session): { loop: Loop | undefined; retry: Retry | undefined } {
  const control = entry.mapping('loop_control');
  control?.allowOnly(LOOP_CONTROL_KEYWORDS, '"loop_control"');
  const loop = readLoop(entry, control, session);
  const until = entry.items('until');
  const retries = entry.get('retries');
  const scope = control && readUntilScope(control);
  const retried = until.length > 0 || retries !== undefined;
  if (control && scope && !(retried && loop)) {
    throw malformed('"until_scope" needs both a loop and "until" or "retries".', control.keyAt('until_scope'));
  }
  return { loop, retry: retried ? { until, retries, delay: entry.get('delay'), scope } : undefined };
}

function readUntilScope(control: Entry): Retry['scope'] {
  const scope = control.get('until_scope');
  if (scope === undefined || scope === 'item' || scope === 'loop') return scope;
  throw malformed(`"until_scope" must be "item" or "loop", not "${str(scope)}".`, control.at('until_scope'));
}

function readLoop(entry: Entry, control: Entry | undefined, session: Session): Loop | undefined {
  const [key, second] = entry.fields
    .keys()
    .filter(isLoopKeyword)
    .filter((name) => name !== 'loop' || entry.get(name) !== undefined);
  if (key === undefined) return undefined;
  // Ansible lets a later `loop` replace the terms of a `with_*`.
  const replaced = second === 'loop' && key.startsWith('with_');
  if (replaced) session.warn(`"loop" replaces the value of "${key}". Keep one of them.`, entry.keyAt(second));
  else if (second !== undefined) {
    throw malformed(
      `"${key}" and "${second}" are two loops in one place.`,
      entry.keyAt(second),
      'To nest them, put the outer one on a block.',
    );
  }
  const value = entry.get(replaced ? 'loop' : key);
  const position = entry.at(key);
  if (value === undefined) throw new InputError(`"${key}" has no value.`, { position: entry.keyAt(key) });
  const foreach = key === 'foreach' ? readForeach(value, position) : undefined;
  if (foreach && control?.has('loop_var')) {
    throw malformed('"foreach" names its variable itself.', control.keyAt('loop_var'), 'Remove "loop_var".');
  }
  return {
    source: foreach ? { kind: 'expression', expression: foreach.expression } : readSource(entry, key, value, session),
    variable: foreach?.name ?? control?.text('loop_var') ?? 'item',
    indexVariable: control?.text('index_var'),
    label: control?.get('label'),
    pause: control?.get('pause'),
    extended: control?.get('extended'),
    extendedAllItems: control?.get('extended_allitems'),
    breakWhen: control?.items('break_when') ?? [],
    position,
  };
}

function readSource(entry: Entry, key: string, value: Value, { warn, lookups }: Session): Loop['source'] {
  if (key === 'loop') {
    if (typeof value === 'string') {
      warn(
        `"loop" needs a list, so this task fails if it is reached. For a variable, write loop: "{{ ${value} }}".`,
        entry.at(key),
      );
    }
    return { kind: 'list', value };
  }
  if (key === 'with_nested_dependents') return { kind: 'dependent', levels: readLevels(entry, key) };
  const lookup = key.slice('with_'.length);
  if (lookups && lookups.find(lookup) === undefined) {
    const valid = [...lookups.names(), 'nested_dependents'].map((name) => `with_${name}`);
    throw malformed(`"${key}" is no loop: there is no lookup "${lookup}".`, entry.keyAt(key), didYouMean(key, valid));
  }
  return { kind: 'lookup', lookup, terms: value };
}

function readLevels(entry: Entry, key: string): Value[] {
  if (entry.list(key).length === 0) throw malformed(`"${key}" needs at least one list to loop over.`, entry.at(key));
  return entry.items(key).map(({ value, position }) => {
    if (typeof value === 'string') checkExpression(value, position);
    else if (!Array.isArray(value) && !(value instanceof TemplateText)) {
      throw malformed(`Each level of "${key}" must be a list or an expression, not ${kindOf(value)}.`, position);
    }
    return value;
  });
}

const FOREACH_HELP = 'Write "foreach: NAME in EXPRESSION" without braces, such as "foreach: region in regions".';

function readForeach(value: Value, position: Position): { name: string; expression: string } {
  const [, name, expression] = (isText(value) && /^\s*(\S+)\s+in\s+(\S.*)$/s.exec(str(value))) || [];
  if (name === undefined || expression === undefined || expression.startsWith('{{')) {
    throw malformed('"foreach" must be a name, "in" and an expression.', position, FOREACH_HELP);
  }
  checkExpression(expression, position);
  return { name: checkVariableName(name, position), expression: expression.trimEnd() };
}

function checkExpression(expression: string, position: Position): void {
  try {
    parseExpression(expression, position);
  } catch (error) {
    throw error instanceof InputError ? malformed(error.message, position, error.help) : error;
  }
}
