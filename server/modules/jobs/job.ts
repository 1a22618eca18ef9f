import type { AnsibleVersion } from '../../config/versions.ts';
import type { Script } from '../../transport/sh.ts';
import type { Plain } from '../../values/convert.ts';

export interface Job {
  script: Script;
  stdin?: Buffer;
  /** Stays on the host as JSON, so that any later run can make the result. */
  account: Invocation | Account;
}

/** What is needed, besides its output, to report on a command. An asynchronous job keeps it on the host. */
export interface Invocation {
  /** As the result shows it: the words of `command`, the text of `shell`. */
  cmd: string | readonly string[];
  /** As one line, for when it cannot be started. */
  line: string;
  stripEmptyEnds: boolean;
  /** The command is only being considered. */
  check: boolean;
  /** It has `creates` or `removes`, so check mode can tell whether it would run. */
  conditional: boolean;
  /** Milliseconds since the epoch. */
  start: number;
}

/** What is needed to report on the job of a module that is no command. */
export interface Account {
  /** These names are written into records on hosts, which later versions read. */
  reader: 'apt' | 'dnf' | 'pip' | 'service' | 'wait_for';
  /** What was known before the job began. Its return values are plain JSON. */
  known?: { changed?: boolean; data: Record<string, Plain> };
}

/** `started` or `finished`, as a result has it. */
export type JobFlag = boolean | number;

export function jobFlag(holds: boolean, { rules }: AnsibleVersion): JobFlag {
  return rules.jobFlagsAreBooleans ? holds : Number(holds);
}
