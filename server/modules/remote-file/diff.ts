import type { Diff } from '../../../shared/events.ts';
import type { AttributeChange } from './attributes.ts';

/** Ansible's `max_diff_size`. */
export const DIFF_BYTES = 104_448;

/** One side of a diff: its bytes, or undefined where they were too many to read. */
type Side = Buffer | undefined;

export function contentDiff(before: Side, after: Side, beforeHeader: string | undefined, afterHeader: string): Diff {
  const skipped = (side: string, reason: string): Diff => ({ prepared: `diff skipped: ${side} file ${reason}\n` });
  if (!before || before.length > DIFF_BYTES) return skipped('destination', `size is greater than ${DIFF_BYTES}`);
  if (!after || after.length > DIFF_BYTES) return skipped('source', `size is greater than ${DIFF_BYTES}`);
  if (before.includes(0) || after.includes(0))
    return skipped(after.includes(0) ? 'source' : 'destination', 'appears to be binary');
  return { before: before.toString(), after: after.toString(), beforeHeader, afterHeader };
}

/** The old content is left out too: it is most likely the previous secret. */
export const VAULT_DIFF: Diff = { prepared: 'diff skipped: the content comes from Vault\n' };

export function attributeDiff({ before, after }: Pick<AttributeChange, 'before' | 'after'>, header?: string): Diff {
  const text = (fields: object): string => `${JSON.stringify(fields, Object.keys(fields).sort(), 4)}\n`;
  return { before: text(before), after: text(after), beforeHeader: header, afterHeader: header };
}
