import { refuseTogether } from './arguments/check.ts';
import { defineModule } from './define.ts';
import { applyCommands, bannerCommand, readRunning } from './ios/apply.ts';
import { writeBackup } from './ios/backup.ts';
import { onDevice, reportCredentials } from './ios/device.ts';
import { MATCHES, planChanges, previewOf } from './ios/plan.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: {
    config: { type: 'str' },
    backup: { type: 'bool', default: false },
    backup_options: { type: 'dict' },
    defaults: { type: 'bool', default: false },
    multiline_delimiter: { type: 'str', default: '@' },
    diff_match: { type: 'str', choices: MATCHES, default: 'line' },
    diff_replace: { type: 'str', choices: ['line', 'block', 'config'], default: 'line' },
    diff_ignore_lines: { type: 'strings' },
    commit: { type: 'bool' },
    commit_comment: { type: 'str' },
    replace: { type: 'str' },
    rollback: { type: 'int' },
  },
  checkMode: true,
  run(args, host, task) {
    refuseTogether(args, 'config', 'rollback');
    const { config = '', diff_match: match, diff_replace: replace, diff_ignore_lines: ignored } = args;
    if (args.config === undefined && args.rollback === undefined && !args.backup) {
      throw new ModuleFailure('one of the following is required: backup, config, rollback');
    }
    reportCredentials(config, task);
    // Whether an option is possible depends on the system, and another system's task goes to the bridge.
    return onDevice(host, task, {}, async (line) => {
      const impossible = (['rollback', 'commit_comment', 'replace'] as const).find((name) => args[name] !== undefined);
      if (impossible || replace === 'config' || args.commit === false) {
        const option = impossible ?? (replace === 'config' ? 'diff_replace: config' : 'commit: false');
        throw new ModuleFailure(`Option ${option} is not supported on this platform`);
      }
      const running = await readRunning(line, args.defaults);
      const backup = args.backup ? await writeBackup(running, task, args.backup_options) : undefined;
      const plan = planChanges(config, running, { match, replace, ignored });
      const sent = [
        ...plan.commands.map((text) => ({ text })),
        ...[...plan.banners].map(([name, text]) => bannerCommand(name, text, args.multiline_delimiter)),
      ];
      if (sent.length === 0) return backup ?? {};
      if (!task.check) await applyCommands(line, sent);
      const data = { ...backup?.data, commands: plan.commands };
      return { changed: true, data, diff: task.diff ? [previewOf(plan)] : undefined };
    });
  },
});
