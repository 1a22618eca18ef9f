import { type ReactNode, useState } from 'react';

type Render = (close: () => void) => ReactNode;

/** One dialog at a time, for a page that has several. The first of the pair is to be rendered. */
export function useDialog(): [ReactNode, (render: Render) => void] {
  const [open, setOpen] = useState<{ render: Render }>();
  // A dialog that has opened its successor must not close that too.
  const close = (): void => setOpen((now) => (now === open ? undefined : now));
  return [open?.render(close), (render) => setOpen({ render })];
}
