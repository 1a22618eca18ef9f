import { cpSync } from 'node:fs';
import { ANSIBLE_PYTHON } from '../support/ansible.ts';
import { writeProject } from '../support/project.ts';

export const WITH_ANSIBLE = { PLAYHEAD_ANSIBLE_PYTHON: ANSIBLE_PYTHON };

/** A project with the plugins of `project/`, and one play of these tasks. */
export function pluginProject(hosts: string, tasks: string, files: Record<string, string> = {}): string {
  const directory = writeProject({
    'site.yml': `- hosts: ${hosts}\n  gather_facts: false\n  tasks:${tasks}\n`,
    ...files,
  });
  cpSync(new URL('project', import.meta.url), directory, { recursive: true });
  return directory;
}
