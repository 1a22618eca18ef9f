import { quote } from '../transport/sh.ts';
import { str } from '../values/repr.ts';
import { refuseTogether } from './arguments/check.ts';
import { COMMAND_OPTIONS, decideCommand } from './commands/run.ts';
import { defineModule } from './define.ts';

export default defineModule({
  options: COMMAND_OPTIONS,
  repeatable: false,
  async: true,
  decide(args, host, task) {
    refuseTogether(args, '_raw_params', 'cmd', 'argv');
    const words = args.argv?.map((word) => str(word ?? ''));
    const text = words?.map(quote).join(' ') ?? args._raw_params ?? args.cmd ?? '';
    const argv = [args.executable || host.shell || task.settings.executable, '-c', text];
    return decideCommand({ argv, cmd: words ?? text, expanded: 0 }, args, host, task);
  },
});
