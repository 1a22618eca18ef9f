import { lines, sh } from '../transport/sh.ts';
import { defineModule, done } from './define.ts';
import { TextFile } from './files/text-file.ts';
import { holds, type Question } from './shell/ask.ts';
import { sameValue, withSetting } from './system/sysctl-file.ts';
import { changeOf } from './system/decided.ts';
import { flag, IS_LINUX, runTool, SYSTEM_PATH } from './system/tools.ts';
import { ModuleFailure, NotNative } from './types.ts';

export default defineModule({
  options: {
    name: { type: 'str', required: true, aliases: ['key'] },
    value: { type: 'str', aliases: ['val'] },
    state: { type: 'str', choices: ['present', 'absent'], default: 'present' },
    sysctl_file: { type: 'path', default: '/etc/sysctl.conf' },
    sysctl_set: { type: 'bool', default: false },
    reload: { type: 'bool', default: true },
    ignoreerrors: { type: 'bool', default: false },
  },
  asksAtOnce: true,
  repeatable: true,
  async decide(args, host, task) {
    const name = args.name.trim();
    if (!/^[^=\n]+$/.test(name)) throw new ModuleFailure('name cannot be blank, or hold "=" or a line break');
    const value = args.state === 'present' ? wantedValue(args.value) : undefined;
    const [file, live] = await TextFile.openAsking(host, task, { path: args.sysctl_file }, liveValue(name));
    const drifted = value !== undefined && (live === undefined || !sameValue(live, value));

    const sysctl = async (failure: string, ...words: string[]): Promise<void> => {
      const { rc, stdout, stderr } = await runTool(host, sh`LC_ALL=C sysctl ${flag(args.ignoreerrors, '-e')} ${words}`);
      // Some versions exit with 0 although the kernel has refused.
      const refused = /^sysctl: setting key "[^"]+": (Invalid argument|Read-only file system)$/m.test(stderr);
      if (rc !== 0 || refused) throw new ModuleFailure(`${failure}: ${stdout}${stderr}`);
    };
    const edit = file.edit(withSetting(file.text ?? '', name, value));
    const setting = drifted && (args.sysctl_set || args.reload);
    const kernel = changeOf('setting', name, live === undefined ? undefined : { value: live.trim() }, { value });
    const changes = [...edit.changes, ...(setting ? [kernel] : [])];
    if (changes.length === 0) return done();
    return {
      kind: 'change',
      changes,
      goesOn: args.reload,
      async apply() {
        // A value that the kernel refuses must not reach the file. Setting it twice does no harm.
        if (drifted && args.sysctl_set) await sysctl(`setting ${name} failed`, '-w', '--', `${name}=${value}`);
        await edit.apply();
        if (args.reload) await sysctl('Failed to reload sysctl', '-p', file.path);
        return {};
      },
    };
  },
});

/** What the kernel has. An unknown key prints nothing. */
function liveValue(name: string): Question<string | undefined> {
  const linux = holds(IS_LINUX);
  return {
    script: lines(linux.script, sh`${SYSTEM_PATH}; sysctl -e -n -- ${name} 2>/dev/null; printf '\0%s\0' $?`),
    read(answers) {
      if (!linux.read(answers)) throw new NotNative('sysctl is native only on Linux');
      const printed = answers.field();
      return answers.field() === '0' && printed !== '' ? printed : undefined;
    },
  };
}

function wantedValue(given: string | undefined): string {
  const value = given?.trim();
  if (!value || value.includes('\n')) throw new ModuleFailure('value must be given, in one line');
  if (/^(y|yes|on|t|true)$/i.test(value)) return '1';
  return /^(n|no|off|f|false)$/i.test(value) ? '0' : value;
}
