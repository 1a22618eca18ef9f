import { useCallback } from 'react';
import { useNavigate, useSearchParams } from 'react-router';

export type AddressChanges<Name extends string> = Partial<Record<Name, string | number | undefined>>;

/** State that lives in the address, so that a link opens the same place. An empty value is left out. */
export function useAddress<Name extends string>(): [(name: Name) => string, (changes: AddressChanges<Name>) => void] {
  const [parameters] = useSearchParams();
  const navigate = useNavigate();
  const change = useCallback(
    (changes: AddressChanges<Name>) => {
      // From the address itself, since two changes may come before the next render.
      const next = new URLSearchParams(location.search);
      for (const [name, value] of Object.entries(changes)) {
        if (value === undefined || value === '') next.delete(name);
        else next.set(name, String(value));
      }
      if (next.toString() !== location.search.slice(1)) void navigate({ search: next.toString() }, { replace: true });
    },
    [navigate],
  );
  return [(name) => parameters.get(name) ?? '', change];
}
