import { type CSSProperties, type ReactNode, useSyncExternalStore } from 'react';
import { useRun } from '../run/context.ts';
import { formatCount } from '../ui/format.ts';
import { failurePlaces, gatePlaces } from './landmarks.ts';

/** Marks closer together than one part in this many are drawn as one. */
const RESOLUTION = 160;

/** It moves through events, not time, so an hour at a gate takes no more room than a click. */
export function Scrubber(): ReactNode {
  const { session } = useRun();
  const { live, player } = session;
  // The handle moves at once, and the rest of the page when the seek has arrived.
  const position = useSyncExternalStore(session.listen, () => player.position);
  const shareOf = (seq: number): number => (live.seq > 1 ? (seq - 1) / (live.seq - 1) : 1);
  const marks = {
    play: live.batches.slice(1).map((batch) => batch.seq),
    gate: gatePlaces(live),
    failure: failurePlaces(live),
  };

  return (
    <div className="scrubber" style={{ '--played': `${100 * shareOf(position)}%` } as CSSProperties}>
      <div className="scrubber-track" aria-hidden>
        {Object.entries(marks).map(([kind, places]) =>
          [...new Set(places.map((seq) => Math.round(shareOf(seq) * RESOLUTION)))].map((part) => (
            <i key={part} data-mark={kind} style={{ left: `${(100 * part) / RESOLUTION}%` }} />
          )),
        )}
      </div>
      <input
        type="range"
        aria-label="Position in the run"
        aria-valuetext={`Event ${formatCount(position)} of ${formatCount(live.seq)}`}
        min={1}
        max={Math.max(1, live.seq)}
        value={position}
        onChange={(event) => {
          const seq = event.target.valueAsNumber;
          if (seq >= live.seq) player.leave();
          else void player.seek(seq);
        }}
      />
    </div>
  );
}
