import { type ReactNode, useState } from 'react';
import type { Project } from '../../shared/api.ts';
import { SearchField } from '../ui/Field.tsx';
import { includesText } from '../ui/format.ts';
import { Card } from '../ui/Page.tsx';

interface PickerProps {
  playbooks: Project['playbooks'];
  chosen: string;
  choose(path: string): void;
}

function reveal(label: HTMLElement | null): void {
  label?.scrollIntoView({ block: 'nearest' });
}

export function PlaybookPicker({ playbooks, chosen, choose }: PickerProps): ReactNode {
  const [wanted, setWanted] = useState('');
  const shown = playbooks.filter(({ path, plays }) => includesText(`${path} ${plays.join(' ')}`, wanted));
  return (
    <Card
      title="Playbook"
      flush
      aside={playbooks.length > 6 && <SearchField label="Find a playbook" main value={wanted} onChange={setWanted} />}
    >
      <div className="launch-playbooks" role="radiogroup" aria-label="Playbook">
        {shown.map(({ path, plays }) => (
          <label key={path} ref={path === chosen ? reveal : undefined}>
            <input type="radio" name="playbook" checked={path === chosen} onChange={() => choose(path)} />
            <b className="clip">{path}</b>
            <span className="clip faint">{plays.join(' · ')}</span>
          </label>
        ))}
        {shown.length === 0 && <p className="faint card-body">No playbook matches.</p>}
      </div>
    </Card>
  );
}
