import { fnmatch } from '../../values/fnmatch.ts';
import { ModuleFailure } from '../types.ts';
import type { Installed } from './installed.ts';
import { compareVersions } from './versions.ts';

/** An item of `name`: `nginx`, `nginx=1.22*`, `nginx>=1.22`, `php*`. */
export interface Request {
  name: string;
  relation?: string;
  version: string;
}

/** What `apt-cache policy` tells of a package. A virtual one has no versions. */
export interface Offer {
  candidate: string | undefined;
  /** The newest first, without those that a pin forbids. */
  versions: string[];
}

export function parseRequest(text: string): Request {
  const [, name, relation, version = ''] = /^([^=]+?)(?:(>?=)([^=]+))?$/.exec(text) ?? [];
  if (!name) throw new ModuleFailure(`invalid package spec: ${text}`);
  return { name, relation, version };
}

export function isPattern(name: string): boolean {
  return /[*?[\]!]/.test(name);
}

/** As in Ansible, `nginx=1.22*` asks for the newest version that matches, also where an older one is installed. */
export function floats({ relation, version }: Request): boolean {
  return relation === '=' && /[*?[]/.test(version);
}

export function accepts({ relation, version }: Request, found: string | undefined): boolean {
  if (found === undefined || !relation) return found !== undefined;
  return relation === '=' ? fnmatch(found, version) : compareVersions(found, version) >= 0;
}

export function parsePolicy(output: string): Map<string, Offer> {
  const offers = new Map<string, Offer>();
  for (const block of output.split(/^(?=\S)/m)) {
    const name = /^(\S+):\n/.exec(block)?.[1];
    const versions = [...block.matchAll(/^ (?:\*\*\*| {3}) (\S+) \d+/gm)].map(([, version = '']) => version);
    if (name) offers.set(name, { candidate: /^ {2}Candidate: ([^\s(]+)$/m.exec(block)?.[1], versions });
  }
  return offers;
}

/**
 * The words for `apt-get install`. Only names that apt has confirmed get there, since it would take any other for a
 * regular expression, and one that ends with a dash for a removal.
 */
export function toInstall(
  requests: readonly Request[],
  installed: Installed,
  offers: ReadonlyMap<string, Offer>,
  { latest, onlyUpgrade }: { latest: boolean; onlyUpgrade: boolean },
): string[] {
  return requests.flatMap((request) => {
    const { name, relation, version } = request;
    const current = installed.version(name);
    if (!latest && !floats(request) && accepts(request, current)) return [];
    const offer = offers.get(installed.key(name));
    if (!offer) throw new ModuleFailure(`No package matching '${name}' is available`);
    if (current === undefined && onlyUpgrade) return [];
    if (!relation && !offer.candidate && current === undefined) {
      const provider = installed.providerOf(name);
      return provider && !latest ? [] : (provider ?? name);
    }
    const choices = floats(request)
      ? [...offer.versions, current]
      : [offer.candidate, ...(relation ? offer.versions : [current])];
    const best = choices.find((each) => accepts(request, each));
    if (best === undefined)
      throw new ModuleFailure(`no available installation candidate for ${name}${relation}${version}`);
    if (best === current) return [];
    return relation ? `${name}=${best}` : name;
  });
}

export function toRemove(requests: readonly Request[], installed: Installed, purge: boolean): string[] {
  return [...installed.entries].flatMap(([key, { status, version }]) => {
    const named = (request: Request): boolean => {
      const name = installed.key(request.name);
      // A pattern reaches other architectures only where it names one.
      const matches = isPattern(name) ? fnmatch(key, name) && key.includes(':') === name.includes(':') : key === name;
      return matches && (status === 'config-files' ? purge : accepts(request, version));
    };
    return requests.some(named) ? key : [];
  });
}
