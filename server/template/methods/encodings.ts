import { InputError } from '../../values/errors.ts';

type Encoding = 'utf8' | 'ascii' | 'latin1' | 'utf16le' | 'utf16be' | 'utf16';

const ALIASES = new Map<string, Encoding>([
  ...(['utf8', 'ascii', 'latin1', 'utf16le', 'utf16be', 'utf16'] as const).map((name) => [name, name] as const),
  ['usascii', 'ascii'],
  ['iso88591', 'latin1'],
]);
const BEYOND = { ascii: /[^\0-\x7f]/gu, latin1: /[^\0-\xff]/gu };

function encodingNamed(name: string): Encoding {
  const encoding = ALIASES.get(name.toLowerCase().replace(/[-_ ]/g, ''));
  if (encoding) return encoding;
  throw new InputError(`unknown encoding: ${name}`, { help: 'Known are utf-8, ascii, latin-1 and utf-16 (-le, -be).' });
}

/** Python's `str.encode`. */
export function encode(text: string, name: string, errors: string): Buffer {
  const encoding = encodingNamed(name);
  if (encoding === 'utf16be') return Buffer.from(text, 'utf16le').swap16();
  if (encoding === 'utf16') return Buffer.from(`\ufeff${text}`, 'utf16le');
  if (encoding === 'utf8' || encoding === 'utf16le') return Buffer.from(text, encoding);
  const narrowed = text.replace(BEYOND[encoding], (char) => {
    if (errors === 'xmlcharrefreplace') return `&#${char.codePointAt(0)};`;
    return substitute(errors, '?', `'${name}' codec can't encode character '${char}'`);
  });
  return Buffer.from(narrowed, 'latin1');
}

/** Python's `bytes.decode`. */
export function decode(buffer: Buffer, name: string, errors: string): string {
  const encoding = encodingNamed(name);
  const bad = (): string => substitute(errors, '\ufffd', `'${name}' codec can't decode the bytes`);
  if (encoding === 'latin1' || encoding === 'ascii') return buffer.toString('latin1').replace(BEYOND[encoding], bad);
  const label = encoding === 'utf8' ? 'utf-8' : encoding === 'utf16be' ? 'utf-16be' : 'utf-16le';
  const ignoreBOM = encoding !== 'utf16';
  try {
    return new TextDecoder(label, { fatal: true, ignoreBOM }).decode(buffer);
  } catch {
    return new TextDecoder(label, { ignoreBOM }).decode(buffer).replaceAll('\ufffd', bad);
  }
}

function substitute(errors: string, replacement: string, failure: string): string {
  if (errors === 'ignore') return '';
  if (errors === 'replace') return replacement;
  throw new InputError(failure);
}
