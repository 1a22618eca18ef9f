import { loadSettings } from '../../server/config/load.ts';
import { lookups } from '../../server/lookups/index.ts';
import { openProject } from '../../server/project/open.ts';
import { filters } from '../../server/template/filters/index.ts';
import { createTemplar } from '../../server/template/templar.ts';
import { tests } from '../../server/template/tests/index.ts';
import type { Scope, Templar } from '../../server/template/types.ts';
import type { Warn } from '../../server/values/errors.ts';
import { Dict } from '../../server/values/model.ts';
import { str } from '../../server/values/repr.ts';
import { loadYaml } from '../../server/values/yaml-load.ts';

/** A templar with the real filters, tests and lookups, under the settings that `env` gives. */
export function realTemplar(env: Record<string, string> = {}, warn: Warn = () => {}): Templar {
  return createTemplar({
    plugins: { filters, tests, lookups },
    files: openProject({ vault: [], warn }),
    settings: loadSettings({ directory: import.meta.dirname, env, warn }),
    warn,
    secret() {},
  });
}

/** The variables of a file `/vars.yml` with this text. */
export function scopeOf(yaml: string): Scope & { vars: Dict } {
  const loaded = loadYaml(yaml, { file: '/vars.yml', trusted: true });
  const vars = loaded instanceof Dict ? loaded : new Dict();
  return { vars, get: (name) => vars.get(name), names: () => vars.keys().map(str) };
}
