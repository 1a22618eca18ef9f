import { lines, type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import type { CommandResult } from './commands/result.ts';
import { defineModule, done } from './define.ts';
import { MATCHED } from '../values/matched-words.ts';
import {
  actionFor,
  isSteady,
  reachedState,
  SERVICE_STATE,
  type ServiceAction,
  serviceChanges,
} from './services/state.ts';
import { IS_OFFLINE, lookAtUnit, type Unit } from './services/unit.ts';
import { flag, runTool, toolJob } from './system/tools.ts';
import { type Args, ModuleFailure, type Report, type TaskContext } from './types.ts';

const OPTIONS = {
  name: { type: 'str', aliases: ['service', 'unit'] },
  state: SERVICE_STATE,
  enabled: { type: 'bool' },
  masked: { type: 'bool' },
  force: { type: 'bool' },
  daemon_reload: { type: 'bool', default: false, aliases: ['daemon-reload'] },
  daemon_reexec: { type: 'bool', default: false, aliases: ['daemon-reexec'] },
  scope: { type: 'str', choices: ['system', 'user', 'global'], default: 'system' },
  no_block: { type: 'bool', default: false },
} as const;

type UnitArgs = Args<typeof OPTIONS>;

const RUNNING = new Set(['active', 'activating', 'reloading', 'refreshing']);

export default defineModule({
  options: OPTIONS,
  repeatable: ({ state }) => isSteady(state),
  async decide(args, host, task) {
    const { name } = args;
    const asked = (['state', 'enabled', 'masked'] as const).find((option) => args[option] !== undefined);
    if (asked && !name) throw new ModuleFailure(`missing parameter(s) required by '${asked}': name`);
    if (name && /[*?[]/.test(name)) throw new ModuleFailure(`The name of a unit cannot be a pattern: ${name}`);
    const reloading = args.daemon_reload || args.daemon_reexec;
    if (!name) {
      const report = { changed: false, data: { name: null, status: {} } };
      if (!reloading) return done(report);
      return {
        kind: 'change',
        changes: [],
        predict: () => report,
        apply: () => reload(args, host, task).then(() => report),
      };
    }
    const look = (): Promise<Unit> => lookAtUnit(host, systemctlOf(args), name, args.scope);
    if (reloading) {
      // Until systemd has read its files again, it may know nothing of the unit, or something old.
      return {
        kind: 'unpredictable',
        predict: async () => predict(args, name, await look(), task),
        apply: async () => apply(args, name, await reload(args, host, task).then(look), host, task),
      };
    }
    const unit = await look();
    const changes = serviceChanges(name, actionsOf(args, unit));
    if (changes.length === 0) return done(predict(args, name, unit, task));
    return {
      kind: 'change',
      changes,
      predict: () => predict(args, name, unit, task),
      apply: () => apply(args, name, unit, host, task),
    };
  },
});

function systemctlOf({ scope, no_block, force }: UnitArgs): Script {
  const flags = [...flag(scope !== 'system', `--${scope}`), ...flag(no_block, '--no-block'), ...flag(force, '--force')];
  const session = flag(scope !== 'system', sh`XDG_RUNTIME_DIR=\${XDG_RUNTIME_DIR:-/run/user/$(id -u)}`);
  return sh`${session} systemctl ${flags}`;
}

async function reload(args: UnitArgs, host: Host, task: TaskContext): Promise<void> {
  for (const action of [...flag(args.daemon_reload, 'daemon-reload'), ...flag(args.daemon_reexec, 'daemon-reexec')]) {
    const { rc, stderr } = await runTool(host, sh`${systemctlOf(args)} ${action}`);
    if (rc === 0) continue;
    if ((await runTool(host, IS_OFFLINE)).rc !== 0)
      throw new ModuleFailure(`failure ${rc} during ${action}: ${stderr}`);
    task.warn(`systemd does not run in a chroot, so ${action} is passed over.`);
  }
}

function actionsOf({ masked, enabled, state }: UnitArgs, unit: Unit): ServiceAction[] {
  const active = unit.properties.get('ActiveState');
  const running = RUNNING.has(active ?? '') || (state === 'stopped' && active === 'deactivating');
  const action = state && active !== undefined ? actionFor(state, running) : undefined;
  return [
    ...flag(masked !== undefined && masked !== unit.masked, masked ? 'mask' : 'unmask'),
    ...flag(enabled !== undefined && enabled !== unit.enabled, enabled ? 'enable' : 'disable'),
    ...(action ? [action] : []),
  ];
}

function refuseBroken(name: string, { properties }: Unit): void {
  const broken = properties.get('LoadError');
  if (broken && !/^(masked|not-found)$/.test(properties.get('LoadState') ?? '')) {
    throw new ModuleFailure(`Error loading unit file '${name}': ${broken}`);
  }
}

function checkUnit({ state, enabled }: UnitArgs, name: string, unit: Unit, task: TaskContext): void {
  if (!unit.found && (state || enabled !== undefined)) throw new ModuleFailure(MATCHED.serviceMissing(name));
  if (!state || unit.properties.has('ActiveState')) return;
  if (!unit.offline) throw new ModuleFailure(`Service is in unknown state: ${unit.complaint}`);
  task.warn(`systemd does not run in a chroot, so ${name} is not ${state}.`);
}

function reportOf({ enabled, state }: UnitArgs, name: string, unit: Unit, actions: ServiceAction[]): CommandResult {
  const data = { name, status: Object.fromEntries(unit.properties), enabled, state: reachedState(state) };
  return { changed: actions.length > 0, changes: serviceChanges(name, actions), data };
}

function predict(args: UnitArgs, name: string, unit: Unit, task: TaskContext): Report {
  refuseBroken(name, unit);
  checkUnit(args, name, unit, task);
  return reportOf(args, name, unit, actionsOf(args, unit));
}

async function apply(args: UnitArgs, name: string, unit: Unit, host: Host, task: TaskContext): Promise<Report> {
  const systemctl = systemctlOf(args);
  const command = (action: ServiceAction): Script => {
    // systemctl refuses to enable an alias.
    const own = (action === 'enable' || action === 'disable') && unit.properties.get('Id');
    return sh`${systemctl} ${action} -- ${own || name}`;
  };
  const perform = async (action: ServiceAction): Promise<void> => {
    const { rc, stdout, stderr } = await runTool(host, command(action));
    if (rc !== 0) throw new ModuleFailure(`Unable to ${action} service ${name}: ${stdout}${stderr}`);
  };
  refuseBroken(name, unit);
  // As in Ansible, a unit that does not exist can be masked, and is still missing for the rest of the task.
  const masking = actionsOf({ ...args, state: undefined, enabled: undefined }, unit);
  for (const action of masking) await perform(action);
  checkUnit(args, name, unit, task);
  const { enabled } =
    masking.length > 0 && args.enabled !== undefined ? await lookAtUnit(host, systemctl, name, args.scope) : unit;
  const actions = actionsOf({ ...args, masked: undefined }, { ...unit, enabled });
  const report = reportOf(args, name, unit, [...masking, ...actions]);
  if (task.async && actions.length > 0) {
    return toolJob(lines(sh`set -e`, actions.map(command)), { reader: 'service', known: { data: report.data } });
  }
  for (const action of actions) await perform(action);
  return report;
}
