import { Component, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

interface CrashBoundaryProps {
  /** What it holds, as the subject of a sentence. */
  of: string;
  children: ReactNode;
}

/** Keeps a fault in drawing one part of the page from taking away the rest, such as a run's gates and its Cancel. */
export class CrashBoundary extends Component<CrashBoundaryProps, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: error instanceof Error ? error.message : String(error) };
  }

  override render(): ReactNode {
    const { fault } = this.state;
    if (fault === undefined) return this.props.children;
    return (
      <div className="crash">
        <Notice severity="error">
          <p className="row wraps" role="alert">
            <span>
              <b>{this.props.of} cannot be shown.</b> Runs are not affected. <span className="faint">({fault})</span>
            </span>
            <Button onClick={() => location.reload()}>Reload</Button>
          </p>
        </Notice>
      </div>
    );
  }
}
