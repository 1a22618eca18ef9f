import { type ReactNode, useState } from 'react';
import {
  type NewReceiver,
  OCCASIONS,
  type Occasion,
  RECEIVER_KINDS,
  type ReceiverKind,
} from '../../shared/cluster-api.ts';
import { request } from '../api/request.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Checkbox, Field } from '../ui/Field.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';

export const KIND_WORDS: Record<ReceiverKind, string> = { webhook: 'Signed webhook', slack: 'Slack' };

export const OCCASION_WORDS: Record<Occasion, string> = {
  'gate.opened': 'A gate opens',
  'run.succeeded': 'A run succeeds',
  'run.failed': 'A run fails',
  'run.cancelled': 'A run is cancelled',
  'run.interrupted': 'A run is interrupted',
};

const BLANK: Required<NewReceiver> = { name: '', kind: 'slack', url: '', occasions: [...OCCASIONS] };

export function AddReceiver({ added, close }: { added(): void; close(): void }): ReactNode {
  const [draft, setDraft] = useState(BLANK);
  const [outcome, setOutcome] = useState<{ busy?: boolean; secret?: string; error?: Error }>({});
  const change = (changes: Partial<NewReceiver>): void => setDraft({ ...draft, ...changes });
  const add = async (): Promise<void> => {
    setOutcome({ busy: true });
    const { secret } = await request('POST /receivers', { body: draft });
    added();
    if (secret) setOutcome({ secret });
    else close();
  };

  if (outcome.secret) {
    return (
      <Dialog title={`${draft.name} is added`} close={close}>
        <Field
          label="Signing secret"
          hint="Copy it now: it is not shown again. The receiver checks Playhead-Signature with it."
        >
          <input className="mono" readOnly value={outcome.secret} onFocus={(event) => event.target.select()} />
        </Field>
      </Dialog>
    );
  }
  return (
    <Dialog title="Add a receiver" close={close}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          add().catch((error: Error) => setOutcome({ error }));
        }}
      >
        <Field label="Name">
          <input required value={draft.name} onChange={(event) => change({ name: event.target.value })} />
        </Field>
        <Field label="Kind">
          <select value={draft.kind} onChange={(event) => change({ kind: event.target.value as ReceiverKind })}>
            {RECEIVER_KINDS.map((kind) => (
              <option key={kind} value={kind}>
                {KIND_WORDS[kind]}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Address" hint="It is stored encrypted, and only its host is shown again.">
          <input
            required
            type="url"
            className="mono"
            value={draft.url}
            onChange={(event) => change({ url: event.target.value })}
          />
        </Field>
        <fieldset className="stack">
          <legend>Tell it when</legend>
          {OCCASIONS.map((occasion) => (
            <Checkbox
              key={occasion}
              label={OCCASION_WORDS[occasion]}
              checked={draft.occasions.includes(occasion)}
              onChange={(on) =>
                change({
                  occasions: on
                    ? [...draft.occasions, occasion]
                    : draft.occasions.filter((other) => other !== occasion),
                })
              }
            />
          ))}
        </fieldset>
        {outcome.error && <ErrorNotice error={outcome.error} />}
        <div className="row dialog-buttons">
          <Button type="submit" kind="primary" disabled={outcome.busy || draft.occasions.length === 0}>
            Add
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
