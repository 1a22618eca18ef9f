import { lines, type Script, sh } from '../../transport/sh.ts';
import { splitWords } from '../../values/shell-words.ts';
import { defineModule, done } from '../define.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { END_FIELD } from '../shell/ask.ts';
import { applySteps, has, IS_LINUX, runTool, toolJob } from '../system/tools.ts';
import { ModuleFailure, NotNative } from '../types.ts';
import { actionFor, isSteady, reachedState, SERVICE_STATE, type ServiceAction, serviceChanges } from './state.ts';

interface BootTool {
  program: string;
  enabled: Script;
  enable: Script;
  disable: Script;
}

/** The tools that enable services. Only OpenRC has a use for the runlevel. */
function bootTools(name: string, runlevel: string): BootTool[] {
  return [
    {
      program: 'rc-update',
      enabled: sh`[ -e /etc/runlevels/${runlevel}/${name} ]`,
      enable: sh`rc-update add ${name} ${runlevel}`,
      disable: sh`rc-update delete ${name} ${runlevel}`,
    },
    {
      program: 'update-rc.d',
      enabled: sh`{ set -- /etc/rc?.d/S??${name}; [ -L "$1" ]; }`,
      enable: sh`update-rc.d ${name} defaults; update-rc.d ${name} enable`,
      disable: sh`update-rc.d ${name} disable`,
    },
    {
      program: 'chkconfig',
      enabled: sh`chkconfig --list ${name} 2>/dev/null | grep -q '[35]:on'`,
      enable: sh`chkconfig --add ${name}; chkconfig ${name} on`,
      disable: sh`chkconfig ${name} off`,
    },
  ];
}

/** `service` gives the script a clean environment. */
function control(name: string, words: string[]): Script {
  return sh`if ${has('rc-service')}; then rc-service ${name} ${words}
elif ${has('service')}; then service ${name} ${words}
else /etc/init.d/${name} ${words}; fi`;
}

/** Some scripts exit with 0 whatever they find, and tell it in one line. */
function saysDown(status: string, name: string): boolean {
  const line = status.trim().toLowerCase().replaceAll(name.toLowerCase(), '');
  return !line.includes('\n') && /stop|not .*run|is dead|dead but|inactive|could not access pid file/.test(line);
}

const MISSING = 1;
const FOREIGN = 2;

/** What `service` does with the scripts of sysvinit and OpenRC. */
export const initScript = defineModule({
  options: {
    name: { type: 'str', required: true },
    state: SERVICE_STATE,
    enabled: { type: 'bool' },
    pattern: { type: 'str' },
    sleep: { type: 'int' },
    runlevel: { type: 'str', default: 'default' },
    arguments: { type: 'str', default: '', aliases: ['args'] },
  },
  bridgedOptions: ['runlevels', 'daemonize'],
  repeatable: ({ state }) => isSteady(state),
  async decide(args, host, task) {
    const { name, state, enabled, pattern } = args;
    if (!state && enabled === undefined) throw new ModuleFailure('service needs "state" or "enabled".');
    if (/^-|\//.test(name)) throw new ModuleFailure(MATCHED.serviceMissing(name));
    const tools = bootTools(name, args.runlevel);
    const run = (action: string): Script => control(name, [action, ...splitWords(args.arguments)]);
    const look = lines(
      sh`${IS_LINUX} || exit ${FOREIGN}`,
      sh`[ -f /etc/init.d/${name} ] || { systemctl cat -- ${name} >/dev/null 2>&1 && exit ${FOREIGN}; exit ${MISSING}; }`,
      sh`if false; then :`,
      tools.map(
        (tool) => sh`elif ${has(tool.program)}; then printf '%s ' ${tool.program}; ${tool.enabled} && printf y`,
      ),
      sh`fi; ${END_FIELD}`,
      state && (pattern ? sh`ps auxww` : sh`(export LC_ALL=C; ${run('status')}) 2>&1`),
      sh`printf '\0%s' $?`,
    );
    const { rc, stdout } = await runTool(host, look);
    if (rc === MISSING) throw new ModuleFailure(MATCHED.serviceMissing(name));
    if (rc !== 0) throw new NotNative("services are native only where systemd runs, or with Linux's init scripts");
    const [boot = '', status = '', code] = stdout.split('\0');

    const steps = new Map<ServiceAction, Script>();
    const [program, isEnabled] = boot.split(' ');
    if (enabled !== undefined && enabled !== (isEnabled === 'y')) {
      const tool = tools.find((each) => each.program === program);
      if (!tool) throw new NotNative('enabling a service without rc-update, update-rc.d or chkconfig is not native');
      const action = enabled ? 'enable' : 'disable';
      steps.set(action, tool[action]);
    }
    const running = pattern ? status.includes(pattern) : code === '0' && !saysDown(status, name);
    const action = state === 'restarted' ? 'restart' : state && actionFor(state, running);
    if (action === 'restart') {
      // Not every script knows `restart`. OpenRC's also brings back the services that depend on this one.
      const inTurn = sh`${run('stop')} || :; sleep ${args.sleep ?? 0}; ${run('start')}`;
      steps.set(action, sh`if ${has('rc-service')}; then ${run(action)}; else ${inTurn}; fi`);
    } else if (action) steps.set(action, run(action));
    const data = { name, enabled, state: reachedState(state) };
    if (steps.size === 0) return done({ data });
    return {
      kind: 'change',
      changes: serviceChanges(name, [...steps.keys()]),
      predict: () => ({ data }),
      async apply() {
        if (task.async) return toolJob(lines(sh`set -e`, [...steps.values()]), { reader: 'service', known: { data } });
        await applySteps(host, [...steps.values()]);
        return { data };
      },
    };
  },
});
