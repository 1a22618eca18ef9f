import { lines, type Script } from '../../transport/sh.ts';
import { holds, outputOf, type Question } from '../shell/ask.ts';
import { accountEntry } from '../shell/dialects.ts';
import { hasProgram, IS_LINUX } from '../system/tools.ts';
import { NotNative } from '../types.ts';

export interface Account {
  name: string;
  uid: number;
  gid: number;
  comment: string;
  home: string;
  shell: string;
}

/** The fields of `/etc/shadow`. A number of days that is not set is -1. */
export interface Shadow {
  hash: string;
  min: number;
  max: number;
  warn: number;
  inactive: number;
  expires: number;
}

export interface Group {
  name: string;
  gid: number;
  members: string[];
}

export function parseAccount(line: string): Account | undefined {
  const [name, , uid, gid, comment = '', home = '', shell = ''] = line.split(':');
  return name ? { name, uid: Number(uid), gid: Number(gid), comment, home, shell } : undefined;
}

export function parseShadow(line: string): Shadow | undefined {
  const [name, hash = '', , ...days] = line.split(':');
  const [min = -1, max = -1, warn = -1, inactive = -1, expires = -1] = days.map((day) => (day ? Number(day) : -1));
  return name ? { hash, min, max, warn, inactive, expires } : undefined;
}

export function parseGroup(line: string): Group | undefined {
  const [name, , gid, members = ''] = line.split(':');
  return name ? { name, gid: Number(gid), members: members.split(',').filter(Boolean) } : undefined;
}

/** The line for a name. `getent` would take a name of digits for an id, and answer with somebody else. */
export function entryNamed(
  table: 'passwd' | 'shadow' | 'group',
  name: string,
  lookUp: Script = accountEntry(table, name),
): Question<string> {
  const { script, read } = outputOf(lookUp);
  return {
    script,
    read(answers) {
      const line = read(answers);
      return /^[\s+]*\d+$/.test(name) && !line.startsWith(`${name}:`) ? '' : line;
    },
  };
}

/** Hands the task to the bridge unless the host manages accounts with Linux's shadow tools. */
export function shadowTools(program: string): Question<void> {
  const [present, linux] = [hasProgram(program), holds(IS_LINUX)];
  return {
    script: lines(present.script, linux.script),
    read(answers) {
      if (present.read(answers) && linux.read(answers)) return;
      throw new NotNative(`managing accounts on a host without Linux's ${program} is not native`);
    },
  };
}

/** Overrides of `/etc/login.defs`. */
export function loginSettings(settings: Record<string, string | number | undefined>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : ['-K', `${key}=${value}`]));
}
