import type { Position } from '../../shared/position.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { Dict, TemplateText, type Value, VaultText } from '../values/model.ts';
import { isWritten, place, positionOfKey, positionOfValue, writtenText } from '../values/origin.ts';
import { shortName } from '../values/plugin-names.ts';
import { str } from '../values/repr.ts';
import { Entry, isText, kindOf, malformed, RETIRED } from './entry.ts';
import { parseKeyValue, splitArguments } from './key-value.ts';
import { PLAY_KEYWORDS } from './keywords.ts';
import type { Session } from './site.ts';
import type { Task } from './types.ts';

const OF_THE_ENGINE = new Set(['meta', 'pause', 'include_tasks', 'include_role', 'import_tasks', 'import_role']);
const COMMANDS = new Set(['command', 'shell', 'raw', 'script', 'win_command', 'win_shell']);
/** Actions for which a lone template is their free-form text. For all others it gives the arguments. */
const TAKES_TEXT = new Set([
  ...COMMANDS,
  'meta',
  'include',
  'include_tasks',
  'import_tasks',
  'include_vars',
  'set_fact',
  'group_by',
]);

export type Call = Pick<Task, 'spelling' | 'action' | 'args' | 'argTemplates'> & {
  /** The keyword that names the action. */
  readonly key: string;
};

export function builtinName(spelling: string): string {
  return shortName(spelling, 'ansible.windows');
}

export function resolveAction(spelling: string, collections: readonly string[], session: Session): string | undefined {
  const short = builtinName(spelling);
  if (short === 'include' && !session.settings.ansible.rules.dropsInclude) return 'include_tasks';
  // An installed Ansible knows these names, but they are no modules.
  if (short === 'include' || short === 'import_playbook') return undefined;
  return OF_THE_ENGINE.has(short)
    ? short
    : session.catalogue.resolve(spelling, { collections, folders: session.folders });
}

/** Finds a task's action and gathers its arguments from every form in which they can be written. */
export function readCall(
  entry: Entry,
  keywords: ReadonlySet<string>,
  collections: readonly string[],
  session: Session,
): Call {
  const resolve = (name: string): string | undefined => {
    try {
      return resolveAction(name, collections, session);
    } catch (error) {
      // An installed Ansible refuses a module that was removed, and knows nothing of the place.
      if (error instanceof InputError) error.position ??= entry.position;
      throw error;
    }
  };
  const keys = entry.fields
    .keys()
    .map(str)
    .filter((key) => key === 'action' || key === 'local_action' || !(keywords.has(key) || key.startsWith('with_')));
  const [key] = keys;
  if (key === undefined) {
    throw malformed('The task has no module.', entry.position, 'Add one, or check the indentation of the lines below.');
  }
  if (keys.length > 1) throw tooManyActions(entry, keys, keywords, resolve);

  const named = key === 'action' || key === 'local_action';
  const { spelling, sources } = named ? readNamedAction(entry, key) : { spelling: key, sources: [entry.get(key)] };
  const action = typeof spelling === 'string' ? resolve(spelling) : undefined;
  // Ansible looks for the module of `action:` only when the task is reached.
  if (action === undefined && !named) throw unknownModule(entry, key, session);

  const short = builtinName(str(spelling));
  const argTemplates: TemplateText[] = [];
  const dicts: Dict[] = [];
  const extra = entry.get('args');
  if (extra instanceof TemplateText) argTemplates.push(extra);
  else if (extra instanceof Dict) dicts.push(extra);
  else if (extra !== undefined) throw entry.wrongKind('args', 'a mapping, or a template that gives one');
  for (const written of sources) {
    const source = written instanceof VaultText ? written.decrypt() : written;
    if (source instanceof Dict) dicts.push(source);
    else if (isText(source)) dicts.push(readArgumentText(source, short, entry.at(key), argTemplates));
    else if (source !== undefined && source !== null) throw entry.wrongKind(key, 'a mapping or text');
  }
  const args = mergeArguments(dicts, entry.position);
  const internal = args.keys().find((name) => typeof name === 'string' && name.startsWith('_ansible_'));
  if (internal) throw new InputError(`The argument "${str(internal)}" is reserved.`, { position: entry.at(key) });
  return { key, spelling, action, args, argTemplates };
}

function isTrusted(text: string | TemplateText): boolean {
  return text instanceof TemplateText || isWritten(text);
}

