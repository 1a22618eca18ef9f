import type { Position } from '../../../shared/position.ts';
import type { ProjectFiles } from '../../project/files.ts';
import type { Finding } from '../rule.ts';
import type { Kind } from './kinds.ts';

/** What goes on from "From 2.19", and how to get the same result under both versions. */
export type Change = [what: string, help: string];

export type Found = [Change | undefined, Position | undefined];

export function noticesOf(found: Iterable<Found>, files: ProjectFiles): Finding[] {
  return [...found].flatMap(([change, position]): Finding[] =>
    change && !files.isEncrypted(position?.file ?? '')
      ? [{ severity: 'notice', message: `From Ansible 2.19, ${change[0]}.`, help: change[1], position }]
      : [],
  );
}

export const NAMES: Readonly<Record<Kind, string>> = {
  boolean: 'a boolean',
  number: 'a number',
  text: 'text',
  list: 'a list',
  dict: 'a dict',
  none: 'None',
  range: 'a range',
  nothing: 'nothing',
};
