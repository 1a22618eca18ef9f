import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import type { SecretsAgain } from '../../shared/api.ts';
import { useRoute } from '../api/query.ts';
import { RequestError, request } from '../api/request.ts';
import { NoteField } from '../launch/NoteField.tsx';
import { SecretsAgainFields } from '../launch/SecretsAgain.tsx';
import { useRun } from '../run/context.ts';
import { FormDialog } from '../ui/FormDialog.tsx';
import { formatMoment, plural, shortCommit } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { WhenLoaded } from '../ui/States.tsx';
import { PlanContents } from './PlanView.tsx';

/** Shows a check run's plan and applies it. Where that can no longer be done, it offers a new check. */
export function ApplyDialog({ close }: { close(): void }): ReactNode {
  const { detail } = useRun().session;
  const { playbook, inventory, commit, hosts, createdAt } = detail;
  const params = { id: detail.id };
  const navigate = useNavigate();
  const [secrets, setSecrets] = useState<SecretsAgain>({});
  const [note, setNote] = useState('');
  const plan = useRoute('GET /runs/:id/plan', { params });
  // Only applying looks at the inventory, so the plan never tells that the hosts have changed.
  const [refusal, setRefusal] = useState<RequestError>();
  const obstacle = plan.data?.obstacle ?? refusal?.details.obstacle;

  async function submit(): Promise<void> {
    try {
      const made = obstacle
        ? await request('POST /runs/:id/relaunch', { params, body: secrets })
        : await request('POST /runs/:id/apply', { params, body: { ...secrets, note: note || undefined } });
      await navigate(`/runs/${made.id}`);
    } catch (error) {
      if (error instanceof RequestError && error.details.obstacle) setRefusal(error);
      void plan.refetch();
      throw error;
    }
  }

  return (
    <FormDialog
      wide
      title={`Apply the plan for ${playbook}?`}
      action={obstacle ? 'Check again' : 'Apply'}
      unready={!plan.data || plan.isFetching}
      explained={refusal}
      submit={submit}
      close={close}
    >
      {obstacle ? (
        <Notice severity="warning">
          <span role="alert">This run cannot be applied: {obstacle.reason}.</span>{' '}
          {obstacle.run && (
            <Link className="run-link" to={`/runs/${obstacle.run}`}>
              Open that run
            </Link>
          )}
        </Notice>
      ) : (
        <p>
          It runs on the same {plural(hosts, 'host')}
          {inventory.length > 0 && ` of ${inventory.join(', ')}`}, with the settings and{' '}
          {commit ? `the commit ${shortCommit(commit)}` : 'the files'} that were checked ({formatMoment(createdAt)}). A
          step whose change differs from this plan waits for an answer before it writes. What the check cannot predict
          runs without asking.
        </p>
      )}
      {!obstacle && (
        <>
          <div className="plan-window" role="region" aria-label="The plan" tabIndex={0}>
            <WhenLoaded loaded={plan}>{(loaded) => <PlanContents plan={loaded} />}</WhenLoaded>
          </div>
          <NoteField note={note} onChange={setNote} />
        </>
      )}
      <SecretsAgainFields detail={detail} value={secrets} onChange={setSecrets} />
    </FormDialog>
  );
}
