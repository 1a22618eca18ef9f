import { lines, raw, type Script, sh } from '../../transport/sh.ts';
import type { RunResult } from '../../transport/types.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { splitWords } from '../../values/shell-words.ts';
import { bytesToText } from '../../values/text-bytes.ts';
import { expandingWord, variable } from '../shell/words.ts';
import { ModuleFailure } from '../types.ts';

const VALIDATION_FAILED = 97;

export function requirePlaceholder(command: string): void {
  if (!command.replaceAll('%%', '').includes('%s')) throw new ModuleFailure(`validate must contain %s: ${command}`);
}

/** Ends the script unless the command accepts the file. As in Ansible only `~` and `$VARIABLES` are expanded. */
export function validation(command: string, file: Script): Script {
  requirePlaceholder(command);
  const words = splitWords(command).map((word) => {
    const parts = word.split(/(%[%s])/).map((part, at) => {
      if (at % 2 === 1) return part === '%s' ? file : sh`%`;
      return at > 0 && part.startsWith('~') ? sh`${part}` : expandingWord(part);
    });
    return { ...variable(), value: raw(parts.join('')) };
  });
  return lines(
    words.map(({ name, value }) => sh`${name}=${value}`),
    sh`(exec ${words.map(({ word }) => word)}) </dev/null || { printf '\0%s' $?; exit ${VALIDATION_FAILED}; }`,
  );
}

/** `inMessage` is how the modules that edit a file tell of it. */
export function refuseInvalid({ rc, stdout, stderr }: RunResult, command: string, inMessage = false): void {
  if (rc !== VALIDATION_FAILED) return;
  const fields = bytesToText(stdout).split('\0');
  const status = Number(fields.pop());
  const errors = bytesToText(stderr);
  if (status === 127 && /\bexec: .*not found\n$/.test(errors)) {
    const message = `Cannot validate the file: the program of "${command}" is not on the host.`;
    throw new ModuleFailure(message, { rc: 2, stdout: '', stderr: '', cmd: command });
  }
  if (inMessage) throw new ModuleFailure(`${MATCHED.validationFailed}: rc:${status} error:${errors}`);
  throw new ModuleFailure(MATCHED.validationFailed, { exit_status: status, stdout: fields.join('\0'), stderr: errors });
}
