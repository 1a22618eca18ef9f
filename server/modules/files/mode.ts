import type { Value } from '../../values/model.ts';
import { repr } from '../../values/repr.ts';
import { ModuleFailure } from '../types.ts';

/** Gives the permission bits that a path should have, from those that it has. */
export type ModeRule = (current: number, isDirectory: boolean, umask: number) => number;

const SHIFTS: Readonly<Record<string, number>> = { u: 6, g: 3, o: 0 };
const SPECIAL: Readonly<Record<string, number>> = { u: 0o4000, g: 0o2000, o: 0o1000 };

/**
 * Like chmod(2), a mode may also tell that it is a folder's, a file's or a link's. Any other large number is a mistake:
 * Ansible makes a file that all may write of `4755` without quotes.
 */
const KINDS = new Set([0, 0o4, 0o10, 0o12]);

/** Reads a number, octal digits, or chmod's symbolic form such as `u=rwX,go-w`. */
export function parseMode(mode: Value): ModeRule {
  const digits = typeof mode === 'string' ? /^\s*(?:0o)?([0-7]+)\s*$/.exec(mode)?.[1] : undefined;
  const bits = digits === undefined ? mode : Number.parseInt(digits, 8);
  if (typeof bits === 'number' && Number.isInteger(bits) && KINDS.has(Math.floor(bits / 0o10000)))
    return () => bits & 0o7777;
  const clauses = typeof bits === 'string' ? bits.split(',') : [''];
  if (!clauses.every((clause) => /^[ugoa]*(?:[-+=][rwxXstugo]*)+$/.test(clause))) {
    throw new ModuleFailure(`${repr(mode)} is no mode: write it like "0644" or "u=rw,go=r"`);
  }
  return (current, isDirectory, umask) =>
    clauses.reduce((result, clause) => applyClause(clause, result, isDirectory, umask), current);
}

function applyClause(clause: string, start: number, isDirectory: boolean, umask: number): number {
  const named = /^[ugoa]*/.exec(clause)?.[0] ?? '';
  let mode = start;
  for (const [, operator, letters = ''] of clause.matchAll(/([-+=])([^-+=]*)/g)) {
    for (const user of named === '' || named.includes('a') ? 'ugo' : named) {
      const [shift = 0, special = 0] = [SHIFTS[user], SPECIAL[user]];
      let bits = 0;
      for (const letter of letters) {
        if ('rwx'.includes(letter)) bits |= ((4 >> 'rwx'.indexOf(letter)) << shift) & ~(named === '' ? umask : 0);
        else if (letter === 'X') bits |= isDirectory || mode & 0o111 ? 1 << shift : 0;
        else if (letter === 's' || letter === 't') bits |= (letter === 't') === (user === 'o') ? special : 0;
        else bits |= ((mode >> (SHIFTS[letter] ?? 0)) & 7) << shift;
      }
      if (operator === '=') mode &= ~((7 << shift) | special);
      mode = operator === '-' ? mode & ~bits : mode | bits;
    }
  }
  return mode;
}
