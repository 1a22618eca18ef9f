import { typedInto } from '../../../shared/commands.ts';
import type { Play, VarsPrompt } from '../../playbook/types.ts';
import type { Value } from '../../values/model.ts';
import { hashPassword } from '../../values/password-hash.ts';
import { str } from '../../values/repr.ts';
import type { Run } from '../run.ts';

/** Asks a play's `vars_prompt` as one form. Answers are data, whatever braces they hold. */
export async function promptForVariables(run: Run, play: Play, key: string): Promise<void> {
  const { variables, templar, control, recording, warn } = run.world;
  const prompts = play.varsPrompt.filter(({ name }) => variables.extraVars.get(name) === undefined);
  if (prompts.length === 0) return;
  const render = (value: Value): Value => templar.resolve(value, variables.scope({ play }));

  const ask = async (): Promise<Value[]> => {
    const defaults = prompts.map((prompt) => render(prompt.default ?? null));
    if (!control.attended && !run.journal.has(`${key}:gate`)) {
      warn('There is no terminal to ask vars_prompt in, so the defaults are used.', play.position);
      return prompts.map((prompt, index) => finish(prompt, defaults[index] ?? 'None'));
    }
    const { values } = await run.gates.ask(`${key}:gate`, {
      kind: 'vars-prompt',
      title: 'The play needs input',
      prompt: '',
      actions: ['continue', 'abort'],
      fields: prompts.map((prompt, index) => ({
        name: prompt.name,
        prompt: str(render(prompt.prompt ?? prompt.name)),
        hidden: prompt.private,
        confirm: prompt.confirm,
        default: prompt.private || defaults[index] === null ? undefined : str(defaults[index] ?? null),
      })),
    });
    return prompts.map((prompt, index) => finish(prompt, typedInto(values, prompt.name) || (defaults[index] ?? '')));
  };

  let answers = run.journal.recall<Value[]>(key);
  if (!answers) run.journal.record(key, (answers = await ask()));
  for (const [index, prompt] of prompts.entries()) {
    const answer = answers[index] ?? null;
    variables.ofPlay(play).prompted.vars.set(prompt.name, answer);
    if (!prompt.private) continue;
    variables.concealed.add(prompt.name);
    recording.secret(str(answer));
  }
}

function finish({ encrypt, salt, saltSize }: VarsPrompt, answer: Value): string {
  return encrypt ? hashPassword(str(answer), { scheme: encrypt, salt, saltSize }) : str(answer);
}
