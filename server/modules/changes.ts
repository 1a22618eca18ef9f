import type { SubjectKind } from '../../shared/changes.ts';
import type { Diff } from '../../shared/events.ts';
import type { Plain } from '../values/convert.ts';

/** What a change is to, on the task's host. A `controller-path` is on the machine that runs Playhead. */
export interface Subject {
  readonly kind: SubjectKind;
  readonly name: string;
}

export type Attributes = Readonly<Record<string, Plain>>;

/** A subject at one time, as far as the module has looked at it. */
export interface State {
  /** Such as `version`, `enabled` or `shell`. A path has `state`, and `mode` in octal unless it is a link. */
  readonly attributes: Attributes;
  /** The SHA-1 of the content. */
  readonly digest?: string;
  /** The content, where it is at hand, is text, and is small enough to compare. It is not masked. */
  readonly text?: string;
}

/** One of the diffs that `--diff` prints for a change. */
export type View =
  | { readonly of: 'text'; readonly beforeHeader?: string; readonly afterHeader?: string }
  /** The attributes that differ, as JSON, with the `context` on both sides. */
  | { readonly of: 'attributes'; readonly header?: string; readonly context?: Attributes }
  /** The same, where Ansible shows other fields than those of the states. */
  | { readonly of: 'fields'; readonly before: Attributes; readonly after: Attributes }
  /** A program's own account, or the reason why there is nothing to compare. */
  | { readonly of: 'prepared'; readonly text: string };

/** Plain data, so that it can be shown at a gate, compared with a plan and recorded. */
export interface Change {
  readonly subject: Subject;
  /** Undefined where the subject does not exist. */
  readonly before: State | undefined;
  readonly after: State | undefined;
  /** Many of Ansible's modules print no diff, and so have none. */
  readonly views?: readonly View[];
  /** Every folder above the path is known to let all users of the host in. */
  readonly inOpenFolders?: boolean;
  /** The new text is all the task's own, and not an edit of what was there. */
  readonly whole?: true;
  /** The file of the project that the text is made from. */
  readonly source?: string;
  /** The content comes from Vault. */
  readonly secret?: true;
}

export function diffsOf(changes: readonly Change[]): Diff[] {
  return changes.flatMap((change) => change.views?.map((view) => diffOf(change, view)) ?? []);
}

function diffOf({ before, after }: Change, view: View): Diff {
  switch (view.of) {
    case 'prepared':
      return { prepared: view.text };
    case 'text': {
      const { beforeHeader, afterHeader } = view;
      return { before: before?.text ?? '', after: after?.text ?? '', beforeHeader, afterHeader };
    }
    case 'attributes': {
      const absent: Attributes = { state: 'absent' };
      const [old, wanted] = [before?.attributes ?? absent, after?.attributes ?? absent];
      const differing = Object.keys(wanted).filter((name) => name in old && old[name] !== wanted[name]);
      const side = (attributes: Attributes): string =>
        asJson({ ...Object.fromEntries(differing.map((name) => [name, attributes[name]])), ...view.context });
      return { before: side(old), after: side(wanted), beforeHeader: view.header, afterHeader: view.header };
    }
    case 'fields':
      return { before: asJson(view.before), after: asJson(view.after) };
  }
}

export function asJson(fields: Attributes): string {
  const sorted = Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));
  return `${JSON.stringify(Object.fromEntries(sorted), undefined, 4)}\n`;
}
