import { Dict, TemplateText } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { type Call, mergeArguments, withoutArguments } from './action.ts';
import { varsOf } from './context.ts';
import { Entry } from './entry.ts';
import { fileArgument } from './includes.ts';
import { INCLUDE_KEYWORDS } from './keywords.ts';
import { isLoopKeyword } from './repetition.ts';
import type { Site } from './site.ts';

const OWN_OPTIONS = ['file', '_raw_params'];

/**
 * The `include` of versions before 2.16, as what it stands for. It is an import, unless it loops, has a template for a
 * name or is itself included. Its further arguments are variables.
 */
export function modernInclude(written: Entry, call: Call, site: Site): { entry: Entry; call: Call } {
  const { position } = written;
  site.session.warn('From Ansible 2.16, "include" is refused. Write "import_tasks" or "include_tasks".', position);
  const keys = written.fields.keys();
  const args = withoutArguments(
    call.args,
    call.args.keys().filter((name) => !OWN_OPTIONS.includes(str(name))),
    position,
  );
  const params = withoutArguments(call.args, [...OWN_OPTIONS, 'tags', 'when'], position);
  const vars = mergeArguments([varsOf(written, site.session)?.fields ?? new Dict(), params], position);
  const fields = mergeArguments([written.fields, Dict.of({ vars })], position);
  if (!site.included && !keys.some(isLoopKeyword) && !(fileArgument(args) instanceof TemplateText))
    return { entry: new Entry(fields, position), call: { ...call, args, action: 'import_tasks' } };

  const idle = keys.map(str).filter((key) => key !== call.key && !INCLUDE_KEYWORDS.has(key) && !isLoopKeyword(key));
  for (const key of idle) site.session.warn(`"${key}" has no effect on this "include".`, written.keyAt(key));
  return { entry: new Entry(withoutArguments(fields, idle, position), position), call: { ...call, args } };
}
