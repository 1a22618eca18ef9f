import { LoaderCircle } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { ErrorNotice } from './Notice.tsx';

/** Gives a field's text by its name; empty for one that is missing or not ticked. */
export type FieldReader = (name: string) => string;

export function readForm(form: HTMLFormElement): FieldReader {
  const data = new FormData(form);
  return (name) => String(data.get(name) ?? '');
}

interface FormDialogProps {
  title: string;
  /** The words on the button that goes ahead. */
  action: string;
  danger?: boolean;
  wide?: boolean;
  /** It cannot go ahead yet. */
  unready?: boolean;
  /** A refusal that the form itself tells of. */
  explained?: Error;
  submit(field: FieldReader): Promise<unknown>;
  close(): void;
  children: ReactNode;
}

/** A form that the server may refuse. It stays open then, with the reason and all that was typed. */
export function FormDialog({
  title,
  action,
  danger,
  wide,
  unready,
  explained,
  submit,
  close,
  children,
}: FormDialogProps): ReactNode {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error>();

  function send(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    event.stopPropagation();
    setBusy(true);
    setError(undefined);
    void submit(readForm(event.currentTarget))
      .then(close, setError)
      .finally(() => setBusy(false));
  }

  return (
    <Dialog title={title} wide={wide} busy={busy} close={close}>
      <form className="stack dialog-form" onSubmit={send}>
        {children}
        {error && error !== explained && <ErrorNotice error={error} />}
        <div className="row dialog-buttons">
          <Button disabled={busy} onClick={(event) => event.currentTarget.closest('dialog')?.close()}>
            Go back
          </Button>
          <Button type="submit" kind={danger ? 'danger' : 'primary'} disabled={busy || unready}>
            {busy && <LoaderCircle className="spins" />}
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
