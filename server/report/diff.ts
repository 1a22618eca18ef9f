import { createRequire } from 'node:module';
import type { Diff } from '../../shared/events.ts';
import type { Colour, Paint } from './paint.ts';

const COLOURS: Readonly<Record<string, Colour>> = { '+': 'ok', '-': 'failed', '@': 'skipped' };

/** What `--diff` prints before a changed result. */
export function formatDiffs(diffs: readonly Diff[], context: number, paint: Paint): string {
  return diffs
    .map((diff) => {
      const lines = unifiedLines(diff, context).map((line) => {
        // Right before a line feed, a carriage return can overwrite nothing.
        const ending = line.endsWith('\r') ? '\r' : '';
        return `${paint(line.slice(0, line.length - ending.length), COLOURS[line.charAt(0)])}${ending}\n`;
      });
      const prepared = diff.prepared ? paint(diff.prepared.replace(/\n?$/, '\n')) : '';
      return lines.join('') + (lines.length > 0 ? '\n' : '') + prepared;
    })
    .join('');
}

function unifiedLines({ before, after, beforeHeader, afterHeader }: Diff, context: number): string[] {
  if (before === undefined || after === undefined || before === after) return [];
  // Loaded on first use and synchronously: most runs show no diff, and lines must keep their order.
  const { structuredPatch } = createRequire(import.meta.url)('diff') as typeof import('diff');
  const { hunks } = structuredPatch('', '', before, after, undefined, undefined, { context });
  return [
    `--- before${beforeHeader ? `: ${beforeHeader}` : ''}`,
    `+++ after${afterHeader ? `: ${afterHeader}` : ''}`,
    ...hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]),
  ];
}

function range(start: number, length: number): string {
  return length === 1 ? `${start}` : `${length === 0 ? start - 1 : start},${length}`;
}
