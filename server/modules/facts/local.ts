import { InputError } from '../../values/errors.ts';
import { interpolated, parseIni } from '../../values/ini.ts';
import { sh } from '../../transport/sh.ts';
import { fromJson } from '../../values/json.ts';
import { Dict, type Value } from '../../values/model.ts';
import { expandingWord, variable } from '../shell/words.ts';
import type { Collector } from './probe.ts';

/**
 * The `*.fact` files of `fact_path`: JSON or INI, or programs that print one of them. The shell would run data that is
 * executable by mistake as a script.
 */
export const local: Collector = {
  commands({ factPath, section }) {
    const [folder, { name, word }] = [variable(), variable()];
    return {
      local: sh`${folder.name}=${expandingWord(factPath || '/dev/null')}; for ${name} in ${folder.word}/*.fact; do
[ -e ${word} ] || [ -L ${word} ] || continue
${section(sh`fact:${word}`)}
if [ -x ${word} ]; then case $(head -c 4 ${word}) in '#!'* | ?ELF) ${word} ;; *) false ;; esac
else [ -f ${word} ] && { cat ${word} || :; }; fi || ${section(sh`failed:${word}`)}
done`,
    };
  },
  facts(seen, _rules, warn) {
    const failed = new Set(seen.sections('failed:').map(([file]) => file));
    // As in Ansible, the complaint takes the place of the fact.
    const complain = (message: string): string => {
      warn?.(message);
      return message;
    };
    const factOf = (file: string, text: string): Value => {
      if (failed.has(file)) return complain(`Failure executing or reading ${file}`);
      try {
        return fromJson(text);
      } catch {
        return iniFact(file, text) ?? complain(`error loading facts: ${file} is neither JSON nor INI`);
      }
    };
    const facts = seen
      .sections('fact:')
      .map(([file, text]): [string, Value] => [
        file.slice(file.lastIndexOf('/') + 1, -'.fact'.length),
        factOf(file, text.replace(/^\ufeff/, '')),
      ]);
    return { local: new Dict(facts) };
  },
};

function iniFact(file: string, text: string): Dict | undefined {
  try {
    const sections = [...parseIni(text, { file })].filter(([name]) => name !== 'DEFAULT');
    return new Dict(
      sections.map(([name, keys]) => [name, new Dict([...keys.keys()].map((key) => [key, interpolated(keys, key)]))]),
    );
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
