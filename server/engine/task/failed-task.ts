import type { Condition, Task } from '../../playbook/types.ts';
import { asBoolean } from '../../values/compare.ts';
import { Dict, TemplateText, type Value } from '../../values/model.ts';
import { TASK_VARS } from '../../values/origin.ts';
import { str } from '../../values/repr.ts';
import type { HostStep } from '../host-step.ts';
import { renderedName } from '../rows.ts';

const NULL_UNLESS_SET = [
  ...['become_exe', 'become_flags', 'become_user', 'debugger', 'delegate_facts', 'delegate_to'],
  ...['ignore_errors', 'ignore_unreachable', 'port', 'remote_user', 'run_once'],
];

/** `ansible_failed_task`. The name, the arguments and the delegate are rendered; other templates are given as their text. */
export function describeFailedTask(at: HostStep, task: Task): Dict {
  const { options, settings } = at.world;
  const { context, loop, retry } = task;
  const { notify, ...keywords } = context.keywords;
  const values = (conditions: readonly Condition[] = []): Value[] => conditions.map(({ value }) => value);
  const source = loop?.source;
  const described = Dict.of({
    ...Object.fromEntries(NULL_UNLESS_SET.map((name) => [name, null])),
    any_errors_fatal: settings.anyErrorsFatal,
    become: settings.become,
    become_method: settings.becomeMethod,
    check_mode: options.check,
    connection: at.world.variables.options.connection,
    diff: options.diff,
    throttle: 0,
    timeout: settings.taskTimeout,
    ...keywords,
    delegate_to: (loop ? keywords.delegate_to : at.lastScope?.delegate) ?? null,
    no_log: asBoolean(keywords.no_log ?? settings.noLog) ?? true,
    name: renderedName(at.batch, at.step, at.host) ?? '',
    action: task.spelling,
    _resolved_action: task.action?.includes('.') === false ? `ansible.builtin.${task.action}` : (task.action ?? null),
    args: at.lastArguments ?? task.args,
    async: task.async ?? 0,
    poll: task.poll ?? settings.pollInterval,
    changed_when: values(task.changedWhen),
    failed_when: values(task.failedWhen),
    when: values(context.when),
    until: values(retry?.until),
    retries: retry?.retries ?? null,
    delay: retry?.delay ?? 5,
    loop: source?.kind === 'list' ? source.value : source?.kind === 'lookup' ? source.terms : null,
    loop_with: source?.kind === 'lookup' ? source.lookup : null,
    notify: notify === undefined ? null : [notify].flat(),
    register: task.register ?? null,
    tags: [...context.tags],
    collections: [...context.collections],
    environment: [...context.environment],
    vars: new Dict(context.vars.filter(({ level }) => level === TASK_VARS).flatMap(({ vars }) => vars.entries())),
  });
  return asWritten(described) as Dict;
}

function asWritten(value: Value): Value {
  if (value instanceof TemplateText) return str(value);
  if (Array.isArray(value)) return value.map(asWritten);
  if (!(value instanceof Dict)) return value;
  return new Dict(value.entries().map(([key, item]) => [asWritten(key), asWritten(item)]));
}
