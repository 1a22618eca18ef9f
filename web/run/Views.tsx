import {
  ChartGantt,
  FileDiff,
  Grid3x3,
  Hourglass,
  ListX,
  ScrollText,
  SearchX,
  Server,
  SquareTerminal,
} from 'lucide-react';
import { Tabs } from 'radix-ui';
import { memo, type ReactNode } from 'react';
import { CrashBoundary } from '../app/CrashBoundary.tsx';
import { ChangesView } from '../changes/ChangesView.tsx';
import { AnswersView } from '../exec/AnswersView.tsx';
import { LogView } from '../log/LogView.tsx';
import { Matrix } from '../matrix/Matrix.tsx';
import { ResultPanel } from '../result/ResultPanel.tsx';
import { Timeline } from '../timeline/Timeline.tsx';
import { Button, Chip } from '../ui/Button.tsx';
import { SearchField } from '../ui/Field.tsx';
import { Empty } from '../ui/States.tsx';
import { STATUSES, StatusGlyph } from '../ui/Status.tsx';
import { useKeys } from '../ui/useKeys.ts';
import { useRun, useRunAddress } from './context.ts';
import { isActive } from './standing.ts';
import { useLinkedStep } from './step-link.ts';
import { type Filter, NO_FILTERS, useFilter } from './useFilter.ts';

const VIEWS = [
  { name: 'matrix', label: 'Matrix', Icon: Grid3x3, View: Matrix },
  { name: 'timeline', label: 'Timeline', Icon: ChartGantt, View: Timeline },
  { name: 'log', label: 'Log', Icon: ScrollText, View: LogView },
  { name: 'changes', label: 'Changes', Icon: FileDiff, View: ChangesView },
];
const AD_HOC_VIEWS = [{ name: 'answers', label: 'Answers', Icon: SquareTerminal, View: AnswersView }, ...VIEWS];
const SEARCHES: Record<string, string> = {
  log: 'Search the log',
  changes: 'Filter changes',
  answers: 'Filter answers',
};

export function Views(): ReactNode {
  const { state, session } = useRun();
  const views = session.detail.adHoc ? AD_HOC_VIEWS : VIEWS;
  const [address, changeAddress] = useRunAddress();
  const filter = useFilter();
  const { name: current, View } = views.find(({ name }) => name === address('view')) ?? views[0]!;
  const show = (view: string): void => changeAddress({ view: view === views[0]!.name ? undefined : view });
  useKeys(Object.fromEntries(views.map(({ name }, place) => [place + 1, () => show(name)])));
  useLinkedStep();
  const selected = state.rows[Number(address('task')) - 1];
  const searchesItself = current === 'log' || (current in SEARCHES && state.rows.length > 0);
  const empty = !searchesItself && (filter.hosts.length === 0 || !state.rows.some((row) => filter.passes(row)));

  return (
    <div className="run-body">
      <Tabs.Root className="run-views" value={current} onValueChange={show}>
        <div className="run-toolbar">
          <ViewTabs views={views} />
          <Filters filter={filter} searches={SEARCHES[current] ?? 'Filter tasks'} />
        </div>
        <Tabs.Content value={current} className="run-view" tabIndex={-1}>
          <CrashBoundary key={current} of="This view">
            {empty ? <Nothing /> : <View filter={filter} />}
          </CrashBoundary>
        </Tabs.Content>
      </Tabs.Root>
      {selected && <ResultPanel row={selected} />}
    </div>
  );
}

const ViewTabs = memo(function ViewTabs({ views }: { views: typeof VIEWS }): ReactNode {
  return (
    <Tabs.List className="tabs" aria-label="Views">
      {views.map(({ name, label, Icon }) => (
        <Tabs.Trigger key={name} value={name}>
          <Icon /> {label}
        </Tabs.Trigger>
      ))}
    </Tabs.List>
  );
});

function Filters({ filter, searches }: { filter: Filter; searches: string }): ReactNode {
  const { counts } = useRun().state;
  const [address, changeAddress] = useRunAddress();
  const rare = (['stopped', 'carried'] as const).filter((only) => counts[only] > 0 || filter.only === only);
  return (
    <div className="row run-filters" role="search">
      {(['failed', 'changed', ...rare] as const).map((only) => (
        <Chip key={only} pressed={filter.only === only} onChange={(on) => changeAddress({ only: on ? only : '' })}>
          <StatusGlyph status={only} /> {STATUSES[only].label}
        </Chip>
      ))}
      {filter.groups.length > 0 && (
        <select
          aria-label="Group"
          value={address('group')}
          onChange={(event) => changeAddress({ group: event.target.value })}
        >
          <option value="">All groups</option>
          {filter.groups.map((group) => (
            <option key={group}>{group}</option>
          ))}
        </select>
      )}
      <SearchField
        label="Hosts"
        Icon={Server}
        value={address('hosts')}
        onChange={(hosts) => changeAddress({ hosts })}
      />
      <SearchField label={searches} main value={filter.text} onChange={(q) => changeAddress({ q })} />
    </div>
  );
}

function Nothing(): ReactNode {
  const { state } = useRun();
  const [address, changeAddress] = useRunAddress();
  if (state.rows.length > 0) {
    const clear = (
      <div className="row">
        {address('q') && <Button onClick={() => changeAddress({ view: 'log' })}>Search the output</Button>}
        <Button onClick={() => changeAddress(NO_FILTERS)}>Clear the filters</Button>
      </div>
    );
    return <Empty Icon={SearchX} title="Nothing matches these filters" action={clear} />;
  }
  if (isActive(state)) {
    return (
      <Empty Icon={Hourglass} title={state.status === 'queued' ? 'Waiting for its turn' : 'No task has started yet'}>
        Tasks appear here as they start.
      </Empty>
    );
  }
  const unmatched = state.batches.length > 0 && state.hosts.length === 0;
  return (
    <Empty Icon={ListX} title="No task ran">
      {unmatched ? 'No host matched any play. Check the inventory and the limit.' : 'No host was touched.'}
    </Empty>
  );
}
