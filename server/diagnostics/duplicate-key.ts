import { describeDuplicate } from '../values/yaml/builder.ts';
import type { Finding, Subject } from './rule.ts';

/** It sees the files that have been read so far, so it comes after the rules that read more. */
export function duplicateKey({ files }: Subject): Finding[] {
  return files.takeDuplicateKeys().map((duplicate) => ({
    severity: 'warning',
    message: describeDuplicate(duplicate),
    position: duplicate.position,
    related: [{ message: 'This value is lost.', position: duplicate.first }],
  }));
}
