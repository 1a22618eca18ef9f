import type { Position } from '../../shared/position.ts';
import { type Dict, TemplateText, type Value } from './model.ts';

/** Where a list or dict, and each of its members, was written. */
export interface Placement {
  readonly start: Position;
  /** For a dict, by key; for a list, by index. `key` is the item's own position in a list. */
  member(key: Value): { key: Position; value: Position } | undefined;
}

const placements = new WeakMap<object, Placement>();

export function place(container: Dict | Value[], placement: Placement): void {
  placements.set(container, placement);
}

export function positionOf(value: Value | undefined): Position | undefined {
  if (value instanceof TemplateText) return value.position;
  return typeof value === 'object' && value !== null ? placements.get(value)?.start : undefined;
}

export function positionOfKey(container: Dict | Value[], key: Value): Position | undefined {
  return placements.get(container)?.member(key)?.key;
}

export function positionOfValue(container: Dict | Value[], key: Value): Position | undefined {
  return placements.get(container)?.member(key)?.value;
}

/** Variables of one precedence level from one source. */
export interface VarLayer {
  /** The level in the operator's words: `role defaults`, `group_vars/web`, `set_fact`. */
  readonly level: string;
  readonly vars: Dict;
  /** Stands in where `vars` has no positions of its own. */
  readonly position?: Position;
  /** For the item of a looped include, which ranks among the include params: how many of those lie below it. */
  readonly paramsBelow?: number;
}

/** The level of a task's own `vars`. */
export const TASK_VARS = 'task vars';

/** The level of the `vars` of an entry in `roles` or `dependencies`. */
export const ENTRY_VARS = 'vars of the role entry';

const written = new Set<string>();

/** Takes text that the project's author wrote: it may be rendered as a template, or evaluated as an expression. */
export function writtenText(text: string, position?: Position): string | TemplateText {
  if (text.includes('{') && /\{[{%#]/.test(text)) return new TemplateText(text, position);
  if (text.startsWith('#jinja2:')) return new TemplateText(text, position);
  written.add(text);
  return text;
}

/** Whether a string that a template produced also stands in the project, and so may serve as an expression. */
export function isWritten(text: string): boolean {
  return written.has(text);
}

const decrypted = new Set<string>();

export function noteDecrypted(text: string): void {
  decrypted.add(text);
}

/** Whether an inline `!vault` value that has been read holds this text. A string keeps no other trace of its origin. */
export function wasDecrypted(text: string): boolean {
  return decrypted.has(text);
}
