import { raw, sh } from '../transport/sh.ts';
import { str } from '../values/repr.ts';
import { plainResult } from './commands/result.ts';
import { defineModule } from './define.ts';
import { textWord, variable } from './shell/words.ts';

export default defineModule({
  options: { _raw_params: { type: 'str', required: true }, executable: { type: 'str' } },
  // As in Ansible, any other option is passed over, even `creates`.
  openEnded: true,
  repeatable: false,
  async: false,
  decide: ({ _raw_params: text, executable }, host, task, others) => ({
    kind: 'unpredictable',
    async apply() {
      if (others.size > 0)
        task.warn(`raw always runs its command, and does not use: ${others.keys().map(str).join(', ')}.`);
      if (Object.keys(task.environment).length > 0) task.warn('raw does not use the keyword "environment".');
      // Over SSH, Ansible hands the text to the login shell. `become` starts the one that is set for the host.
      const login = variable();
      const choose = sh`case $SUDO_USER:$SHELL in ?*:*) ${login.name}=${host.shell || task.settings.executable} ;;
*/*sh) ${login.name}=$SHELL ;; *) ${login.name}=/bin/sh ;; esac`;
      const shell = executable ? raw(executable) : host.connection === 'local' ? task.settings.executable : login.word;
      const program = sh`${shell} -c ${textWord(text)}`;
      return plainResult(
        await host.run(choose, { program, environment: {}, onOutput: (stream, chunk) => task.output(stream, chunk) }),
      );
    },
  }),
});
