import { Ellipsis, FileCode, FileText, GitCompareArrows, Package, Settings2, Trash } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { RunDetail } from '../../shared/api.ts';
import { request, urlOf } from '../api/request.ts';
import { useAction } from '../api/useAction.ts';
import { ValueTree } from '../result/ValueTree.tsx';
import { useRole } from '../session/session.ts';
import { Button } from '../ui/Button.tsx';
import { Confirm, Dialog } from '../ui/Dialog.tsx';
import { Menu, MenuDownload, MenuItem, MenuSeparator } from '../ui/Menu.tsx';

/** `ended` says that the page shows the end of a run that is over. Events change nothing else here. */
export const RunMenu = memo(function RunMenu({ detail, ended }: { detail: RunDetail; ended: boolean }): ReactNode {
  const params = { id: detail.id };
  const navigate = useNavigate();
  const { perform } = useAction();
  const [dialog, setDialog] = useState<'settings' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const viewer = useRole('viewer', detail.project);
  const deletable = useRole('admin', detail.project) && ended;

  async function remove(): Promise<void> {
    await request('DELETE /runs/:id', { params });
    await navigate('/');
  }

  return (
    <>
      <Menu trigger={<Button Icon={Ellipsis} label="More" />}>
        <MenuItem Icon={Settings2} onSelect={() => setDialog('settings')}>
          Launch settings
        </MenuItem>
        {viewer && (
          <MenuItem Icon={GitCompareArrows} onSelect={() => void navigate(`/compare?after=${detail.id}`)}>
            Compare with another run
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuDownload Icon={FileText} href={urlOf('GET /runs/:id/log', { params })}>
          Download the text log
        </MenuDownload>
        <MenuDownload Icon={FileCode} href={urlOf('GET /runs/:id/junit', { params })}>
          Download a JUnit report
        </MenuDownload>
        {viewer && (
          <MenuDownload Icon={Package} href={urlOf('GET /runs/:id/export', { params })}>
            Export for another Playhead
          </MenuDownload>
        )}
        {deletable && (
          <>
            <MenuSeparator />
            <MenuItem Icon={Trash} onSelect={() => setDialog('delete')}>
              Delete this run
            </MenuItem>
          </>
        )}
      </Menu>
      {dialog === 'settings' && (
        <Dialog title="Launch settings" close={close}>
          <ValueTree value={detail.launch} />
        </Dialog>
      )}
      {dialog === 'delete' && (
        <Confirm title="Delete this run?" action="Delete the run" danger close={close} confirm={() => perform(remove)}>
          <p>Its log, results and sources are removed for everyone. This cannot be undone.</p>
        </Confirm>
      )}
    </>
  );
});
