/** A place in a source file. `file` is absolute; lines and columns count from 1. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

export function formatPosition({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}
