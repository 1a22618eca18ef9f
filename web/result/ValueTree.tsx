import './values.css';
import { type ReactNode, useState } from 'react';
import { LIMITS } from '../../shared/limits.ts';
import type { Shown } from '../run/bodies.ts';
import { plural } from '../ui/format.ts';
import { ShowMore } from '../ui/ShowMore.tsx';
import { isMapping, shownJson } from './shown-json.ts';
import { cutMark, plainText } from './terminal-text.ts';

/** A value as a tree whose branches are drawn only when they are opened. */
export function ValueTree({ value }: { value: Shown }): ReactNode {
  const entries = entriesOf(value);
  return (
    <div className="value-tree">
      {entries.length > 0 ? <Entries entries={entries} depth={0} /> : <Leaf value={value} />}
    </div>
  );
}

function entriesOf(value: Shown): [string, Shown][] {
  return Array.isArray(value) || isMapping(value) ? Object.entries(value) : [];
}

function Entries({ entries, depth }: { entries: [string, Shown][]; depth: number }): ReactNode {
  return (
    <ShowMore items={entries} first={100}>
      {(shown) => shown.map(([name, value]) => <Entry key={name} name={name} value={value} depth={depth} />)}
    </ShowMore>
  );
}

function Entry({ name, value, depth }: { name: string; value: Shown; depth: number }): ReactNode {
  const entries = entriesOf(value);
  const [open, setOpen] = useState(depth === 0 && entries.length <= 8);
  const label = <span className="value-name">{name.slice(0, LIMITS.shownLineCharacters)}</span>;
  if (entries.length === 0) {
    return (
      <div className="value-leaf">
        {label} <Leaf value={value} />
      </div>
    );
  }
  return (
    <details
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>
        {label} <span className="faint">{plural(entries.length, Array.isArray(value) ? 'item' : 'key')}</span>
      </summary>
      <div className="value-branch">{open && <Entries entries={entries} depth={depth + 1} />}</div>
    </details>
  );
}

function Leaf({ value }: { value: Shown }): ReactNode {
  if (typeof value !== 'string') return <span className="value-literal">{shownJson(value)}</span>;
  const over = value.length - LIMITS.shownLineCharacters;
  return (
    <span className="value-text">
      "{plainText(value.slice(0, LIMITS.shownLineCharacters))}"{over > 0 && <mark>{cutMark(over)}</mark>}
    </span>
  );
}
