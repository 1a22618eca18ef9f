import { statSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import type { Settings } from '../config/settings.ts';
import { PyDateTime } from '../values/dates.ts';
import { Dict } from '../values/model.ts';
import type { Scope } from './types.ts';

export interface TemplateFile {
  /** As the task wrote it. */
  name: string;
  file: string;
  destination: string | null;
}

/** The variables that a template file gets about itself. */
export function templateVariables({ name, file, destination }: TemplateFile, scope: Scope, settings: Settings): Dict {
  const { uid, mtimeMs } = statSync(file);
  return Dict.of({
    ansible_managed: scope.get('ansible_managed') === undefined ? settings.ansibleManaged : undefined,
    template_destpath: destination,
    template_fullpath: file,
    template_host: hostname(),
    template_mtime: PyDateTime.at(mtimeMs),
    template_path: name,
    template_run_date: PyDateTime.at(Date.now()),
    template_uid: uid === process.getuid?.() ? userInfo().username : uid,
  });
}
