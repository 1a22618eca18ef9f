import { ChevronRight, ChevronsLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { LinkButton } from './Button.tsx';

/** Pages through a list that comes newest first. The page is `cursor` in the address, so Back returns to the last. */
export function Pager({ next }: { next: string | undefined }): ReactNode {
  const [parameters] = useSearchParams();
  const first = new URLSearchParams(parameters);
  first.delete('cursor');
  if (!next && !parameters.has('cursor')) return null;
  return (
    <nav className="row" aria-label="Pages of the list">
      {parameters.has('cursor') && (
        <LinkButton Icon={ChevronsLeft} to={`?${first}`}>
          Newest
        </LinkButton>
      )}
      {next && (
        <span className="pushed">
          <LinkButton to={`?${new URLSearchParams([...first, ['cursor', next]])}`}>
            Older <ChevronRight />
          </LinkButton>
        </span>
      )}
    </nav>
  );
}
