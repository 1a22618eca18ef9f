import { asBoolean } from '../values/compare.ts';
import { didYouMean } from '../values/errors.ts';
import { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { resolveAction } from './action.ts';
import { Entry, malformed, startOf } from './entry.ts';
import { isFile } from './paths.ts';
import type { Site } from './site.ts';
import { renderStatic } from './static-names.ts';
import { implicitTask } from './task.ts';
import type { Context, Task } from './types.ts';

/** The task that `validate_argspec` asks for: it checks the variables against a spec in `PLAYBOOK.meta.yml`. */
export function playValidation(play: Entry, file: string, context: Context, site: Site): Task | undefined {
  const position = play.at('validate_argspec');
  const wanted = renderStatic(play.get('validate_argspec') ?? false, site, position, 4);
  const flag = wanted === null ? false : asBoolean(wanted);
  if (flag === false) return undefined;
  const name = flag ? str(renderStatic(play.get('name') ?? '', site, position, 4)) : str(wanted);
  if (name === '')
    throw malformed('"validate_argspec: true" needs a play with a name.', position, 'Or name the spec here.');

  const stem = `${file.replace(/\.\w+$/, '')}.meta`;
  const metaFile = ['.yml', '.yaml', '.json'].map((extension) => stem + extension).find(isFile);
  if (metaFile === undefined) throw malformed(`"validate_argspec" needs the file ${stem}.yml.`, position);
  const meta = site.session.files.readYaml(metaFile, { from: position });
  const specs = meta instanceof Dict ? new Entry(meta, startOf(metaFile)).mapping('argument_specs') : undefined;
  const spec = specs?.mapping(name);
  if (!spec?.has('options')) {
    const help = didYouMean(name, specs?.fields.keys().map(str) ?? []);
    throw malformed(`${metaFile} has no "${name}" with "options" under "argument_specs".`, position, help);
  }
  const spelling = 'ansible.builtin.validate_argument_spec';
  return implicitTask({
    position,
    name: `Validating arguments against arg spec ${name}`,
    spelling,
    action: resolveAction(spelling, [], site.session),
    args: Dict.of({ argument_spec: spec.get('options'), validate_args_context: Dict.of({ type: 'play', name }) }),
    context,
  });
}
