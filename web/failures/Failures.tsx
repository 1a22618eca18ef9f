import './failures.css';
import { ChevronDown, ChevronUp, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plainText } from '../result/terminal-text.ts';
import { useRun, useRunAddress, useRunRole } from '../run/context.ts';
import { isActive } from '../run/standing.ts';
import { useRestart } from '../run/useRestart.tsx';
import { Button } from '../ui/Button.tsx';
import { formatNames, formatPlace, plural } from '../ui/format.ts';
import { ShowMore } from '../ui/ShowMore.tsx';
import { StatusIcon } from '../ui/Status.tsx';
import { type FailureGroup, groupFailures } from './groups.ts';

export function Failures(): ReactNode {
  const { state } = useRun();
  const [chosen, setChosen] = useState<boolean>();
  if (state.failures.size === 0) return null;
  const groups = groupFailures(state);
  const failed = state.hosts.filter(({ counts }) => counts.failed + counts.unreachable > 0).map((host) => host.name);
  const { rescued } = state.counts;
  const open = chosen ?? failed.length > 0;

  return (
    <section className="failures" data-tone={failed.length > 0 ? 'red' : 'teal'} aria-label="Failures">
      <div className="row failures-heading">
        <h2>
          {failed.length > 0 ? `${plural(failed.length, 'host')} failed` : `${plural(rescued, 'failure')} rescued`}
        </h2>
        {!open && <span className="clip failures-hint">{plainText(groups[0]!.first.message)}</span>}
        <span className="row pushed">
          {failed.length > 0 && <RunFailedAgain hosts={failed} />}
          <Button
            kind="quiet"
            Icon={open ? ChevronUp : ChevronDown}
            label={open ? 'Hide the failures' : 'Show the failures'}
            aria-expanded={open}
            onClick={() => setChosen(!open)}
          />
        </span>
      </div>
      {open && (
        <ShowMore items={groups} first={2}>
          {(shown) => shown.map((group) => <Group key={group.key} group={group} />)}
        </ShowMore>
      )}
    </section>
  );
}

function Group({ group: { first, hosts } }: { group: FailureGroup }): ReactNode {
  const { session, state } = useRun();
  const [, changeAddress] = useRunAddress();
  const row = state.rows[first.task - 1]!;
  const example = { task: first.task, host: state.hosts[first.host]!.name };

  return (
    <div className="failure">
      <StatusIcon status={first.status} />
      <div>
        <div className="row wraps">
          <button type="button" className="failure-task" onClick={() => changeAddress({ ...example, tab: '' })}>
            {row.name}
          </button>
          <button type="button" className="mono faint" onClick={() => changeAddress({ ...example, tab: 'source' })}>
            {formatPlace(state.sites[row.site]!.position, session.detail.directory)}
          </button>
        </div>
        {first.message && <pre>{plainText(first.message)}</pre>}
      </div>
      <div className="name-chips">
        <ShowMore items={[...hosts]} first={4}>
          {(shown) =>
            shown.map(([host, { task }]) => (
              <button key={host} type="button" className="name-chip" onClick={() => changeAddress({ task, host })}>
                {host}
              </button>
            ))
          }
        </ShowMore>
      </div>
    </div>
  );
}

function RunFailedAgain({ hosts }: { hosts: string[] }): ReactNode {
  const { session, state, replaying } = useRun();
  const { relaunch, busy, dialog } = useRestart();
  const { playbook, relaunchable } = session.detail;
  if (!useRunRole('operator') || replaying || isActive(state) || !relaunchable) return null;
  const question = {
    title: `Run ${plural(hosts.length, 'failed host')} again?`,
    action: 'Start the run',
    explanation: `${playbook} runs from its start with the same settings, limited to ${formatNames(hosts, 8)}.`,
  };
  return (
    <>
      <Button Icon={RotateCw} disabled={busy} onClick={() => relaunch(question, { hosts })}>
        Run failed hosts again
      </Button>
      {dialog}
    </>
  );
}
