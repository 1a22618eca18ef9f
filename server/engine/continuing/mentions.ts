// What a step of an earlier run had read is on record. For one that is new or edited, only its text can tell beforehand.
import { readsResult } from '../../playbook/register.ts';
import type { Block, Loop, Node, Task } from '../../playbook/types.ts';
import { Dict, TemplateText, type Value } from '../../values/model.ts';
import type { HostScope } from '../../vars/scope.ts';
import { isInclude } from '../includes.ts';

const CODE = /\{[{%].*?[}%]\}/gs;
const WORD = /[A-Za-z_]\w*/g;
const ASKING = ['changed', 'change', 'skipped', 'skip'];
const SETTING = new Set<string | undefined>(['set_fact', 'include_vars', 'group_by', 'add_host']);

/** The expressions that decide whether a step runs, for which items, and whether it notifies. */
export function steeringOf(node: Task | Block): string[] {
  const conditions = node.kind === 'task' ? [...node.context.when, ...node.changedWhen] : [];
  return [...conditions.flatMap(({ value }) => asExpression(value)), ...(node.loop ? listOf(node.loop) : [])];
}

/** The expressions that decide what a task does, and whether it fails. */
export function choicesOf({ action, args, failedWhen }: Task): string[] {
  const asserted = action === 'assert' ? [args.get('that') ?? []].flat() : [];
  return [...expressionsIn(args), ...[...asserted, ...failedWhen.map(({ value }) => value)].flatMap(asExpression)];
}

/** Whether they ask if a step has changed something, and do not just use its result. */
export function asksAboutChange(words: ReadonlySet<string>): boolean {
  return ASKING.some((word) => words.has(word));
}

/** Whether it can fail by the playbook's own judgement. */
export function judges({ action, failedWhen }: Task): boolean {
  return action === 'fail' || action === 'assert' || failedWhen.length > 0;
}

export function maySetVariables(node: Node): boolean {
  if (node.kind === 'task') return SETTING.has(node.action) || readsResult(node) || isInclude(node.action);
  return node.kind === 'role' || [...node.block, ...node.rescue, ...node.always].some(maySetVariables);
}

function expressionsIn(value: Value | undefined): string[] {
  if (value instanceof TemplateText) return value.source.match(CODE) ?? [];
  if (value instanceof Dict) return value.entries().flatMap(([, each]) => expressionsIn(each));
  return Array.isArray(value) ? value.flatMap(expressionsIn) : [];
}

/** The words of these, and of the definitions of the variables among them. Not all are names, and nothing is rendered. */
export function mentionedIn(expressions: readonly string[], scope: HostScope): Set<string> {
  const words = new Set(expressions.flatMap((text) => text.match(WORD) ?? []));
  for (const word of words) {
    for (const text of expressionsIn(scope.get(word))) for (const more of text.match(WORD) ?? []) words.add(more);
  }
  return words;
}

function asExpression(value: Value): string[] {
  return typeof value === 'string' ? [value] : value instanceof TemplateText ? [value.source] : expressionsIn(value);
}

function listOf({ source }: Loop): string[] {
  switch (source.kind) {
    case 'list':
      return expressionsIn(source.value);
    case 'lookup':
      return expressionsIn(source.terms);
    case 'expression':
      return [source.expression];
    case 'dependent':
      return source.levels.flatMap(asExpression);
  }
}
