import { isUtf8 } from 'node:buffer';
import { InputError } from '../values/errors.ts';

const decoder = new TextDecoder();

/** A file's UTF-8 text without its BOM. Any other encoding is refused at the first line that shows it. */
export function decodeText(bytes: Buffer, file: string): string {
  const text = decoder.decode(bytes);
  if (isUtf8(bytes)) return text;
  const before = text.slice(0, text.indexOf('\uFFFD')).split('\n');
  throw new InputError('The file is not UTF-8 text.', {
    position: { file, line: before.length, column: (before.at(-1) ?? '').length + 1 },
    help: 'Save it as UTF-8.',
    exitCode: 4,
  });
}
