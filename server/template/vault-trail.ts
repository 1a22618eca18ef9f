// From ansible-core 2.19 on, the text of an inline Vault value stays marked for as long as it is only passed on, and
// `to_yaml` writes it encrypted. A string cannot carry a mark here, so each rendering notes which such texts reached it.
import { Dict, TemplateText, type Value, type VaultText } from '../values/model.ts';
import { positionOf } from '../values/origin.ts';
import { isLazy, writtenMember } from './lazy.ts';

type Trail = Map<string, VaultText>;

/** Filters that may give their input back untouched. All others make a new text of a text. */
const PASSING = /(?:^|\.)(?:d|default|mandatory|string|ternary|register_secret|vault)$/;

let current: Trail | undefined;
/** What the latest rendering of a template gave, and what a finished list or dict holds. */
const carried = new WeakMap<object, Trail>();
/** The texts that were last rendered, as a task's argument, straight from a Vault value. */
const handedOn: Trail = new Map();
/** By the name of a fact, a loop variable or a variable of an added host. */
const ofNames = new Map<Value, Trail>();
/** All that has been rendered for the list or dict that is being put together. */
let gathering: Trail | undefined;

export function decrypted(vault: VaultText, plain: Value): Value {
  if (typeof plain === 'string') (current ??= new Map()).set(plain, vault);
  return plain;
}

/** A template reads a variable that needs no rendering. */
export function readOn(name: string, value: Value): void {
  const trail = typeof value === 'object' && value !== null ? carried.get(value) : ofNames.get(name);
  if (trail) for (const [plain, vault] of trail) decrypted(vault, plain);
}

/** A task has made these variables of the arguments that were just rendered. */
export function madeOfArguments(variables: Dict): void {
  if (handedOn.size > 0) holds(variables, variables.values(), handedOn);
  named(variables);
}

/** Members of one list or dict have been put into another. */
export function passedOn(from: Value, to: Dict): void {
  holds(to, to.values(), trailOf(from));
}

/** From now on templates may read these by their names. */
export function named(variables: Dict): void {
  const trail = carried.get(variables);
  if (!trail && ofNames.size === 0) return;
  for (const [name, value] of variables.entries()) {
    if (typeof value !== 'string') continue;
    const vault = trail?.get(value);
    if (vault) ofNames.set(name, (ofNames.get(name) ?? new Map()).set(value, vault));
    else ofNames.get(name)?.delete(value);
  }
}

/** For a list or dict that is made of several renderings. */
export function gathered<Result extends Value>(build: () => Result): Result {
  const outer = gathering;
  const trail: Trail = (gathering = new Map());
  try {
    const value = build();
    if (trail.size > 0) mark(value, trail);
    for (const [plain, vault] of trail) outer?.set(plain, vault);
    return value;
  } finally {
    gathering = outer;
  }
}

/** The Vault values among the texts of a finished list or dict, at any depth. */
export function trailOf(container: Value): Trail | undefined {
  return typeof container === 'object' && container !== null ? carried.get(container) : undefined;
}

/** Notes those of the members that are in the trail, and all that its lists and dicts hold. */
export function holds(container: Dict | Value[], members: readonly Value[], trail: Trail | undefined): void {
  let own: Trail | undefined;
  const add = (plain: string, vault: VaultText): void => {
    if (!own) carried.set(container, (own = new Map(carried.get(container))));
    own.set(plain, vault);
  };
  for (const member of members) {
    const vault = typeof member === 'string' && trail?.get(member);
    if (vault) add(member, vault);
    else for (const [plain, each] of trailOf(member) ?? []) add(plain, each);
  }
}

/** A text has been made anew, and so is plain even where it equals a Vault value. */
export function remade(text: string): string {
  current?.delete(text);
  return text;
}

export function filtered(filter: string, input: Value, result: Value): Value {
  if (current && typeof input === 'string' && !PASSING.test(filter)) textsIn(result).forEach(remade);
  return result;
}

/** Renders with a trail of its own. `nested` is for a template that another one reads. */
export function traced<Result extends Value>(
  source: TemplateText | undefined,
  nested: boolean,
  render: () => Result,
): Result {
  const outer = current;
  current = undefined;
  let value: Result;
  let trail: Trail | undefined;
  try {
    value = render();
    trail = current;
  } finally {
    current = outer;
  }
  const vault = typeof value === 'string' ? (trail as Trail | undefined)?.get(value) : undefined;
  if (typeof value === 'string') trail = vault && new Map([[value, vault]]);
  if (source && trail) carried.set(source, trail);
  else if (source) carried.delete(source);
  if (!nested) for (const [plain, each] of trail ?? []) gathering?.set(plain, each);
  if (nested) for (const [plain, each] of trail ?? []) decrypted(each, plain);
  else if (typeof value !== 'string') mark(value, trail);
  else if (vault) handedOn.set(value, vault);
  else if (handedOn.size > 0) handedOn.delete(value);
  return value;
}

/** The Vault value that a text in the running template is. */
export function vaultOf(value: Value | undefined): VaultText | undefined {
  return typeof value === 'string' ? current?.get(value) : undefined;
}

/** The same for a member of a list or dict, of which more may be known. */
export function vaultIn(parent: Value, key: Value): VaultText | undefined {
  const written = writtenMember(parent, key);
  const value = parent instanceof Dict ? parent.get(key) : Array.isArray(parent) ? parent[Number(key)] : undefined;
  if (typeof value !== 'string') return undefined;
  if (written instanceof TemplateText) return carried.get(written)?.get(value);
  // The same text may be written in the clear too.
  return written === value || positionOf(parent) ? undefined : (vaultOf(value) ?? trailOf(parent)?.get(value));
}

function mark(value: Value, trail: Trail | undefined): boolean {
  if (!trail) return false;
  if (typeof value === 'string') return trail.has(value);
  if ((!Array.isArray(value) && !(value instanceof Dict)) || positionOf(value)) return false;
  const members = [...value.values()].filter((member) => mark(member, trail));
  holds(value, members, trail);
  return members.length > 0;
}

function textsIn(value: Value): string[] {
  if (typeof value === 'string') return [value];
  return (Array.isArray(value) || value instanceof Dict) && !isLazy(value) ? [...value.values()].flatMap(textsIn) : [];
}
