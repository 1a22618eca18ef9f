import { join } from 'node:path';
import { ownersOf } from './inventory-values.ts';
import type { Finding, Subject } from './rule.ts';

/** Of `web`, `web.yml`, `web.yaml` and `web.json`, Ansible reads only the first that exists. */
export function* hiddenVarsFile({ varsFolders, inventory }: Subject): Iterable<Finding> {
  for (const folder of varsFolders) {
    for (const owner of ownersOf(folder, inventory)) {
      const [read, ...hidden] = folder.entriesFor(owner);
      for (const entry of hidden) {
        yield {
          severity: 'warning',
          message: `${folder.kind}/${entry} is never read, because ${folder.kind}/${read} is found first.`,
          help: `Put the files of ${owner} into one folder, ${folder.kind}/${owner}/.`,
          position: { file: join(folder.path, entry), line: 1, column: 1 },
        };
      }
    }
  }
}
