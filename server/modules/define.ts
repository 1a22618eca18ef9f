import { argumentChecker } from './arguments/check.ts';
import { type ModuleDefinition, ModuleFailure, type NativeModule, type Options } from './types.ts';

/** Makes a module of a schema and a function that is given the checked arguments. */
export function defineModule<const S extends Options>(definition: ModuleDefinition<S>): NativeModule {
  const { options } = definition;
  const check = argumentChecker(definition);
  const unrendered = Object.entries(options).flatMap(([name, option]) =>
    option.unrendered ? [name, ...(option.aliases ?? [])] : [],
  );
  return {
    options,
    bridgedOptions: definition.bridgedOptions ?? [],
    openEnded: definition.openEnded ?? false,
    touchesWorld: definition.touchesWorld ?? true,
    unrendered: unrendered.length > 0 ? unrendered : undefined,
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
