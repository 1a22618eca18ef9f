import { sh } from '../../transport/sh.ts';
import { END_FIELD, type Question } from '../shell/ask.ts';
import { has, nonEmptyLines } from '../system/tools.ts';
import { ModuleFailure } from '../types.ts';

/** A package of which dpkg has something on the host, be it only configuration. */
export interface DpkgEntry {
  name: string;
  architecture: string;
  version: string;
  status: string;
  section: string;
  provides: string[];
}

const FIELDS = ['Package', 'Architecture', 'Version', 'Status', 'Section', 'Provides'];

/** dpkg's database. A package goes by its name, and by `name:architecture` where that is not the host's. */
export class Installed {
  readonly entries = new Map<string, DpkgEntry>();

  constructor(
    private readonly architecture: string,
    listing: string,
  ) {
    for (const line of nonEmptyLines(listing)) {
      const [name = '', built = '', version = '', words = '', section = '', provided = ''] = line.split('\t');
      const status = words.slice(words.lastIndexOf(' ') + 1);
      if (status === 'not-installed') continue;
      const provides = provided.split(', ').map((each) => each.replace(/ .*/, ''));
      this.entries.set(this.key(`${name}:${built}`), { name, architecture: built, version, status, section, provides });
    }
  }

  key(name: string): string {
    const [bare = '', architecture = ''] = name.split(':');
    return [this.architecture, 'all', 'any', 'native'].includes(architecture) ? bare : name;
  }

  /** Undefined also for a package that is only unpacked or half configured. */
  version(name: string): string | undefined {
    const entry = this.entries.get(this.key(name));
    return entry && /^(installed|triggers-)/.test(entry.status) ? entry.version : undefined;
  }

  providerOf(name: string): string | undefined {
    return [...this.entries].find(([key, { provides }]) => provides.includes(name) && this.version(key))?.[0];
  }
}

export function installedPackages(): Question<Installed> {
  const format = FIELDS.map((field) => `\${${field}}`).join('\\t');
  return {
    // A listing that fails must not pass for a host without packages.
    script: sh`! ${has('dpkg-query')} || dpkg-query -W -f ${`${format}\\n`} || exit; ${END_FIELD}`,
    read(answers) {
      const listing = answers.field();
      // The host's architecture is the one that dpkg itself was built for.
      const own = /^dpkg\t(.*?)\t.*?\t\w+ \w+ (?!not-installed|config-files)/m.exec(listing)?.[1];
      if (!own) throw new ModuleFailure('The host has no dpkg');
      return new Installed(own, listing);
    },
  };
}
