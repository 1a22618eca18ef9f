import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { LaunchRequest } from '../../shared/api.ts';
import { request } from '../api/request.ts';
import { useProject } from '../session/session.ts';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Notice } from '../ui/Notice.tsx';

interface SaveProps {
  launch: LaunchRequest;
  /** Of the saved launch that is being changed. */
  name: string;
  taken: string[];
  close(): void;
}

export function SaveForm({ launch, name: firstName, taken, close }: SaveProps): ReactNode {
  const { project: _project, vaultPassword, connectionPassword, becomePassword, ...body } = launch;
  const project = useProject();
  const navigate = useNavigate();
  const [typed, setTyped] = useState(firstName);
  const name = typed.trim();

  async function submit(): Promise<void> {
    await request('PUT /projects/:project/launches/:name', { params: { project, name }, body });
    await navigate('/saved');
  }

  return (
    <FormDialog
      title="Save this launch"
      action={taken.includes(name) ? 'Replace it' : 'Save'}
      submit={submit}
      close={close}
    >
      <Field label="Name">
        <input autoComplete="off" required value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      {(vaultPassword ?? connectionPassword ?? becomePassword) && (
        <Notice severity="warning">
          The passwords that you typed are not saved. Choose stored credentials instead.
        </Notice>
      )}
    </FormDialog>
  );
}
