import { Equal } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { RunDetail, RunOutcomes } from '../../shared/api.ts';
import { request } from '../api/request.ts';
import { Chip } from '../ui/Button.tsx';
import { formatCount, formatNames, plural } from '../ui/format.ts';
import { Badge, Card } from '../ui/Page.tsx';
import { ShowMore } from '../ui/ShowMore.tsx';
import { Empty } from '../ui/States.tsx';
import { changedSources, compareLaunches, compareOutcomes, KINDS, type Kind } from './differences.ts';
import { FoldedDiff, TaskChanges } from './TaskChanges.tsx';

export interface Side {
  detail: RunDetail;
  outcomes: RunOutcomes;
}

async function readSource({ detail: { id, directory }, outcomes }: Side, path: string): Promise<string> {
  if (!outcomes.sources[path]) return '';
  const parts = directory.split('/').filter(Boolean);
  for (const part of path.split('/')) {
    if (part === '..') parts.pop();
    else parts.push(part);
  }
  const absolute = `/${parts.join('/')}`;
  return (await request('GET /runs/:id/source', { params: { id }, query: { path: absolute } })).text ?? '(not kept)';
}

export function Differences({ before, after }: { before: Side; after: Side }): ReactNode {
  const { tasks, alike, hostsAdded, hostsRemoved } = useMemo(
    () => compareOutcomes(before.outcomes, after.outcomes),
    [before, after],
  );
  const [only, setOnly] = useState<Kind>();
  const settings = compareLaunches(before.detail, after.detail);
  if (hostsAdded.length + hostsRemoved.length > 0)
    settings.push([
      'hosts in one run only',
      formatNames(hostsRemoved, 12) || 'none',
      formatNames(hostsAdded, 12) || 'none',
    ]);
  const sources = changedSources(before.outcomes, after.outcomes);
  const withKind = (kind: Kind): typeof tasks =>
    tasks
      .map((task) => ({ ...task, hosts: task.hosts.filter(({ kinds }) => kinds.includes(kind)) }))
      .filter(({ hosts }) => hosts.length > 0);
  const kinds = KINDS.map((kind) => ({ kind, count: withKind(kind).length })).filter(({ count }) => count > 0);

  return (
    <>
      {settings.length > 0 && (
        <Card title="Launch" flush>
          <table className="table compare-settings">
            <thead>
              <tr>
                <th>Setting</th>
                <th>Before</th>
                <th>After</th>
              </tr>
            </thead>
            <tbody>
              {settings.map(([name, earlier, later]) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  <td className="mono">{earlier}</td>
                  <td className="mono">{later}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Card>
      )}
      {sources.length > 0 && (
        <Card title="Files" aside={`${formatCount(sources.length)} different`} flush>
          <ShowMore items={sources} first={10}>
            {(shown) =>
              shown.map((path) => (
                <FoldedDiff key={path} load={() => Promise.all([readSource(before, path), readSource(after, path)])}>
                  <code className="clip">{path}</code>
                  {!before.outcomes.sources[path] && <Badge>only the later run read it</Badge>}
                  {!after.outcomes.sources[path] && <Badge>only the earlier run read it</Badge>}
                </FoldedDiff>
              ))
            }
          </ShowMore>
        </Card>
      )}
      <Card title="Tasks" aside={`${formatCount(tasks.length)} different · ${formatCount(alike)} alike`} flush>
        {tasks.length === 0 && (
          <Empty Icon={Equal} title="No result differs">
            {plural(alike, 'task')} had the same status and output on every host that both runs had, and took about as
            long.
          </Empty>
        )}
        {kinds.length > 1 && (
          <div className="row wraps compare-kinds">
            {kinds.map(({ kind, count }) => (
              <Chip key={kind} pressed={only === kind} onChange={(on) => setOnly(on ? kind : undefined)}>
                {kind} <span className="figure">{formatCount(count)}</span>
              </Chip>
            ))}
          </div>
        )}
        <ShowMore items={only ? withKind(only) : tasks} first={30}>
          {(shown) =>
            shown.map((task) => (
              <TaskChanges
                key={`${task.before?.task} ${task.after?.task}`}
                task={task}
                runs={[before.detail.id, after.detail.id]}
              />
            ))
          }
        </ShowMore>
      </Card>
    </>
  );
}
