import { useState } from 'react';
import { showError } from '../ui/Toasts.tsx';

/** Runs what a button asks for. `busy` holds while it runs, and a failure is shown as a toast. */
export function useAction(): { busy: boolean; perform(action: () => Promise<unknown>): void } {
  const [busy, setBusy] = useState(false);
  return {
    busy,
    perform(action) {
      setBusy(true);
      void action()
        .catch(showError)
        .finally(() => setBusy(false));
    },
  };
}
