import { LIMITS } from '../../../shared/limits.ts';
import type { Position } from '../../../shared/position.ts';
import type { Loop, Task } from '../../playbook/types.ts';
import { subfolderFor } from '../../project/search.ts';
import { collectKept } from '../../template/older/kept-text.ts';
import { InputError } from '../../values/errors.ts';
import { Dict, Tuple, type Value } from '../../values/model.ts';
import type { VarLayer } from '../../values/origin.ts';
import { str, typeName } from '../../values/repr.ts';
import { preview } from '../../vars/readings.ts';
import type { HostScope } from '../../vars/scope.ts';
import { Keywords } from '../keywords.ts';
import type { World } from '../world.ts';
import type { LoopPlan } from './wrappers.ts';

export const CENSORED_LABEL = '(censored due to no_log)';

/** A host's scope with further loop variables. */
export type ScopeWith = (vars?: Dict) => HostScope;

/** Evaluates a loop's list and `loop_control` for one host. */
export function planLoop(world: World, loop: Loop, scopeWith: ScopeWith, action = ''): LoopPlan {
  const control = new Keywords(world.templar, scopeWith(), loop.position);
  const variable = control.text('loop_var', loop.variable) ?? 'item';
  if (!/^[A-Za-z_]\w*$/.test(variable)) {
    throw new InputError(`"${variable}" cannot be the name of a loop variable.`, { position: loop.position });
  }
  const listed = collectKept(() => itemsOf(world, loop, scopeWith, { variable, action }));
  checkLength(listed.items, loop);
  return {
    ...listed,
    names: {
      variable,
      indexVariable: control.text('index_var', loop.indexVariable),
      extended: control.flag('extended', loop.extended) ?? false,
      allItems: control.flag('extended_allitems', loop.extendedAllItems) ?? true,
    },
  };
}

function itemsOf(
  world: World,
  loop: Loop,
  scopeWith: ScopeWith,
  { variable, action }: { variable: string; action: string },
): Value[] {
  const { source, position } = loop;
  const { templar } = world;
  switch (source.kind) {
    case 'list':
      return asList(templar.resolveItems(source.value, scopeWith()), loop);
    case 'expression':
      return asList(templar.evaluate(source.expression, scopeWith(), position), loop);
    case 'lookup':
      return world.loopLookup(
        source.lookup,
        source.terms,
        scopeWith(Dict.of({ ansible_lookup_subfolder: subfolderFor(action) })),
      );
    case 'dependent':
      return source.levels.reduce<Value[][]>(
        (branches, level) => {
          const longer: Value[][] = [];
          for (const branch of branches) {
            const scope = scopeWith(branch.length > 0 ? new Dict([[variable, branch]]) : undefined);
            const list =
              typeof level === 'string' ? templar.evaluate(level, scope, position) : templar.resolveItems(level, scope);
            for (const item of asList(list, loop)) longer.push([...branch, item]);
            checkLength(longer, loop);
          }
          return longer;
        },
        [[]],
      );
  }
}

function asList(value: Value, { position }: Loop): Value[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Tuple) return [...value.items];
  const help =
    value instanceof Dict
      ? 'Turn a mapping into a list with the dict2items filter.'
      : 'Write a variable as "{{ name }}", and call a lookup with query() or wantlist=True.';
  throw new InputError(`A loop needs a list, but was given a ${typeName(value)}.`, { position, help });
}

function checkLength(items: readonly Value[], { position }: Loop): void {
  if (items.length <= LIMITS.loopItems) return;
  throw new InputError(`The loop is past the limit of ${LIMITS.loopItems} items.`, { position });
}

export function itemLayer(vars: Dict, position: Position): VarLayer {
  return { level: 'loop variable', vars, position };
}

/** The item of a looped include, as the tasks that it brings have it. */
export function includedItemLayer(vars: Dict, { position, context }: Task): VarLayer {
  return { ...itemLayer(vars, position), paramsBelow: context.includeParams.length };
}

/** `region = north`, for the tree of iterations. */
export function describeItem(vars: Dict, label: string | undefined): string {
  const variable = vars.get('ansible_loop_var') ?? 'item';
  const item = label ?? vars.get(variable) ?? null;
  return `${str(variable)} = ${typeof item === 'string' && item.length <= 200 ? item : preview(item)}`;
}
