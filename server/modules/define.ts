import { toValue } from '../values/convert.ts';
import type { Dict } from '../values/model.ts';
import { argumentChecker } from './arguments/check.ts';
import { type ModuleDefinition, ModuleFailure, type NativeModule, type Options } from './types.ts';

/** Makes a module of a schema and a function that is given the checked arguments. */
export function defineModule<const S extends Options>(definition: ModuleDefinition<S>): NativeModule {
  const { options, touchesWorld = true } = definition;
  const check = argumentChecker(definition);
  const unrendered = Object.entries(options).flatMap(([name, option]) =>
    option.unrendered ? [name, ...(option.aliases ?? [])] : [],
  );
  return {
    options,
    bridgedOptions: definition.bridgedOptions ?? [],
    openEnded: definition.openEnded ?? false,
    touchesWorld,
    jobInRunner: touchesWorld && definition.async === undefined,
    unrendered: unrendered.length > 0 ? unrendered : undefined,
    moduleArgs: touchesWorld ? (given) => withDefaults(given, options) : undefined,
    run(given, host, task) {
      const { args, others } = check(given, task);
      if (task.async && !definition.async) {
        throw new ModuleFailure(`${task.action} cannot run asynchronously: remove "async" from the task`);
      }
      if (task.check && !definition.checkMode) {
        return { skipped: true, data: { msg: `remote module (${task.action}) does not support check mode` } };
      }
      return definition.run(args, host, task, others);
    },
  };
}

function withDefaults(given: Dict, options: Options): Dict {
  const args = given.copy();
  for (const [name, option] of Object.entries(options)) {
    const spellings = [name, ...(option.aliases ?? [])].filter((spelling) => given.has(spelling));
    if (option.secret) for (const spelling of spellings) args.set(spelling, 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER');
    args.set(name, args.get(spellings[0] ?? name) ?? toValue(option.default ?? null));
  }
  return args;
}
