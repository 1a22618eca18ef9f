import { type ReactNode, useState } from 'react';
import { Button } from './Button.tsx';
import { formatCount } from './format.ts';

interface ShowMoreProps<Item> {
  items: readonly Item[];
  first: number;
  children(shown: Item[]): ReactNode;
}

const STEP = 100;

/** Draws the beginning of a list that may be very long, and more of it on request. */
export function ShowMore<Item>({ items, first, children }: ShowMoreProps<Item>): ReactNode {
  const [limit, setLimit] = useState(first);
  const left = items.length - limit;
  return (
    <>
      {children(items.slice(0, limit))}
      {left > 0 && (
        <span className="show-more">
          <Button kind="quiet" onClick={() => setLimit(limit + STEP)}>
            {left > STEP ? `Show ${STEP} of ${formatCount(left)} more` : `Show ${left} more`}
          </Button>
        </span>
      )}
    </>
  );
}
