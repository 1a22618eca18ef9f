import { type ReactNode, useState } from 'react';
import { SearchField } from '../ui/Field.tsx';
import { formatCount, includesText } from '../ui/format.ts';
import { Card } from '../ui/Page.tsx';
import { ShowMore } from '../ui/ShowMore.tsx';

interface NameListProps {
  title: string;
  entries: { name: string; count?: number }[];
  chosen: string;
  choose(name: string): void;
}

const SEARCHABLE_FROM = 12;

export function NameList({ title, entries, chosen, choose }: NameListProps): ReactNode {
  const [wanted, setWanted] = useState('');
  return (
    <Card title={title} aside={formatCount(entries.length)} flush>
      <div className="name-list">
        {(entries.length >= SEARCHABLE_FROM || wanted) && (
          <SearchField label={`Find ${title.toLowerCase()}`} value={wanted} onChange={setWanted} />
        )}
        <ShowMore items={entries.filter(({ name }) => includesText(name, wanted))} first={100}>
          {(shown) =>
            shown.map(({ name, count }) => (
              <button
                key={name}
                type="button"
                className="row"
                aria-current={name === chosen}
                onClick={() => choose(name)}
              >
                <span className="clip mono">{name}</span>
                {count !== undefined && <span className="pushed faint figure">{formatCount(count)}</span>}
              </button>
            ))
          }
        </ShowMore>
      </div>
    </Card>
  );
}
