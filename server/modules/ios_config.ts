import type { Diff } from '../../shared/events.ts';
import { type CommandLine, type DeviceCommand, DeviceError } from '../transport/network/types.ts';
import type { Plain } from '../values/convert.ts';
import { refuseTogether } from './arguments/check.ts';
import { defineModule } from './define.ts';
import { applyCommands, bannerCommand, readRunning, save } from './ios/apply.ts';
import { writeBackup } from './ios/backup.ts';
import { onDevice, reportCredentials } from './ios/device.ts';
import { comparable } from './ios/outline.ts';
import { MATCHES, planChanges, previewOf } from './ios/plan.ts';
import { type Wanted, wantedFromFile, wantedFromLines } from './ios/wanted.ts';
import { type Args, ModuleFailure, type ModuleResult, type Options, type TaskContext } from './types.ts';

const OPTIONS = {
  lines: { type: 'list', aliases: ['commands'] },
  parents: { type: 'strings' },
  src: { type: 'str' },
  before: { type: 'strings', default: [] },
  after: { type: 'strings', default: [] },
  match: { type: 'str', choices: MATCHES, default: 'line' },
  replace: { type: 'str', choices: ['line', 'block'], default: 'line' },
  multiline_delimiter: { type: 'str', default: '@' },
  running_config: { type: 'str', aliases: ['config'] },
  intended_config: { type: 'str' },
  defaults: { type: 'bool', default: false },
  backup: { type: 'bool', default: false },
  backup_options: { type: 'dict' },
  save_when: { type: 'str', choices: ['always', 'never', 'modified', 'changed'], default: 'never' },
  diff_against: { type: 'str', choices: ['running', 'startup', 'intended'] },
  diff_ignore_lines: { type: 'strings' },
} as const satisfies Options;

export default defineModule({
  options: OPTIONS,
  checkMode: true,
  run(args, host, task) {
    refuseTogether(args, 'lines', 'src');
    refuseTogether(args, 'parents', 'src');
    if (args.diff_against === 'intended' && args.intended_config === undefined) {
      throw new ModuleFailure('diff_against is intended but all of the following are missing: intended_config');
    }
    let wanted: Wanted | undefined;
    if (args.src) wanted = wantedFromFile(args.src, task);
    else if (args.lines?.length) wanted = wantedFromLines(args.lines, args.parents ?? [], task);
    reportCredentials([wanted?.text, ...args.before, ...args.after].join('\n'), task);
    return onDevice(host, task, { dialect: 'ios' }, (line) => new Configuring(args, line, task).run(wanted));
  },
});

/** One task's work on one device. */
class Configuring {
  private changed = false;
  private readonly data: Record<string, Plain> = {};
  /** The running configuration, until it is changed. */
  private known: Promise<string> | undefined;
  private planned: Diff | undefined;

  constructor(
    private readonly args: Args<typeof OPTIONS>,
    private readonly line: CommandLine,
    private readonly task: TaskContext,
  ) {}

  async run(wanted: Wanted | undefined): Promise<ModuleResult> {
    const { args, task } = this;
    const backup = args.backup ? await writeBackup(await this.running(), task, args.backup_options) : undefined;
    const showsChange = task.diff && !task.check && wanted && (args.diff_against ?? 'running') === 'running';
    const before = showsChange ? await this.running() : undefined;
    Object.assign(this.data, backup?.data);
    try {
      if (wanted) await this.configure(wanted);
      if (await this.needsSaving()) {
        if (task.check) task.warn('In check mode the running configuration is not copied to startup-config.');
        else await save(this.line);
        this.changed = true;
      }
      const diff = task.diff ? await this.diff(before) : undefined;
      const shown = diff ?? (task.diff && task.check ? this.planned : undefined);
      return {
        changed: this.changed || backup?.changed || diff !== undefined,
        data: this.data,
        diff: shown && [shown],
      };
    } catch (error) {
      if (!(error instanceof DeviceError) || !this.changed || task.check) throw error;
      throw new ModuleFailure(`${error.message}\nThe task's changes had been applied.`, {
        ...this.data,
        changed: true,
      });
    }
  }

  private running(): Promise<string> {
    return (this.known ??= readRunning(this.line, this.args.defaults));
  }

  private async configure({ text, questions }: Wanted): Promise<void> {
    const { args, task } = this;
    const { match, replace, parents, diff_ignore_lines: ignored } = args;
    const running = args.running_config || (await this.running());
    const plan = planChanges(text, running, { match, replace, parents, ignored });
    if (plan.commands.length === 0 && plan.banners.size === 0) return;
    const commands = [...args.before, ...plan.commands, ...args.after];
    const sent: DeviceCommand[] = [
      ...commands.map((command) => ({ text: command, questions: questions.get(command) })),
      ...[...plan.banners].map(([name, banner]) => bannerCommand(name, banner, args.multiline_delimiter)),
    ];
    if (task.check) this.planned = previewOf({ commands, banners: plan.banners });
    else {
      await applyCommands(this.line, sent);
      this.known = undefined;
    }
    this.changed = true;
    Object.assign(this.data, { commands, updates: commands, banners: Object.fromEntries(plan.banners) });
  }

  private async needsSaving(): Promise<boolean> {
    const { save_when: when, defaults } = this.args;
    if (when !== 'modified') return when === 'always' || (when === 'changed' && this.changed);
    // The startup configuration never lists defaults.
    const running = await (defaults ? readRunning(this.line, false) : this.running());
    return this.compare(await this.line.send('show startup-config'), running) !== undefined;
  }

  private async diff(before: string | undefined): Promise<Diff | undefined> {
    const { diff_against: against, intended_config: intended = '', running_config: given } = this.args;
    if (against === 'intended') return this.compare(given || (await this.running()), intended);
    if (against === 'startup') return this.compare(await this.line.send('show startup-config'), await this.running());
    return before === undefined ? undefined : this.compare(before, await this.running());
  }

  private compare(first: string, second: string): Diff | undefined {
    const [before = '', after = ''] = [first, second].map((text) => comparable(text, this.args.diff_ignore_lines));
    if (before === after) return undefined;
    if (this.task.diff) reportCredentials(before + after, this.task);
    return { before, after };
  }
}
