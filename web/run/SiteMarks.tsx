import { BellRing, Cable } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Site } from '../../shared/run-state/index.ts';
import { Badge } from '../ui/Page.tsx';

/** What sets a task apart: a handler, part of a rescue, or run by an installed Ansible. */
export function SiteMarks({ site }: { site: Site }): ReactNode {
  return (
    <>
      {site.handler && (
        <Badge>
          <BellRing /> handler
        </Badge>
      )}
      {site.section && <Badge tone={site.section === 'rescue' ? 'teal' : 'grey'}>{site.section}</Badge>}
      {site.bridged && (
        <Badge tone="blue" title="Run by the Ansible that is installed beside Playhead">
          <Cable /> bridged
        </Badge>
      )}
      {site.check && <Badge title="Run in check mode">check</Badge>}
    </>
  );
}
