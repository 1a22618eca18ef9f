import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { FormDialog } from './FormDialog.tsx';

interface RemoveProps {
  verb?: string;
  name: string;
  remove(): Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

/** Removes an entry of a list, after asking. */
export function RemoveButton({ verb = 'Delete', name, remove, children }: RemoveProps): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button kind="quiet" Icon={Trash2} label={`${verb} ${name}`} onClick={() => setAsking(true)} />
      {asking && (
        <FormDialog title={`${verb} ${name}?`} action={verb} danger submit={remove} close={() => setAsking(false)}>
          <p>{children}</p>
        </FormDialog>
      )}
    </>
  );
}
