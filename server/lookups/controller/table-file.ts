import { textOf } from '../../template/filters/encoding.ts';
import type { CallContext } from '../../template/types.ts';
import { findFile } from './search.ts';

/** The text of a CSV or INI file, without the BOM that spreadsheets and editors write. */
export function readTableFile(context: CallContext, { file, encoding }: { file: string; encoding: string }): string {
  const bytes = context.files.readBytes(findFile(context, 'files', file));
  return textOf(bytes, encoding).replace(/^\ufeff/, '');
}
