import { FileQuestionMark } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AD_HOC_FILE } from '../../shared/ad-hoc.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Position } from '../../shared/position.ts';
import { useRoute } from '../api/query.ts';
import { typedCommand } from '../exec/typed-command.ts';
import { useRun } from '../run/context.ts';
import { Button } from '../ui/Button.tsx';
import { formatPlace } from '../ui/format.ts';
import { Empty, WhenLoaded } from '../ui/States.tsx';
import { TerminalText } from './TerminalText.tsx';

const LINES_BEFORE = 3;
const LINES_AFTER = 40;
const MORE_LINES = 300;

/** The task's file as the run read it, whatever has become of it since. `tight` begins with the task's own lines alone. */
export function Source({ position, tight }: { position: Position; tight?: boolean }): ReactNode {
  const { detail } = useRun().session;
  const { id, directory } = detail;
  const typed = position.file.endsWith(AD_HOC_FILE);
  const loaded = useRoute('GET /runs/:id/source', { params: { id }, query: { path: position.file }, enabled: !typed });
  if (typed) return <TerminalText text={typedCommand(detail).text} />;
  return (
    <WhenLoaded loaded={loaded}>
      {({ text }) =>
        text === undefined ? (
          <Empty Icon={FileQuestionMark} title="This file was too large to keep" />
        ) : (
          <>
            <p className="faint">
              <code>{formatPlace(position, directory)}</code>, as it was when the run read it
            </p>
            <Excerpt key={position.line} lines={text.trimEnd().split(/\r?\n/)} position={position} tight={tight} />
          </>
        )
      }
    </WhenLoaded>
  );
}

function Excerpt({ lines, position, tight }: { lines: string[]; position: Position; tight?: boolean }): ReactNode {
  const start = position.line - 1;
  // The task goes on for as long as its lines are indented at least as far as its first key.
  const outside = lines.findIndex(
    (line, place) => place > start && line.trim() && line.search(/\S/) < position.column - 1,
  );
  const end = lines.findLastIndex((line, place) => (outside < 0 || place < outside) && line.trim());
  const [first, setFirst] = useState(tight ? start : Math.max(0, start - LINES_BEFORE));
  const [last, setLast] = useState(tight ? Math.min(end + 1, start + LINES_AFTER) : start + LINES_AFTER);
  return (
    <>
      {first > 0 && (
        <Button kind="quiet" onClick={() => setFirst(Math.max(0, first - MORE_LINES))}>
          Show earlier lines
        </Button>
      )}
      <div className="source">
        {lines.slice(first, last).map((line, offset) => (
          <div key={first + offset} data-current={(first + offset >= start && first + offset <= end) || undefined}>
            <span className="source-number">{first + offset + 1}</span>
            <YamlLine text={line.slice(0, LIMITS.shownLineCharacters)} />
          </div>
        ))}
      </div>
      {last < lines.length && (
        <Button kind="quiet" onClick={() => setLast(last + MORE_LINES)}>
          Show later lines
        </Button>
      )}
    </>
  );
}

function YamlLine({ text }: { text: string }): ReactNode {
  if (text.trimStart().startsWith('#')) return <span className="faint">{text}</span>;
  const [, lead, key, rest = text] = /^([\s-]*)([\w.]+)(:(?: .*)?)$/.exec(text) ?? [];
  return (
    <span>
      {lead}
      <span className="source-key">{key}</span>
      {rest}
    </span>
  );
}