function isWholeTemplate(value: Value | undefined): value is TemplateText {
  return value instanceof TemplateText && /^\{[{%#].*[}%#]\}\s*$/s.test(value.source);
}

function readArgumentText(
  text: string | TemplateText,
  short: string,
  position: Position,
  templates: TemplateText[],
): Dict {
  const freeForm = COMMANDS.has(short);
  // An `=` inside an expression starts no option.
  const optionless =
    !freeForm && text instanceof TemplateText && !text.source.replace(/\{\{.*?\}\}|\{%.*?%\}/gs, '').includes('=');
  const args = optionless
    ? Dict.of({ _raw_params: text })
    : parseKeyValue(str(text), { freeForm, trusted: isTrusted(text), position });
  const rest = args.get('_raw_params');
  if (!TAKES_TEXT.has(short) && isWholeTemplate(rest)) {
    templates.push(rest);
    args.delete('_raw_params');
  }
  return args;
}

/** `action: copy src=a` or `action: {module: copy, src: a}`. The sources of arguments come lowest first. */
function readNamedAction(
  entry: Entry,
  key: string,
): { spelling: string | TemplateText; sources: (Value | undefined)[] } {
  const written = entry.get(key) ?? null;
  const line = written instanceof Dict ? written.get('module') : written;
  if (!isText(line) || str(line).trim() === '') {
    throw malformed(
      `"${key}" must name a module, not ${kindOf(line ?? null)}.`,
      entry.at(key),
      `Write "${key}: MODULE a=b".`,
    );
  }
  const position = entry.at(key);
  const asWritten = (text: string): string | TemplateText => (isTrusted(line) ? writtenText(text, position) : text);
  const [first = '', ...rest] = splitArguments(str(line).trimStart(), position);
  const sources: (Value | undefined)[] = rest.length > 0 ? [asWritten(rest.join(' '))] : [];
  if (written instanceof Dict) {
    sources.unshift(withoutArguments(written, ['module', 'args'], position));
    sources.push(written.get('args'));
  }
  return { spelling: asWritten(first.trim()), sources };
}

/** Later dicts win, and each argument keeps its position. */
export function mergeArguments(dicts: readonly Dict[], start: Position): Dict {
  return dicts.length === 1 && dicts[0]
    ? dicts[0]
    : placedLike(new Dict(dicts.flatMap((dict) => dict.entries())), dicts, start);
}

export function withoutArguments(args: Dict, names: readonly Value[], start: Position): Dict {
  return placedLike(new Dict(args.entries().filter(([name]) => !names.includes(name))), [args], start);
}

function placedLike(args: Dict, sources: readonly Dict[], start: Position): Dict {
  place(args, {
    start,
    member(name) {
      const source = sources.findLast((dict) => dict.has(name));
      return source && { key: positionOfKey(source, name) ?? start, value: positionOfValue(source, name) ?? start };
    },
  });
  return args;
}

function tooManyActions(
  entry: Entry,
  keys: string[],
  keywords: ReadonlySet<string>,
  resolve: (name: string) => string | undefined,
): InputError {
  const isAction = (key: string): boolean => keywords.has(key) || resolve(key) !== undefined;
  const strangers = keys.filter((key) => !isAction(key));
  const stranger = strangers.find((key) => RETIRED.has(key) || didYouMean(key, keywords)) ?? strangers.at(-1);
  if (entry.has('hosts')) return malformed('A play stands where a task is expected.', entry.position, PLAY_HELP);
  if (stranger === undefined) {
    const message = `A task has one module, but this one has ${keys.map((key) => `"${key}"`).join(' and ')}.`;
    return malformed(message, entry.keyAt(keys[1] ?? null), 'Start a new task with a dash.');
  }
  if (RETIRED.has(stranger) || didYouMean(stranger, keywords)) return entry.unknown(stranger, keywords, 'a task');
  const help = PLAY_KEYWORDS.has(stranger)
    ? 'It belongs to a play.'
    : 'If it is an option, indent it under its module.';
  return malformed(`"${stranger}" is not a keyword of a task.`, entry.keyAt(stranger), help);
}

const PLAY_HELP = 'A playbook is imported with "import_playbook", at the top level of another playbook.';

function unknownModule(entry: Entry, name: string, { catalogue }: Session): InputError {
  const short = builtinName(name);
  const position = entry.keyAt(name);
  if (short === 'import_playbook' || short === 'hosts')
    return malformed(`"${name}" cannot be a task.`, position, PLAY_HELP);
  if (short === 'include')
    return new InputError('"include" was removed from Ansible.', { position, help: RETIRED.get(short) });
  const help =
    didYouMean(short, [...OF_THE_ENGINE, ...catalogue.names()]) ??
    'A module that is not native needs Ansible, and its collection ("ansible-galaxy collection install"), installed on this machine.';
  return malformed(`There is no module "${name}".`, position, help);
}
