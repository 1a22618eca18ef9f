import { type Script, sh } from '../transport/sh.ts';
import { entryNamed, type Group, loginSettings, parseGroup, shadowTools } from './accounts/entries.ts';
import { defineModule, done } from './define.ts';
import { ask } from './shell/ask.ts';
import { changeOf } from './system/decided.ts';
import { applySteps, flag, valued } from './system/tools.ts';
import { ModuleFailure, NotNative, type Report } from './types.ts';

export default defineModule({
  options: {
    name: { type: 'str', required: true },
    state: { type: 'str', choices: ['absent', 'present'], default: 'present' },
    gid: { type: 'int' },
    gid_min: { type: 'int' },
    gid_max: { type: 'int' },
    system: { type: 'bool', default: false },
    force: { type: 'bool', default: false },
    local: { type: 'bool', default: false },
    non_unique: { type: 'bool', default: false },
  },
  asksAtOnce: true,
  repeatable: true,
  async decide(args, host) {
    const { name, state, gid, system } = args;
    if (args.local) throw new NotNative('the option "local" of group is not native');
    if (args.non_unique && gid === undefined) {
      throw new ModuleFailure('"non_unique" needs "gid".');
    }
    const [, line] = await ask(host, shadowTools('groupadd'), entryNamed('group', name));
    const group = parseGroup(line);
    const id = [...valued('-g', gid), ...flag(args.non_unique, '-o')];
    let step: Script | undefined;
    if (state === 'absent') step = group && sh`groupdel ${flag(args.force, '-f')} -- ${name}`;
    else if (!group) {
      const range = loginSettings({ GID_MIN: args.gid_min, GID_MAX: args.gid_max });
      step = sh`groupadd ${id} ${flag(system, '-r')} ${range} -- ${name}`;
    } else if (gid !== undefined && gid !== group.gid) step = sh`groupmod ${id} -- ${name}`;

    const report = (found: Group | undefined): Report => ({
      data: { name, state, ...(found && { system, gid: found.gid }) },
    });
    if (!step) return done(report(group));
    const after = state === 'absent' ? undefined : gid === undefined ? {} : { gid };
    return {
      kind: 'change',
      changes: [changeOf('group', name, group && { gid: group.gid }, after)],
      predict: () => (group && after ? report(group) : {}),
      async apply() {
        await applySteps(host, [step], { about: { name } });
        return report(after && parseGroup((await ask(host, entryNamed('group', name)))[0]));
      },
    };
  },
});
