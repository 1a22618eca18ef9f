import type { ConnectionKeywords, Host, HostRequest, HostVariables } from '../../transport/types.ts';
import { truthy } from '../../values/compare.ts';
import { UndefinedError } from '../../values/errors.ts';
import { Dict, type Value } from '../../values/model.ts';
import { str, typeName } from '../../values/repr.ts';
import type { HostScope } from '../../vars/scope.ts';
import type { HostStep } from '../host-step.ts';
import type { Call } from '../journal/entries.ts';
import type { Keywords } from '../keywords.ts';
import { connectionVariables } from '../machine.ts';

/** The host that a task reaches: its own, or its delegate, with that host's connection variables. */
export function openHost(
  at: HostStep,
  taskScope: HostScope,
  {
    delegate,
    ...request
  }: Pick<HostRequest, 'signal' | 'environment' | 'keywords' | 'admit' | 'looking'> & { delegate?: string },
): Host {
  const { hosts } = at.world;
  const name = delegate ?? at.host;
  const asks = at.run.gates.isAsked(['host-key', ...at.place, '', '']);
  const trace: HostRequest['trace'] = (level, text) => {
    const { recording, options } = at.world;
    if (level <= options.verbosity) recording.emit({ type: 'connection.traced', host: at.host, delegate, level, text });
  };
  return hosts.open({
    ...request,
    name,
    directory: at.batch.play.directory,
    // Its own scope, so that connection settings do not fill the task's Variables tab.
    variable: connectionVariables(taskScope.forHost(name)),
    trace: at.world.options.verbosity < 3 ? undefined : trace,
    confirmHostKey: asks ? (key) => confirmHostKey(at, key) : undefined,
  });
}

/** What a step asks before it goes out, and again at the door. A delegated step acts for its own host too. */
export function admissionOf(at: HostStep, taskScope: HostScope, call: Call): HostRequest['admit'] {
  const { admission } = at.run;
  if (!admission?.watches) return undefined;
  const addressOf = (name: string, keywords: ConnectionKeywords): HostVariables => ({
    name,
    keywords,
    variable: connectionVariables(taskScope.forHost(name)),
  });
  const target = addressOf(call.delegate ?? at.host, call.connection ?? {});
  const actsFor = call.delegate === undefined ? undefined : addressOf(at.host, {});
  return admission.forStep([at.batch.play, at.batch.plan.hosts], target, actsFor, call.check, at.row);
}

export function connectionKeywords({ step }: HostStep, keywords: Keywords): ConnectionKeywords {
  const written = step.node.context.keywords;
  return {
    connection: keywords.text('connection', written.connection),
    remoteUser: keywords.text('remote_user', written.remote_user),
    port: keywords.number('port', written.port),
    become: keywords.flag('become', written.become),
    becomeUser: keywords.text('become_user', written.become_user),
    becomeMethod: keywords.text('become_method', written.become_method),
    becomeFlags: keywords.text('become_flags', written.become_flags),
    becomeExe: keywords.text('become_exe', written.become_exe),
  };
}

async function confirmHostKey(
  at: HostStep,
  key: { address: string; type: string; fingerprint: string },
): Promise<boolean> {
  const { action } = await at.ask(['host-key', ...at.place, key.address, key.fingerprint], {
    prompt: `The key of ${key.address} is not known. Trust ${key.type} ${key.fingerprint}?`,
  });
  return action === 'continue';
}

/** The `environment` keywords of a task and of what encloses it, the nearest winning. */
export function renderEnvironment({ step, world }: HostStep, keywords: Keywords): Record<string, string> {
  const environment: Record<string, string> = Object.create(null);
  const gathers = step.kind === 'task' && (step.node.action === 'gather_facts' || step.node.action === 'setup');
  // A play's environment often extends `ansible_env.PATH`, which is not there until facts are gathered.
  const unlessUngathered = (written: Value): Value | undefined => {
    try {
      return keywords.value(written);
    } catch (error) {
      if (error instanceof UndefinedError && (gathers || /\bansible_env\b/.test(error.message))) return undefined;
      throw error;
    }
  };
  for (const written of step.node.context.environment) {
    if (written instanceof Dict) {
      for (const [name, text] of written.entries()) {
        const value = unlessUngathered([text]);
        if (Array.isArray(value) && value.length > 0) environment[str(name)] = str(value[0] ?? null);
      }
      continue;
    }
    for (const level of [(gathers ? unlessUngathered(written) : keywords.value(written)) ?? []].flat()) {
      if (level instanceof Dict) for (const [name, value] of level.entries()) environment[str(name)] = str(value);
      else if (truthy(level))
        world.warn(`"environment" is left out: it is a ${typeName(level)}, not a mapping.`, step.node.position);
    }
  }
  return environment;
}
