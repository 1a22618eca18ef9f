import type { ReactNode } from 'react';
import type { EditedFile } from '../../shared/api.ts';
import { DiffView } from '../result/DiffView.tsx';

const WHY_WITHHELD: Record<NonNullable<EditedFile['withheld']>, string> = {
  vault: 'it is encrypted with Vault',
  private: 'its mode lets no others read it',
  secret: 'the edit may show a secret, or changes only line ends',
  data: 'it is no playbook, template, script or file of variables, and may be a key',
  'not-kept': 'one of its versions is too large, or is no longer at hand',
};

/** What has become of files since they were approved. Those without a diff come first, where a long one cannot hide them. */
export function EditedFiles({ edits }: { edits: EditedFile[] }): ReactNode {
  const ordered = edits.toSorted((one, other) => Number(!one.withheld) - Number(!other.withheld));
  return (
    <div className="approval-edits" role="group" aria-label="The edits">
      {ordered.map(({ path, diff, withheld }) =>
        withheld ? (
          <p key={path}>
            <code>{path}</code> has no diff: {WHY_WITHHELD[withheld]}. Look at the file itself before you approve.
          </p>
        ) : (
          <DiffView key={path} diff={{ prepared: diff, afterHeader: path }} />
        ),
      )}
    </div>
  );
}
