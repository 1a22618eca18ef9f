import type { Position } from '../../shared/position.ts';
import { InputError } from '../values/errors.ts';

/** How a template's text is read. */
export interface Syntax {
  blockStart: string;
  blockEnd: string;
  variableStart: string;
  variableEnd: string;
  commentStart: string;
  commentEnd: string;
  lineStatementPrefix: string | null;
  lineCommentPrefix: string | null;
  trimBlocks: boolean;
  lstripBlocks: boolean;
  newlineSequence: string;
  keepTrailingNewline: boolean;
}

export const DEFAULT_SYNTAX: Readonly<Syntax> = {
  blockStart: '{%',
  blockEnd: '%}',
  variableStart: '{{',
  variableEnd: '}}',
  commentStart: '{#',
  commentEnd: '#}',
  lineStatementPrefix: null,
  lineCommentPrefix: null,
  trimBlocks: true,
  lstripBlocks: false,
  newlineSequence: '\n',
  keepTrailingNewline: false,
};

/** The text of a template, with its line endings made `\n`, and where it came from. */
export class Source {
  readonly text: string;

  constructor(
    written: string,
    /** Set where the text is a whole file. A template inside YAML gets its position from whoever renders it. */
    readonly file?: string,
  ) {
    this.text = written.includes('\r') ? written.replace(/\r\n?/g, '\n') : written;
  }

  position(offset: number): Position | undefined {
    if (this.file === undefined) return undefined;
    const lines = this.text.slice(0, offset).split('\n');
    return { file: this.file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }

  fail(offset: number, message: string, help?: string): never {
    throw new InputError(`Syntax error in template: ${message}`, { position: this.position(offset), help });
  }
}
