import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

/** Times, random values, and what belongs to the engine. */
const UNCOMPARED =
  /^(attempts|ansible_job_id|results_file|cache_update_time|execution_time_ms|ssh_fingerprint|ssh_public_key|backup_file|cmd|diff|invocation|warnings|deprecations|exception|msg|std(out|err)(_lines)?)$/;

/** A playbook that runs the steps, whatever fails, and saves their results as JSON. */
function recording(steps, path) {
  const results = steps.map((_step, index) => `step${index}`);
  const tasks = steps.map((step, index) => `${step}  register: ${results[index]}\n`);
  const save = `- copy: { content: "{{ [${results}] | to_json }}", dest: ${path} }\n  delegate_to: localhost\n  become: false\n`;
  return `- hosts: all\n  become: true\n  ignore_errors: true\n  tasks:\n${[...tasks, save].join('').replace(/^/gm, '  ')}`;
}

/** The part of Ansible's result that Playhead's must have. */
function essentials(step, result) {
  const { changed, failed = false, stdout, msg, status } = result;
  if (/^- (shell|command):/.test(step)) return { failed, stdout };
  if (step.startsWith('- debug:')) return { failed, msg };
  // Ansible's sysvinit module has return values of its own.
  if (failed || /^ *(- )?copy:|_facts:$|use: sysvinit/m.test(step)) return { changed, failed };
  const kept = Object.fromEntries(Object.entries(result).filter(([key]) => !UNCOMPARED.test(key)));
  if (status?.Id) kept.status = { Id: status.Id, ActiveState: status.ActiveState, LoadState: status.LoadState };
  // Docker describes each thing with new ids and times.
  for (const thing of ['image', 'network', 'container']) {
    if (kept[thing]?.Id) kept[thing] = { Id: expect.any(String) };
  }
  if (kept.results) kept.results = kept.results.filter((line) => /^(Installed|Removed): /.test(line)).sort();
  return kept;
}

/** Runs a file of steps/ with both engines, and expects Ansible's answer to each step. Gives Ansible's results. */
export async function compareSteps(onBoth, name: string) {
  const steps = readFileSync(join(import.meta.dirname, 'steps', `${name}.yml`), 'utf8').split(/^(?=- )/m);
  const { ansible, playhead } = await onBoth(async ({ directory, play }) => {
    const [playbook, results] = [join(directory, `${name}.yml`), join(directory, `${name}.json`)];
    writeFileSync(playbook, recording(steps, results));
    await play(playbook);
    return JSON.parse(readFileSync(results, 'utf8'));
  });
  for (const [index, step] of steps.entries()) {
    expect.soft(playhead[index], step).toMatchObject(essentials(step, ansible[index]));
    if (!ansible[index].failed)
      expect.soft('cache_updated' in playhead[index], step).toBe('cache_updated' in ansible[index]);
  }
  return ansible;
}
