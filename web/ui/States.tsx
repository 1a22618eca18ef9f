import './surfaces.css';
import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Loaded } from '../api/useLoaded.ts';
import { Button } from './Button.tsx';
import { helpOf } from './Notice.tsx';

interface EmptyProps {
  Icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ Icon, title, children, action }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <b>{title}</b>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Loading({ children = 'Loading…' }: { children?: ReactNode }): ReactNode {
  return (
    <div className="empty loading" role="status">
      <LoaderCircle className="spins" />
      <p>{children}</p>
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry(): void }): ReactNode {
  return (
    <Empty Icon={CircleAlert} title={error.message} action={<Button onClick={retry}>Try again</Button>}>
      {helpOf(error)}
    </Empty>
  );
}

/** Shows what `useLoaded` has loaded, or that it is loading, or why it failed. */
export function WhenLoaded<Data>({
  loaded,
  children,
}: {
  loaded: Loaded<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  if (loaded.error) return <Failed error={loaded.error} retry={loaded.reload} />;
  return loaded.data === undefined ? <Loading /> : children(loaded.data);
}
