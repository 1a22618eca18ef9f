import './values.css';
import { type ReactNode, useState } from 'react';
import type { VariableOrigin, VariableReading } from '../../shared/events.ts';
import { SearchField } from '../ui/Field.tsx';
import { formatPlace, includesText } from '../ui/format.ts';
import { ShowMore } from '../ui/ShowMore.tsx';

const SEARCHABLE_FROM = 8;

/** What overrode something comes first, and what no file set comes last. */
function interest({ overrides, position }: VariableReading): number {
  return overrides?.length ? 2 : position ? 1 : 0;
}

/** Each variable with its value, the place that set it, and what it overrode. */
export function Variables({ variables, directory }: { variables: VariableReading[]; directory: string }): ReactNode {
  const [wanted, setWanted] = useState('');
  const originOf = ({ level, position }: VariableOrigin): ReactNode => (
    <>
      {position && <code>{formatPlace(position, directory)}</code>} <span>{position ? `(${level})` : level}</span>
    </>
  );
  return (
    <div className="variables">
      {variables.length >= SEARCHABLE_FROM && (
        <SearchField label="Find a variable" value={wanted} onChange={setWanted} />
      )}
      <ShowMore
        items={variables
          .filter(({ name }) => includesText(name, wanted))
          .sort((one, other) => interest(other) - interest(one))}
        first={100}
      >
        {(shown) =>
          shown.map((variable) => (
            <div key={variable.name} className="variable">
              <pre>
                <b>{variable.name}</b> = {variable.value}
              </pre>
              <p>from {originOf(variable)}</p>
              {variable.overrides?.map((loser, place) => (
                <p key={place}>
                  overrides <s className="mono">{loser.value}</s> from {originOf(loser)}
                </p>
              ))}
            </div>
          ))
        }
      </ShowMore>
    </div>
  );
}
