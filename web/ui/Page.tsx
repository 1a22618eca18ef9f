import './surfaces.css';
import type { ReactNode } from 'react';
import { useTitle } from '../app/title.ts';

interface PageProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, subtitle, actions, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className="page">
      <div className="row wraps page-heading">
        <div>
          <h1>{title}</h1>
          {subtitle && <p className="faint">{subtitle}</p>}
        </div>
        <div className="row pushed">{actions}</div>
      </div>
      {children}
    </div>
  );
}

/** A titled box. `flush` leaves out the padding, for a table or a list. */
export function Card({
  title,
  aside,
  flush,
  children,
}: {
  title: string;
  aside?: ReactNode;
  flush?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card">
      <div className="row card-heading">
        <h2 className="clip">{title}</h2>
        <div className="row pushed faint">{aside}</div>
      </div>
      {flush ? children : <div className="stack card-body">{children}</div>}
    </section>
  );
}

export function Badge({
  tone = 'grey',
  title,
  children,
}: {
  tone?: string;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {children}
    </span>
  );
}
