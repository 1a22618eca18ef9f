import { quote } from '../transport/sh.ts';
import { plainResult } from './commands/result.ts';
import { defineModule } from './define.ts';

/** Over SSH, Ansible hands the text to the login shell. */
const LOGIN_SHELL = `case $SUDO_USER:$SHELL in :*/*sh) __ph_shell=$SHELL ;; *) __ph_shell=/bin/sh ;; esac`;

export default defineModule({
  options: { _raw_params: { type: 'str', required: true }, executable: { type: 'str' } },
  checkMode: false,
  async: false,
  async run({ _raw_params: text, executable }, host, task) {
    const shell = executable || (host.connection === 'local' ? '/bin/sh' : '"$__ph_shell"');
    const program = `${shell} -c ${quote(text)}`;
    return plainResult(
      await host.run(LOGIN_SHELL, { program, onOutput: (stream, chunk) => task.output(stream, chunk) }),
    );
  },
});
