import { isWritten } from '../../values/origin.ts';
import { ModuleFailure } from '../types.ts';

/** Only what the project's author wrote is evaluated: text from a host or a lookup stays data. */
export function trustedExpression(text: string, option: string): string {
  if (isWritten(text)) return text;
  throw new ModuleFailure(
    `Encountered untrusted template or expression: "${option}" was computed or came from a host. ` +
      'Write the expression in the playbook, without {{ }}.',
  );
}
