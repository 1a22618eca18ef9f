import './diagnostics.css';
import type { ReactNode } from 'react';
import type { Diagnostic } from '../../shared/diagnostic.ts';
import { formatPlace } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { ShowMore } from '../ui/ShowMore.tsx';

export function DiagnosticList({
  diagnostics,
  directory,
}: {
  diagnostics: Diagnostic[];
  directory: string;
}): ReactNode {
  return (
    <ShowMore items={diagnostics} first={10}>
      {(shown) => shown.map((diagnostic, place) => <Entry key={place} diagnostic={diagnostic} directory={directory} />)}
    </ShowMore>
  );
}

function Entry({ diagnostic, directory }: { diagnostic: Diagnostic; directory: string }): ReactNode {
  const { severity, message, help, position, sourceLine, related = [] } = diagnostic;
  const shorten = (text: string): string => text.replaceAll(`${directory}/`, '');
  const marked = position ? position.column - 1 : 0;
  return (
    <Notice severity={severity}>
      <p className="diagnostic-message">{shorten(message)}</p>
      {position && (
        <div className="diagnostic-source">
          <code className="faint">
            {formatPlace(position, directory)}:{position.column}
          </code>
          {sourceLine !== undefined && (
            <pre>
              {sourceLine.slice(0, marked)}
              <u>{sourceLine.slice(marked)}</u>
            </pre>
          )}
        </div>
      )}
      <ShowMore items={related} first={4}>
        {(shown) =>
          shown.map((other, place) => (
            <p key={place}>
              <code className="faint">{formatPlace(other.position, directory)}</code> {shorten(other.message)}
            </p>
          ))
        }
      </ShowMore>
      {help && <p className="diagnostic-help">{shorten(help)}</p>}
    </Notice>
  );
}
