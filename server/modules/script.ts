import { basename } from 'node:path';
import { lines, raw, type Script, sh } from '../transport/sh.ts';
import type { Host, RunResult } from '../transport/types.ts';
import { splitWords } from '../values/shell-words.ts';
import { refuseTogether } from './arguments/check.ts';
import { remoteTmp } from './commands/host-variable.ts';
import { refusalIn, refuse } from './commands/launch.ts';
import { liveOutput, plainResult } from './commands/result.ts';
import { defineModule, done } from './define.ts';
import { findSource, onController, withInput } from './files/content.ts';
import { causeOf, removeOnExit } from './shell/steps.ts';
import { expandingWord, variable } from './shell/words.ts';
import { ControllerFailure, FinalFailure, ModuleFailure, type Report, type TaskContext } from './types.ts';

const FIRST_WORD = /^(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/s;

export default defineModule({
  options: {
    _raw_params: { type: 'str' },
    cmd: { type: 'str' },
    chdir: { type: 'str' },
    creates: { type: 'str' },
    removes: { type: 'str' },
    executable: { type: 'str' },
    decrypt: { type: 'bool', default: true },
  },
  repeatable: false,
  async: false,
  async decide(args, host, task) {
    refuseTogether(args, '_raw_params', 'cmd');
    const { chdir, creates, removes } = args;
    const line = (args._raw_params ?? args.cmd ?? '').trim();
    const [name] = splitWords(line);
    if (!name) throw new FinalFailure('script needs the name of a file, as its text or in "cmd".');
    const path = variable();
    const conditions = lines(
      creates ? sh`${path.name}=${expandingWord(creates)}; [ ! -e ${path.word} ] || ${refuse('creates')}` : undefined,
      removes ? sh`${path.name}=${expandingWord(removes)}; [ -e ${path.word} ] || ${refuse('removes')}` : undefined,
    );
    const reportOf = (result: RunResult): Report => {
      switch (refusalIn(result.stdout)?.refusal) {
        case undefined:
          return plainResult(result);
        case 'creates':
          return { skipped: 'early', data: { msg: `${creates} exists, so "creates" keeps the script from running` } };
        case 'removes':
          return {
            skipped: 'early',
            data: { msg: `${removes} does not exist, so "removes" keeps the script from running` },
          };
        case 'check':
          return { changed: true };
        default:
          throw new ModuleFailure(`Cannot copy the script to the host: ${causeOf(result)}`);
      }
    };
    const foresee = async (): Promise<Report> => reportOf(await host.run(lines(conditions, refuse('check'))));
    let source: string;
    try {
      if (chdir && !chdir.startsWith('/'))
        throw new ControllerFailure(`"chdir" of script has to start with a slash: ${chdir}`);
      source = findSource(task, 'files', name);
      if (task.files.stat(source)?.kind !== 'file') throw new ModuleFailure(`the script ${source} is not a file`);
    } catch (error) {
      // A script that is not to run need not be there.
      const report = creates || removes ? await foresee() : undefined;
      if (report?.skipped) return done(report);
      throw error;
    }
    const content = onController(task, source, { decrypt: args.decrypt });
    return {
      kind: 'unpredictable',
      async predict() {
        if (!creates && !removes) return { skipped: 'early', data: { msg: 'A script does not run in check mode.' } };
        return foresee();
      },
      async apply() {
        const { receive, file } = receiving(host, task, basename(source), content.size);
        // As in Ansible, the arguments are the shell's to read.
        const [runner, words] = [args.executable ?? '', line.replace(FIRST_WORD, '')];
        const { executable } = task.settings;
        const command =
          host.shell || executable === '/bin/sh'
            ? sh`${raw(runner)} ${file}${raw(words)}`
            : sh`${executable} -c ${`${runner} "$0"${words}`} ${file}`;
        const script = lines(
          conditions,
          receive,
          chdir ? sh`cd ${chdir} || exit` : undefined,
          lines(sh`(${command}`, sh`) </dev/null`),
        );
        const onOutput = liveOutput(task);
        return reportOf(await withInput(content, (stdin) => host.run(script, { isolated: true, stdin, onOutput })));
      },
    };
  },
});

/** Saves standard input as a program, until the shell ends. */
function receiving(host: Host, task: TaskContext, fileName: string, size: number): { receive: Script; file: Script } {
  const [{ name, word }, folder] = [variable(), variable()];
  const file = sh`${folder.word}/${fileName}`;
  // Not /tmp, which hardened hosts mount noexec. A become user may have no home, and then gets /var/tmp.
  const receive = sh`${name}=${expandingWord(remoteTmp(host, task))}
case ${word} in /*) ;; *) ${name}=$PWD/${word} ;; esac
[ -w ${word} ] || (umask 077; mkdir -p ${word}) 2>/dev/null && [ -w ${word} ] || ${name}=/var/tmp
${folder.name}=$(mktemp -d ${word}/playhead-XXXXXX) || ${refuse('forbidden')}
${removeOnExit(folder.word)}
cat >${file} && [ $(wc -c <${file}) -eq ${size} ] || ${refuse('forbidden')}
chmod 700 ${file}`;
  return { receive, file };
}
