import type { DeviceCommand } from '../transport/network/types.ts';
import { asBoolean } from '../values/compare.ts';
import { Dict, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { defineModule, done } from './define.ts';
import { readCondition } from './ios/condition.ts';
import { isShow, onDevice, readQuestions, refuseOtherKeys, reportCredentials } from './ios/device.ts';
import { ModuleFailure, type Report, type TaskContext } from './types.ts';
import { Clock } from './waiting/clock.ts';

export default defineModule({
  options: {
    commands: { type: 'list', required: true },
    wait_for: { type: 'strings', aliases: ['waitfor'], default: [] },
    match: { type: 'str', choices: ['any', 'all'], default: 'all' },
    retries: { type: 'int', default: 9 },
    interval: { type: 'int', default: 1 },
  },
  repeatable: ({ commands }) =>
    commands.every((entry) => isShow(str(entry instanceof Dict ? (entry.get('command') ?? '') : entry))),
  async decide(args, host, task) {
    const given = args.commands.map((entry) => readCommand(entry, task));
    const conditions = args.wait_for.map((written) =>
      readCondition(written, given.length, (message) => task.warn(message)),
    );
    const shows = given.filter(({ text }) => isShow(text));
    if (shows.length === given.length) return done(await send(given));
    return {
      kind: 'unpredictable',
      predict() {
        for (const { text } of given)
          if (!isShow(text)) task.warn(`Check mode sends only show commands, so "${text}" was not sent.`);
        return send(shows);
      },
      apply: () => send(given),
    };

    async function send(commands: readonly DeviceCommand[]): Promise<Report> {
      let unmet = conditions;
      for (let retries = args.retries; ; retries--) {
        const stdout = await onDevice(host, task, { dialect: 'ios', keepsMode: true }, async (line) => {
          const outputs: string[] = [];
          for (const command of commands) outputs.push(await line.send(command));
          return outputs;
        });
        reportCredentials(stdout.join('\n'), task);
        // As in Ansible, a condition that has held once is not tested again.
        const still = unmet.filter((condition) => !condition.holds(stdout));
        if (still.length === 0 || (args.match === 'any' && still.length < unmet.length)) {
          return { data: { stdout, stdout_lines: stdout.map((output) => output.split('\n')) } };
        }
        unmet = still;
        if (retries <= 0) {
          const data = { failed_conditions: unmet.map(({ written }) => written) };
          throw new ModuleFailure(
            `wait_for did not hold after ${args.retries} retries: ${data.failed_conditions.join('; ')}`,
            data,
          );
        }
        await new Clock(task).sleep(args.interval);
      }
    }
  },
});

function readCommand(given: Value, task: TaskContext): DeviceCommand {
  const entry = given instanceof Dict ? given : Dict.of({ command: given });
  refuseOtherKeys(entry, 'commands', ['command', 'prompt', 'answer', 'newline', 'sendonly', 'check_all']);
  const command = entry.get('command') ?? null;
  if (command === null) throw new ModuleFailure('a mapping in "commands" needs a "command"');
  const flag = (name: string, usual: boolean): boolean => {
    const value = asBoolean(entry.get(name) ?? usual);
    if (value === undefined) throw new ModuleFailure(`"${name}" in "commands" must be true or false`);
    return value;
  };
  reportCredentials(str(command), task);
  return {
    text: str(command).trimEnd(),
    questions: readQuestions(entry.get('prompt'), entry.get('answer'), task),
    ordered: flag('check_all', false),
    newline: flag('newline', true),
    sendOnly: flag('sendonly', false),
  };
}
