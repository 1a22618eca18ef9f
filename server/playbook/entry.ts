import type { Position } from '../../shared/position.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { Dict, TemplateText, type Value, VaultText } from '../values/model.ts';
import { positionOf, positionOfKey, positionOfValue } from '../values/origin.ts';
import { str, typeName } from '../values/repr.ts';
import type { Condition } from './types.ts';

/** A playbook that is not well formed. Ansible exits with 4 for these. */
export function malformed(message: string, position: Position | undefined, help?: string): InputError {
  return new InputError(message, { position, help, exitCode: 4 });
}

export function isText(value: Value | undefined): value is string | TemplateText {
  return typeof value === 'string' || value instanceof TemplateText;
}

/** `a list`, `a mapping` and so on, for messages. */
export function kindOf(value: Value): string {
  if (value === null) return 'nothing';
  if (isText(value)) return 'text';
  return value instanceof Dict ? 'a mapping' : `a${typeName(value) === 'int' ? 'n' : ''} ${typeName(value)}`;
}

export function isVariableName(name: Value): name is string {
  return typeof name === 'string' && /^(?!(?:[Tt]rue|[Ff]alse|[Nn]one|not)$)[A-Za-z_]\w*$/.test(name);
}

export function checkVariableName(name: Value, position: Position, exitCode = 4): string {
  if (isVariableName(name)) return name;
  const help =
    'A name has only ASCII letters, digits and underscores, does not start with a digit, and is no template.';
  throw new InputError(`"${str(name)}" is not a valid variable name.`, { position, help, exitCode });
}

/** What took the place of keywords that older versions of Ansible had. */
export const RETIRED: ReadonlyMap<string, string> = new Map([
  ['sudo', 'Write "become: true".'],
  ['sudo_user', 'Write "become_user".'],
  ['sudo_exe', 'Write "become_exe".'],
  ['sudo_flags', 'Write "become_flags".'],
  ['sudo_pass', 'Set the variable "ansible_become_password".'],
  ['su', 'Write "become: true" and "become_method: su".'],
  ['su_user', 'Write "become_user" and "become_method: su".'],
  ['always_run', 'Write "check_mode: false".'],
  ['static', 'Write "import_tasks" for a static include and "include_tasks" for a dynamic one.'],
  ['first_available_file', 'Write "with_first_found".'],
  ['only_if', 'Write "when".'],
  ['accelerate', 'Remove it: connections are kept open anyway.'],
  ['include', 'Write "include_tasks" or "import_tasks" for tasks, and "import_playbook" for plays.'],
]);

/** A mapping of keywords, such as a play or a task. It reads each in the forms that Ansible takes. */
export class Entry {
  readonly position: Position;

  constructor(
    readonly fields: Dict,
    fallback: Position,
  ) {
    this.position = positionOf(fields) ?? fallback;
  }

  /** Undefined also where the keyword has no value. */
  get(key: string): Value | undefined {
    return this.fields.get(key) ?? undefined;
  }
  has(key: string): boolean {
    return this.fields.has(key);
  }
  keyAt(key: Value): Position {
    return positionOfKey(this.fields, key) ?? this.position;
  }
  at(key: string): Position {
    return positionOfValue(this.fields, key) ?? this.position;
  }

  /** Refuses a keyword outside `valid`. `what` completes "is not a keyword of". */
  allowOnly(valid: ReadonlySet<string>, what: string): void {
    for (const key of this.fields.keys()) if (!valid.has(str(key))) throw this.unknown(key, valid, what);
  }

  unknown(key: Value, valid: Iterable<string>, what: string): InputError {
    const name = str(key);
    return malformed(
      `"${name}" is not a keyword of ${what}.`,
      this.keyAt(key),
      RETIRED.get(name) ?? didYouMean(name, valid),
    );
  }

  wrongKind(key: string, wanted: string): InputError {
    return malformed(`"${key}" must be ${wanted}, not ${kindOf(this.get(key) ?? null)}.`, this.at(key));
  }

  text(key: string): string | TemplateText | undefined {
    const value = this.get(key);
    if (value instanceof VaultText) return value.decrypt();
    return value === undefined || isText(value) ? value : str(value);
  }

  mapping(key: string): Entry | undefined {
    const value = this.get(key);
    if (value === undefined) return undefined;
    if (!(value instanceof Dict)) throw this.wrongKind(key, 'a mapping');
    return new Entry(value, this.at(key));
  }

  list(key: string): Value[] {
    const value = this.get(key) ?? [];
    if (!Array.isArray(value)) throw this.wrongKind(key, 'a list');
    return value;
  }

  /** A list, or a single value that stands for a list of one. */
  items(key: string): Condition[] {
    const value = this.get(key);
    if (value === undefined) return [];
    if (!Array.isArray(value)) return [{ value, position: this.at(key) }];
    return value.map((item, index) => ({ value: item, position: positionOfValue(value, index) ?? this.at(key) }));
  }

  flag(key: string): boolean | undefined {
    const value = this.get(key);
    if (value === undefined) return undefined;
    const text = str(value).trim().toLowerCase();
    if (/^(?:y|yes|on|1|1\.0|true|t)$/.test(text)) return true;
    if (/^(?:n|no|off|0|0\.0|false|f)$/.test(text)) return false;
    throw this.wrongKind(key, 'true or false');
  }
}

/** The mappings of a list. A dash with nothing after it is passed over, as in Ansible. */
export function entriesOf(list: Value[], what: string, fallback: Position): Entry[] {
  return list.flatMap((item, index) => {
    if (item === null) return [];
    if (item instanceof Dict) return new Entry(item, fallback);
    throw malformed(`${what} must be a mapping, not ${kindOf(item)}.`, positionOfValue(list, index) ?? fallback);
  });
}

export function startOf(file: string): Position {
  return { file, line: 1, column: 1 };
}
