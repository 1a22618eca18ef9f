import type { Position } from '../../shared/position.ts';
import { InputError } from '../values/errors.ts';
import { Lines } from '../values/lines.ts';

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
  private readonly lines: Lines | undefined;

  constructor(
    written: string,
    /** Set where the text is a whole file. A template inside YAML gets its position from whoever renders it. */
    file?: string,
  ) {
    this.text = written.includes('\r') ? written.replace(/\r\n?/g, '\n') : written;
    this.lines = file === undefined ? undefined : new Lines(this.text, file);
  }

  position(offset: number): Position | undefined {
    return this.lines?.position(offset);
  }

  fail(offset: number, message: string, help?: string): never {
    throw new InputError(`Syntax error in template: ${message}`, { position: this.position(offset), help });
  }
}
