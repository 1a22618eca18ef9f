import type { Project } from '../../shared/api.ts';
import { request } from '../api/request.ts';
import { type Loaded, useLoaded } from '../api/useLoaded.ts';
import { useProject } from '../session/session.ts';

/** The playbooks and inventories of the chosen project. */
export function useProjectFiles(): Loaded<Project> {
  const project = useProject();
  return useLoaded(project, (signal) => request('GET /project', { query: { project }, signal }));
}
