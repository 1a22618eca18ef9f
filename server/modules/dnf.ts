import { refuseTogether } from './arguments/check.ts';
import { defineModule, done } from './define.ts';
import { DNF_OPTIONS, type DnfArgs, itemsIn } from './dnf/options.ts';
import { planOf } from './dnf/plan.ts';
import { lookAtSpecs } from './dnf/specs.ts';
import { perform, simulate } from './dnf/transaction.ts';
import { decided } from './system/decided.ts';
import { ModuleFailure, NotNative } from './types.ts';

export default defineModule({
  options: DNF_OPTIONS,
  bridgedOptions: ['list', 'download_only', 'download_dir', 'installroot', 'lock_timeout'],
  repeatable: true,
  async decide(args, host, task) {
    refuseTogether(args, 'best', 'nobest');
    if (args.autoremove && (args.state ?? 'absent') !== 'absent') {
      throw new ModuleFailure('"autoremove" goes only with "state: absent", or with no state.', { results: [] });
    }
    if (args.use_backend === 'dnf5') throw new NotNative('dnf5 is not native');
    const { specs, installed } = await lookAtSpecs(host, args, namesOf(args));
    if (args.autoremove && args.update_cache && specs.length === 0) {
      task.warn('Beside update_cache and no package, autoremove does nothing. Give it a task of its own.');
    }
    const { commands, changes } = planOf(args, specs);
    if (commands.length === 0) return done({ data: { msg: 'Nothing to do', results: [], rc: 0 } });
    const work = { args, host, task, commands, installed };
    return decided(changes, { predict: () => simulate(work), apply: () => perform(work) });
  },
});

function namesOf(args: DnfArgs): string[] {
  const names = itemsIn(args.name);
  for (const name of names) {
    if (name.startsWith('@')) throw new NotNative('groups and module streams of dnf are not native');
    if (name.startsWith('-')) throw new ModuleFailure(`No package ${name} available.`);
    if (/\s/.test(name) && !/[<=>]/.test(name))
      throw new ModuleFailure(`Set packages apart with commas, not spaces: ${name}`);
    if (!args.validate_certs && name.includes('://')) {
      throw new NotNative('a package from an address without validate_certs is not native');
    }
  }
  return names;
}
