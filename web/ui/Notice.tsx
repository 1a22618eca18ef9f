import './surfaces.css';
import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Diagnostic } from '../../shared/diagnostic.ts';
import { RequestError } from '../api/request.ts';

const SEVERITIES = {
  error: { tone: 'red', Icon: CircleAlert, label: 'Error' },
  warning: { tone: 'amber', Icon: TriangleAlert, label: 'Warning' },
  notice: { tone: 'blue', Icon: Info, label: 'Notice' },
};

export function Notice({ severity, children }: { severity: Diagnostic['severity']; children: ReactNode }): ReactNode {
  const { tone, Icon, label } = SEVERITIES[severity];
  return (
    <div className="notice" data-tone={tone}>
      <Icon role="img" aria-label={label} />
      <div>{children}</div>
    </div>
  );
}

export function helpOf(error: Error): string | undefined {
  return error instanceof RequestError ? error.details.help : undefined;
}

export function ErrorNotice({ error }: { error: Error }): ReactNode {
  return (
    <Notice severity="error">
      <p role="alert">
        {error.message} {helpOf(error)}
      </p>
    </Notice>
  );
}
