import type { Host } from '../../transport/types.ts';
import { Allowance } from '../allowance.ts';
import { MATCHED } from '../../values/matched-words.ts';
import { asJson } from '../changes.ts';
import type { Decision, Report, TaskContext } from '../types.ts';
import { type EditArgs, type Saved, TextFile } from './text-file.ts';
import { FILE_OPTIONS } from './wanted.ts';

/** The options that `lineinfile`, `blockinfile` and `replace` share. */
export const EDIT_OPTIONS = {
  path: { type: 'path', required: true, aliases: ['dest', 'destfile', 'name'] },
  backup: { type: 'bool', default: false },
  validate: { type: 'str' },
  encoding: { type: 'str', default: 'utf-8' },
  ...FILE_OPTIONS,
} as const;

/** The bytes of large files that all hosts together are editing. Each is in memory about five times. */
const room = new Allowance(32 * 1024 * 1024);

/** Decides on the edit of a file that may be large. Hosts then wait their turn, however many forks there are. */
export async function editing(
  host: Host,
  task: TaskContext,
  args: EditArgs,
  decide: (file: TextFile) => Decision,
): Promise<Decision> {
  let release: (() => void) | undefined;
  let decision: Decision | undefined;
  try {
    const file = await TextFile.open(host, task, args, async (size) => {
      release = await room.take(size, task.signal);
    });
    decision = decide(file);
    return decision.kind === 'change' ? { ...decision, release } : decision;
  } finally {
    if (decision?.kind !== 'change') release?.();
  }
}

/** The two diffs of `lineinfile` and `blockinfile`: of the text, and of the attributes. */
export function bothDiffs(file: TextFile, text: string, { attributes }: Saved): Report {
  const header = file.attributesHeader;
  const sides = attributes && Object.keys(attributes.before).length > 0 ? attributes : undefined;
  return {
    registeredDiff(diffMode) {
      const ofText = file.registeredDiff(text, diffMode);
      const ofAttributes = { before: sides?.before, after: sides?.after, before_header: header, after_header: header };
      return attributes ? [ofText, ofAttributes] : ofText;
    },
    furtherDiffs:
      sides && !file.stat
        ? () => [
            { before: asJson(sides.before), after: asJson(sides.after), beforeHeader: header, afterHeader: header },
          ]
        : undefined,
  };
}

/** Adds Ansible's words for changed attributes to an editing module's message. */
export function withAttributeNote(message: string, saved: Saved): string {
  if (!saved.attributesChanged) return message;
  return `${message}${message && ' and '}${MATCHED.attributesChanged}`;
}
