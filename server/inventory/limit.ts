import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { decodeText } from '../config/text.ts';
import { statOf } from '../project/disk.ts';
import { InputError, type Warn } from '../values/errors.ts';
import { splitPattern } from './patterns.ts';
import type { HostLimit, Inventory } from './types.ts';

/** The hosts that `--limit` lets through. It follows the inventory, as hosts and groups are added during a run. */
export function limitHosts(
  inventory: Inventory,
  { limit, directory, limitTerms: launched }: { limit: string; directory: string; limitTerms?: string[] },
  warn?: Warn,
): HostLimit {
  const terms = launched ?? limitTerms(limit, directory);
  if (terms.length === 0 && !launched) throw emptyLimit(limit);
  if (terms.length === 0) warn?.(`The limit "${limit}" names no host, so it limits nothing.`);
  let matched = { version: inventory.version, hosts: new Set(inventory.matchTerms(terms)) };
  const current = (): Set<string> => {
    if (matched.version !== inventory.version)
      matched = { version: inventory.version, hosts: new Set(inventory.matchTerms(terms)) };
    return matched.hosts;
  };
  return {
    has: (host) => current().has(host),
    get size() {
      return current().size;
    },
  };
}

export function emptyLimit(limit: string): InputError {
  return new InputError(`The limit "${limit}" names no host.`, { help: 'Leave it out to run on all hosts.' });
}

/** The terms of a limit, with the lines of each `@file` in its place. */
export function limitTerms(limit: string, directory: string): string[] {
  return splitPattern(limit).flatMap((term) => {
    if (!term.startsWith('@')) return [term];
    const path = resolve(directory, term.slice(1));
    if (!statOf(path)?.isFile()) throw new InputError(`The limit file ${path} does not exist.`);
    return decodeText(readFileSync(path), path)
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line !== '');
  });
}
