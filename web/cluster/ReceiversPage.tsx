import { BellOff, Plus, Send, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { OCCASIONS, type Receiver } from '../../shared/cluster-api.ts';
import { request } from '../api/request.ts';
import { useAction } from '../api/useAction.ts';
import { useLoaded } from '../api/useLoaded.ts';
import { Button } from '../ui/Button.tsx';
import { Confirm } from '../ui/Dialog.tsx';
import { formatCount, formatMoment } from '../ui/format.ts';
import { Badge, Page } from '../ui/Page.tsx';
import { Empty, WhenLoaded } from '../ui/States.tsx';
import { showToast } from '../ui/Toasts.tsx';
import { AddReceiver, KIND_WORDS, OCCASION_WORDS } from './AddReceiver.tsx';

export default function ReceiversPage(): ReactNode {
  const loaded = useLoaded('receivers', (signal) => request('GET /receivers', { signal }));
  const [adding, setAdding] = useState(false);
  return (
    <Page
      title="Notifications"
      subtitle="Who is told when a gate opens or a run ends, in any project"
      actions={
        <Button kind="primary" Icon={Plus} onClick={() => setAdding(true)}>
          Add a receiver
        </Button>
      }
    >
      <div className="card">
        <WhenLoaded loaded={loaded}>
          {({ receivers }) =>
            receivers.length === 0 ? (
              <Empty Icon={BellOff} title="Nobody is told yet">
                Add a Slack channel, or a webhook of your own.
              </Empty>
            ) : (
              <table className="table">
                <thead>
                  <tr>
                    <th>Receiver</th>
                    <th className="wide-only">Told when</th>
                    <th>Latest</th>
                    <th>
                      <span className="unseen">Actions</span>
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {receivers.map((receiver) => (
                    <ReceiverRow key={receiver.id} receiver={receiver} changed={loaded.reload} />
                  ))}
                </tbody>
              </table>
            )
          }
        </WhenLoaded>
      </div>
      {adding && <AddReceiver added={loaded.reload} close={() => setAdding(false)} />}
    </Page>
  );
}

function ReceiverRow({ receiver, changed }: { receiver: Receiver; changed(): void }): ReactNode {
  const { id, name, kind, origin, occasions, pending, latest } = receiver;
  const { busy, perform } = useAction();
  const [removing, setRemoving] = useState(false);
  const test = async (): Promise<void> => {
    const { error } = await request('POST /receivers/:id/test', { params: { id } });
    showToast({
      message: `The test ${error ? 'did not reach' : 'reached'} ${name}.`,
      help: error,
      failed: Boolean(error),
    });
  };
  const wanted = OCCASIONS.filter((occasion) => occasions.includes(occasion));
  return (
    <tr>
      <td>
        <b>{name}</b> <Badge>{KIND_WORDS[kind]}</Badge>
        <div className="faint mono clip">{origin}/…</div>
      </td>
      <td className="wide-only">
        {wanted.length === OCCASIONS.length
          ? 'A gate opens or a run ends'
          : wanted.map((occasion) => <div key={occasion}>{OCCASION_WORDS[occasion]}</div>)}
      </td>
      <td>
        {latest ? (
          <>
            <Badge tone={latest.error ? 'red' : 'green'}>{latest.error ? 'Failed' : 'Arrived'}</Badge>{' '}
            {formatMoment(latest.at)}
          </>
        ) : (
          <span className="faint">Nothing sent</span>
        )}
        <div className="faint">
          {latest?.error} {pending > 0 && `${formatCount(pending)} still to send.`}
        </div>
      </td>
      <td>
        <div className="row wraps dialog-buttons">
          <Button Icon={Send} disabled={busy} onClick={() => perform(test)}>
            Test
          </Button>
          <Button kind="quiet" Icon={Trash2} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
        </div>
        {removing && (
          <Confirm
            title={`Remove ${name}?`}
            action="Remove"
            danger
            close={() => setRemoving(false)}
            confirm={() => perform(() => request('DELETE /receivers/:id', { params: { id } }).then(changed))}
          >
            <p>What has not reached it yet is dropped.</p>
          </Confirm>
        )}
      </td>
    </tr>
  );
}
