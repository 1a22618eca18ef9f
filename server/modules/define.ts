import { toValue } from '../values/convert.ts';
import { MATCHED } from '../values/matched-words.ts';
import type { Dict } from '../values/model.ts';
import { argumentChecker, asDeclared } from './arguments/check.ts';
import { carryOut } from './carry-out.ts';
import { firstQuestionOf } from './first-question.ts';
import {
  type Decision,
  type ModuleDefinition,
  ModuleFailure,
  type NativeModule,
  NotNative,
  type Options,
  type Report,
  type TaskContext,
} from './types.ts';

/** The decision of a module that has nothing to change. */
export function done(report: Report = {}): Decision {
  return { kind: 'done', report };
}

/** The prediction of a module that Ansible does not even start in check mode. */
export function skippedEarly({ action }: TaskContext): Report {
  return { skipped: 'early', data: { msg: MATCHED.checkModeUnsupported(action) } };
}

/** Makes a module of a schema and a function that decides, given the checked arguments. */
export function defineModule<const S extends Options>(definition: ModuleDefinition<S>): NativeModule {
  const { options, touchesWorld = true, asksAtOnce } = definition;
  const check = argumentChecker(definition);
  const unrendered = Object.entries(options).flatMap(([name, option]) =>
    option.unrendered ? [name, ...(option.aliases ?? [])] : [],
  );
  const isRefused = (given: Dict, task: TaskContext): boolean => {
    try {
      check(given, { action: task.action, settings: task.settings, secret: (text) => task.secret(text), warn() {} });
      return false;
    } catch (error) {
      if (error instanceof ModuleFailure) return true;
      throw error;
    }
  };
  const decide: NativeModule['decide'] = (given, host, task) => {
    const { args, others } = check(given, task);
    if (task.async && (definition.async === false || !touchesWorld)) {
      throw new ModuleFailure(`${task.action} cannot run asynchronously: remove "async" from the task`);
    }
    return definition.decide(args, host, task, others);
  };
  return {
    options,
    bridgedOptions: definition.bridgedOptions ?? [],
    openEnded: definition.openEnded ?? false,
    touchesWorld,
    oneDiff: definition.oneDiff,
    jobInRunner: touchesWorld && definition.async === undefined,
    unrendered: unrendered.length > 0 ? unrendered : undefined,
    moduleArgs: touchesWorld ? (given) => withDefaults(given, options) : undefined,
    repeatable(given) {
      if (typeof definition.repeatable === 'boolean') return definition.repeatable;
      try {
        const { args, others } = check(given, { action: '', secret() {}, warn() {} });
        return definition.repeatable(args, others);
      } catch (error) {
        if (error instanceof ModuleFailure || error instanceof NotNative) return false;
        throw error;
      }
    },
    firstQuestion:
      asksAtOnce &&
      ((given, task) =>
        firstQuestionOf((host, silent) => {
          const { args, others } = check(given, silent);
          return (asksAtOnce === true || asksAtOnce(args)) && definition.decide(args, host, silent, others);
        }, task)),
    decide,
    run(given, host, task) {
      if (definition.skipsUnread && task.check && isRefused(given, task))
        return carryOut(() => done(skippedEarly(task)), task);
      const work = (): ReturnType<typeof carryOut> => carryOut(() => decide(given, host, task), task);
      const time = task.async;
      // A command starts its own job, but in check mode has only a prediction to leave.
      const unpolled =
        time?.poll === 0 && touchesWorld && (definition.async ?? true) && (!definition.async || task.check);
      if (!unpolled) return work();
      return import('./jobs/unpolled.ts').then(({ runUnpolled }) => runUnpolled(work, time, host, task));
    },
  };
}

function withDefaults(given: Dict, options: Options): Dict {
  const args = given.copy();
  for (const [name, option] of Object.entries(options)) {
    const spellings = [name, ...(option.aliases ?? [])].filter((spelling) => given.has(spelling));
    if (option.former && spellings.length === 0) continue;
    if (option.secret) for (const spelling of spellings) args.set(spelling, 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER');
    const value = args.get(spellings[0] ?? name) ?? null;
    args.set(name, value === null ? toValue(option.default ?? null) : asDeclared(option, value));
  }
  return args;
}
