import './values.css';
import { structuredPatch } from 'diff';
import { type ReactNode, useMemo } from 'react';
import type { Diff } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import { ShowMore } from '../ui/ShowMore.tsx';
import { cutMark, plainText } from './terminal-text.ts';

/** Comparing two long texts that have little in common can take minutes. */
const PATIENCE_MS = 500;
const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'place' };

function linesOf(before: string, after: string): string[] {
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: PATIENCE_MS });
  if (patch) {
    return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines,
    ]);
  }
  const marked = (sign: string, text: string): string[] => text.split('\n').map((line) => sign + line);
  return ['@@ too different to align: both are shown whole @@', ...marked('-', before), ...marked('+', after)];
}

export function DiffView({ diff }: { diff: Diff }): ReactNode {
  const { before = '', after = '', prepared, beforeHeader, afterHeader } = diff;
  const lines = useMemo(() => prepared?.trimEnd().split('\n') ?? linesOf(before, after), [prepared, before, after]);
  const heading = [...new Set([beforeHeader, afterHeader].filter(Boolean))].join(' → ');
  return (
    <div className="diff">
      {heading && <div className="diff-heading">{heading}</div>}
      {lines.length === 0 && <div className="diff-line faint">No difference.</div>}
      <ShowMore items={lines} first={400}>
        {(shown) =>
          shown.map((line, place) => (
            <div key={place} className="diff-line" data-kind={KINDS[line[0] ?? '']}>
              {plainText(line.slice(0, LIMITS.shownLineCharacters))}
              {line.length > LIMITS.shownLineCharacters && (
                <mark>{cutMark(line.length - LIMITS.shownLineCharacters)}</mark>
              )}
            </div>
          ))
        }
      </ShowMore>
    </div>
  );
}
