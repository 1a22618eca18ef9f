import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'input:not([type=range], [type=checkbox]), textarea, select, dialog, [role=menu]';

/** Shortcuts of one key, which rest while someone types or a dialog is open. */
export function useKeys(actions: Record<string, () => void>): void {
  const handle = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => handle(event);
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, []);
}
