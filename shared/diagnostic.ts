import type { Position } from './position.ts';

/** Something wrong or suspect in a project, found before or during a run. */
export interface Diagnostic {
  /** The rule that found it, such as `misplaced-host-vars`; `load` and `runtime` for what no rule found. */
  rule: string;
  severity: 'error' | 'warning' | 'notice';
  message: string;
  /** What to do about it. */
  help?: string;
  position?: Position;
  /** The text of the line at `position`. */
  sourceLine?: string;
  /** Other places that take part. */
  related?: { message: string; position: Position }[];
  /** The run cannot start. Other errors are reported, and the run goes on as Ansible's would. */
  fatal?: boolean;
}
