import { readFileSync } from 'node:fs';

/** A playbook that runs a file of tasks, whatever fails, and saves the result of each as JSON at `out`. */
export function recordingPlaybook(stepsFile: string, out: string) {
  const steps = readFileSync(stepsFile, 'utf8').split(/^(?=- )/m);
  const results = steps.map((_step, index) => `step${index}`);
  const save = `- copy: {content: "{{ [${results}] | to_json }}", dest: ${out}}\n  delegate_to: localhost\n  become: false\n`;
  const tasks = steps.map((step, index) => `${step}  register: ${results[index]}\n`).join('') + save;
  return { steps, playbook: `- hosts: all\n  become: true\n  ignore_errors: true\n  tasks:\n${tasks.replace(/^/gm, '  ')}` };
}
