import { basename, dirname, join } from 'node:path';
import type { Position } from '../../shared/position.ts';
import { resolvePath } from '../config/paths.ts';
import { InputError } from '../values/errors.ts';
import { str } from '../values/repr.ts';
import { builtinName } from './action.ts';
import { EMPTY_CONTEXT, readConditions, readTags, readVars } from './context.ts';
import { type Entry, entriesOf, isText, kindOf, malformed, startOf } from './entry.ts';
import { PLAYBOOK_IMPORT_KEYWORDS } from './keywords.ts';
import { findCollection, firstFile, isFolder, nearestIn, splitFullName } from './paths.ts';
import { type Imported, NOT_IMPORTED, readPlay, topSite } from './play.ts';
import { deeper, type Session } from './site.ts';
import { renderStatic } from './static-names.ts';
import type { Play } from './types.ts';

/** The plays of a playbook given by its path, or by its full name in a collection. */
export function readPlaybook(
  name: string,
  directory: string,
  session: Session,
  imported = NOT_IMPORTED,
  from?: Position,
): Play[] {
  const file = findPlaybook(name, directory, session, from);
  if (!session.folders.includes(dirname(file))) session.folders.push(dirname(file));
  const content = session.files.readYaml(file, { from });
  const start = startOf(file);
  if (!Array.isArray(content) || content.length === 0) {
    const found = Array.isArray(content) ? 'an empty list' : kindOf(content);
    throw malformed(
      `${basename(file)} holds ${found}, where a list of plays should be.`,
      start,
      'Start each play with "- hosts:".',
    );
  }
  // A playbook of a collection finds that collection's roles and modules by their short names.
  const [, namespace, collection] = /\/ansible_collections\/(\w+)\/(\w+)\/playbooks\//.exec(file) ?? [];
  const inside: Imported = {
    ...imported,
    collections: collection ? [`${namespace}.${collection}`] : [],
    imports: deeper(imported.imports, file, from ?? start),
  };
  return entriesOf(content, 'A play', start).flatMap((entry) => {
    const key = entry.fields
      .keys()
      .map(str)
      .find((keyword) => builtinName(keyword) === 'import_playbook');
    return key ? readImport(entry, key, file, inside, session) : readPlay(entry, file, inside, session);
  });
}

function findPlaybook(name: string, directory: string, { settings, folders }: Session, from?: Position): string {
  const path = firstFile([directory], name);
  if (path) return path;
  const full = splitFullName(basename(name).replace(/\.ya?ml$/, ''));
  const root = full && findCollection(full.collection, [directory, ...folders], settings);
  const found =
    root && ['.yml', '.yaml'].map((end) => firstFile([join(root, 'playbooks')], full.resource + end)).find(Boolean);
  if (found) return found;
  const problem = isFolder(resolvePath(name, directory)) ? 'is a folder' : 'was not found';
  throw new InputError(`The playbook ${resolvePath(name, directory)} ${problem}.`, {
    position: from,
    help: nearestIn([directory], name),
  });
}

function readImport(entry: Entry, key: string, file: string, outer: Imported, session: Session): Play[] {
  entry.allowOnly(new Set([...PLAYBOOK_IMPORT_KEYWORDS, key]), '"import_playbook"');
  for (const keyword of entry.fields.keys().map(str)) {
    if (![key, 'name', 'vars', 'when', 'tags'].includes(keyword)) {
      session.warn(`"${keyword}" has no effect on "import_playbook".`, entry.keyAt(keyword));
    }
  }
  const written = entry.get(key);
  if (!isText(written)) throw entry.wrongKind(key, 'the path of a playbook');
  const imported: Imported = {
    ...outer,
    when: [...outer.when, ...readConditions(entry)],
    tags: [...outer.tags, ...readTags(entry)],
    vars: [...readVars(entry, 'import_playbook vars', session), ...outer.vars],
  };
  const position = entry.at(key);
  const site = topSite(file, { vars: imported.vars, varsFiles: [] }, EMPTY_CONTEXT, session);
  return readPlaybook(str(renderStatic(written, site, position)).trim(), dirname(file), session, imported, position);
}
