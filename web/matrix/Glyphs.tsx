// A page with an `svg` in each of its 500 cells takes several times as long to paint. So where cells have no words, a
// line draws all its glyphs in one, as markers.
import { memo, type ReactNode } from 'react';
import { URGENCY } from '../run/standing.ts';
import { STATUSES, type Status } from '../ui/Status.tsx';
import { type Layout, LINE_HEIGHT } from './layout.ts';

const SIZE = 13;

const markerOf = (status: Status): string => `matrix-glyph-${status}`;

/** What every `Glyphs` refers to. */
export const GlyphMarkers = memo(function GlyphMarkers(): ReactNode {
  return (
    <svg className="matrix-markers" aria-hidden>
      {URGENCY.map((status) => {
        const { tone, Icon } = STATUSES[status];
        return (
          <marker
            key={status}
            id={markerOf(status)}
            refX={SIZE / 2}
            refY={SIZE / 2}
            data-tone={tone}
            data-glyph={status}
          >
            <Icon size={SIZE} strokeWidth={2.5} />
          </marker>
        );
      })}
    </svg>
  );
});

export function Glyphs({ layout, cells }: { layout: Layout; cells: { column: number; status?: Status }[] }): ReactNode {
  const middles = new Map<Status, string>();
  for (const { column, status } of cells) {
    if (!status) continue;
    const left = layout.lead + column * layout.column + Math.round((layout.column - SIZE) / 2);
    const top = Math.round((LINE_HEIGHT - SIZE) / 2);
    middles.set(status, `${middles.get(status) ?? ''} ${left + SIZE / 2},${top + SIZE / 2}`);
  }
  return (
    <svg className="matrix-glyphs" aria-hidden>
      {Array.from(middles, ([status, points], place) => (
        // The two ends get no marker.
        <polyline key={place} points={`0,0${points} 0,0`} markerMid={`url(#${markerOf(status)})`} />
      ))}
    </svg>
  );
}
