import type { FormEvent, ReactNode } from 'react';
import type { AnswerRequest } from '../../shared/api.ts';
import type { Gate, GateField } from '../../shared/events.ts';
import { Field } from '../ui/Field.tsx';

/** What was typed into a gate's form. */
export function readFields(gate: Gate, form: FormData): Pick<AnswerRequest, 'input' | 'values'> {
  const read = (name: string): string => String(form.get(name) ?? '');
  return {
    ...(gate.input && { input: read('input') }),
    ...(gate.fields && { values: Object.fromEntries(gate.fields.map(({ name }) => [name, read(`value:${name}`)])) }),
  };
}

/** The questions of a `vars_prompt`. */
export function GateFields({ fields }: { fields: GateField[] }): ReactNode {
  return (
    <div className="gate-fields">
      {fields.map(({ name, prompt, hidden, confirm, default: preset }) => {
        const shared = { type: hidden ? 'password' : 'text', autoComplete: 'off', defaultValue: preset };
        return (
          <div key={name} onInput={compareEntries}>
            <Field label={prompt}>
              <input name={`value:${name}`} {...shared} />
            </Field>
            {confirm && (
              <Field label={`${prompt} (again)`}>
                <input {...shared} />
              </Field>
            )}
          </div>
        );
      })}
    </div>
  );
}

function compareEntries(event: FormEvent<HTMLElement>): void {
  const [first, again] = event.currentTarget.querySelectorAll('input');
  again?.setCustomValidity(again.value === first?.value ? '' : 'The two entries differ.');
}
