import { findInProject, subfolderFor } from '../project/search.ts';
import { isSequence } from '../template/filters/members.ts';
import { joinPaths } from '../template/filters/paths.ts';
import { acceptingUndefined, anyValue, defined } from '../template/filters/signature.ts';
import type { CallContext } from '../template/types.ts';
import { InputError } from '../values/errors.ts';
import { iterate } from '../values/iterate.ts';
import { Dict, OMIT, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { Undefined } from '../values/undefined.ts';
import { searchPath } from './controller/search.ts';
import { commaList, defineLookup, termText } from './define.ts';
import { overlay } from './overlay.ts';

const OPTIONS = { files: anyValue([]), paths: anyValue([]), skip: false };
const TERMS = 'the terms of first_found';

/** Renders the terms one by one, so that an undefined one does not take the others with it. */
function rendered(terms: Value[], { templar, scope }: CallContext): Value {
  return templar.member(TERMS, overlay(scope, Dict.of({ [TERMS]: terms }))) ?? [];
}

function subfolderOutsideLoops({ settings, scope }: CallContext): string {
  const { firstFoundFollowsTask, firstFoundSkipsFiles } = settings.ansible.rules;
  if (firstFoundFollowsTask) return subfolderFor(scope.action ?? '');
  return firstFoundSkipsFiles ? '' : 'files';
}

const listed = (option: Value): Value => (typeof option === 'string' ? commaList(option) : option);

export default acceptingUndefined(
  defineLookup(OPTIONS, (terms, { options: given, optionsWith, context }) => {
    const loopSubfolder = context.scope.get('ansible_lookup_subfolder');
    // Only a loop passes over what is undefined.
    const isPresent = (value: Value): boolean =>
      value !== OMIT && !((loopSubfolder ? value : defined(value)) instanceof Undefined);
    const leaves = (value: Value): Value[] =>
      isSequence(value) ? iterate(value).flatMap(leaves) : [value].filter(isPresent);
    const split = (value: Value, separators: RegExp): string[] =>
      leaves(value).flatMap((leaf) => termText(leaf).split(separators));

    // As in Ansible, the options of a dict stay in force for the terms after it.
    let options = given;
    const names = leaves(terms.length > 0 ? rendered(terms, context) : listed(given.files)).flatMap((term) => {
      if (term instanceof Dict) {
        const named = Object.keys(OPTIONS).filter((name) => term.has(name) && isPresent(term.get(name) ?? null));
        options = optionsWith(new Map(named.map((name) => [name, term.get(name) ?? []])));
      }
      const files = split(term instanceof Dict ? listed(options.files) : term, /[,;]/);
      const folders = split(listed(options.paths), /[,:;]/);
      return folders.length === 0 ? files : folders.flatMap((folder) => files.map((file) => joinPaths([folder, file])));
    });
    const subfolder = str(loopSubfolder ?? subfolderOutsideLoops(context));
    const find = (name: string, below: string): string | undefined =>
      findInProject(context.files, searchPath(context), below, name || '.');
    for (const name of names) {
      const path = find(name, subfolder);
      if (path !== undefined) return [path.replace(/(?<=.)\/$/, '')];
    }
    if (options.skip) return [];
    const passedOver = subfolder === '' ? names.find((name) => find(name, 'files')) : undefined;
    throw new InputError('No file was found among those that it was given.', {
      help: passedOver
        ? `As in Ansible 2.19 and 2.20, it does not look in files/ outside a loop. Write files/${passedOver}.`
        : `Looked for ${names.join(', ') || 'nothing'}.`,
    });
  }),
);
