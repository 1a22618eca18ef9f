import type { VariableOrigin, VariableReading } from '../../shared/events.ts';
import { LiveDict } from '../template/lazy.ts';
import { Dict, TemplateText, Tuple, type Value, VaultText } from '../values/model.ts';
import { repr } from '../values/repr.ts';
import { isPasswordName, isSecretMember } from '../values/secret-names.ts';
import type { HostScope, Origin } from './scope.ts';

const PREVIEW_LENGTH = 400;
const HIDDEN = '(hidden)';

/** Whether a template in this scope has read something secret, so that what it made may be secret too. */
export function readSecret(scope: HostScope): boolean {
  const { files } = scope.variables;
  for (const name of scope.read?.keys() ?? []) {
    if (isSecret(scope, name, scope.set(name))) return true;
    if (files.anyEncrypted && scope.origins(name).some((origin) => isEncrypted(scope, origin))) return true;
  }
  return false;
}

function isEncrypted({ variables }: HostScope, { position }: Origin): boolean {
  return position !== undefined && variables.files.isEncrypted(position.file);
}

/** The variables that a task read, for its Variables tab. */
export function readings(scope: HostScope): VariableReading[] {
  const tainted = readSecret(scope);
  return [...(scope.read ?? [])].map(([name, seen]) => {
    const [winner, ...overridden] = scope.origins(name);
    const describe = (origin: Origin): VariableOrigin => ({
      level: origin.layer.level,
      position: origin.position,
      value: isSecret(scope, name, origin.value) || isEncrypted(scope, origin) ? HIDDEN : preview(origin.value),
    });
    if (!winner) return { name, level: 'special variable', value: preview(seen) };
    const reading: VariableReading = { name, ...describe(winner) };
    // What was rendered beside a secret may be a hash or a part of it, which masking would not find.
    if (!tainted && seen !== winner.value) reading.value = preview(scope.variables.templar.settled(seen));
    if (overridden.length > 0) reading.overrides = overridden.map(describe);
    return reading;
  });
}

function isSecret(scope: HostScope, name: string, value: Value | undefined): boolean {
  if (value instanceof VaultText || isPasswordName(name)) return true;
  return scope.variables.concealed.has(name) || scope.learnt?.concealed.has(name) === true;
}

/** A bounded picture of a value. Text is shown whole or not at all, since half of a secret could not be masked. */
export function preview(value: Value): string {
  let room = PREVIEW_LENGTH;
  const list = <Item>(open: string, items: readonly Item[], close: string, draw: (item: Item) => string): string => {
    const parts: string[] = [];
    for (const item of items) {
      if (room <= 0) return `${open}${[...parts, `… ${items.length - parts.length} more`].join(', ')}${close}`;
      room -= 2;
      parts.push(draw(item));
    }
    return open + parts.join(', ') + close;
  };
  const draw = (each: Value): string => {
    if (each instanceof LiveDict) return '{…}';
    if (Array.isArray(each)) return list('[', each, ']', draw);
    if (each instanceof Tuple) return list('(', each.items, ')', draw);
    if (each instanceof Dict)
      return list(
        '{',
        each.keys(),
        '}',
        (key) => `${draw(key)}: ${isWithheld(each, key) ? HIDDEN : draw(each.get(key) ?? null)}`,
      );
    const plain = each instanceof TemplateText ? each.source : each;
    const text = typeof plain === 'string' ? drawText(plain) : repr(plain);
    room -= text.length;
    return text;
  };
  return draw(value);
}

/** The diff of a registered result holds whole files, with passwords that nothing else knows of. */
function isWithheld(dict: Dict, key: Value): boolean {
  const member = dict.get(key);
  return isSecretMember(key, member) || (key === 'diff' && dict.has('changed') && typeof member === 'object');
}

function drawText(text: string): string {
  return text.length > PREVIEW_LENGTH ? `(text of ${text.length} characters)` : JSON.stringify(text);
}
