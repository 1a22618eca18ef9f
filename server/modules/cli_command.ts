import { defineModule } from './define.ts';
import { parsed } from './ios/condition.ts';
import { isShow, onDevice, readQuestions, reportCredentials } from './ios/device.ts';
import { ModuleFailure } from './types.ts';

export default defineModule({
  options: {
    command: { type: 'str', required: true },
    prompt: { type: 'strings' },
    answer: { type: 'strings' },
    check_all: { type: 'bool', default: false },
    newline: { type: 'bool', default: true },
    sendonly: { type: 'bool', default: false },
  },
  checkMode: true,
  async run({ command, prompt, answer, check_all: ordered, newline, sendonly: sendOnly }, host, task) {
    reportCredentials(command, task);
    if (task.check && !isShow(command)) {
      throw new ModuleFailure(`Only show commands are supported when using check_mode, not executing ${command}`);
    }
    const questions = readQuestions(prompt, answer, task);
    const stdout = await onDevice(host, task, { keepsMode: true }, (line) =>
      line.send({ text: command.trimEnd(), questions, ordered, newline, sendOnly }),
    );
    reportCredentials(stdout, task);
    return sendOnly ? {} : { data: { stdout, json: parsed(stdout) } };
  },
});
