import { defineModule } from './define.ts';
import { initScript } from './services/init-script.ts';
import { isSteady } from './services/state.ts';
import { argumentsFor, managerOf } from './system/manager.ts';
import systemd from './systemd.ts';
import { NotNative } from './types.ts';

const NOT_FOR_SYSTEMD = ['pattern', 'runlevel', 'sleep', 'arguments', 'args'];
const OTHER_MANAGERS = new Set(['upstart', 'launchd', 'bsdinit', 'openwrt_init', 'runit', 'svc', 'smf', 'src']);

export default defineModule({
  options: { use: { type: 'str', default: 'auto' } },
  openEnded: true,
  repeatable: (_args, others) => isSteady(others.get('state')),
  async decide({ use }, host, task, others) {
    const manager = await managerOf('service_mgr', use.toLowerCase(), host, task);
    if (OTHER_MANAGERS.has(manager)) throw new NotNative(`the service manager ${manager} is not native`);
    const args = argumentsFor(manager, others, task);
    // In a container the "manager" is whichever program came first.
    if (!/^systemd(_service)?$/.test(manager)) return initScript.decide(args, host, task);
    for (const name of NOT_FOR_SYSTEMD) {
      if (args.delete(name)) task.warn(`"${name}" is passed over: it means nothing to systemd.`);
    }
    return systemd.decide(args, host, task);
  },
});
