import { isUtf8 } from 'node:buffer';
import { ModuleFailure, NotNative } from '../types.ts';

// As in Python's `surrogateescape`, a byte that is not UTF-8 becomes a lone surrogate, and the same byte again later.
const ESCAPED_BYTES = /([\udc80-\udcff]+)/u;
const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export function decodeBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(SEQUENCE, (found) => {
    const sequence = Buffer.from(found, 'latin1');
    return isUtf8(sequence) ? sequence.toString() : String.fromCharCode(...[...sequence].map((byte) => 0xdc00 + byte));
  });
}

export function hasEscapedBytes(text: string): boolean {
  return ESCAPED_BYTES.test(text);
}

export function encodeText(text: string): Buffer {
  if (!hasEscapedBytes(text)) return Buffer.from(text);
  // Latin-1 keeps the low byte of each surrogate.
  return Buffer.concat(
    text.split(ESCAPED_BYTES).map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')),
  );
}

export interface Codec {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

export const UTF8: Codec = { decode: decodeBytes, encode: encodeText };

/** The codec for one of Python's names of an encoding. It fails where it would lose a byte or a character. */
export async function codecFor(encoding: string): Promise<Codec> {
  if (/^utf[-_]?8$/i.test(encoding)) return UTF8;
  const { default: iconv } = await import('iconv-lite');
  const name = encoding.replace(/^utf[-_]?8[-_]sig$/i, 'utf8');
  if (!iconv.encodingExists(name)) throw new NotNative(`the encoding "${encoding}" is not native`);
  const marked = name !== encoding || /^utf[-_]?(16|32)$/i.test(name);
  const decode = (bytes: Buffer): string => iconv.decode(bytes, name, { stripBOM: marked });
  return {
    decode(bytes) {
      const text = decode(bytes);
      if (text.includes('\ufffd')) throw new ModuleFailure(`the file is not valid ${encoding}`);
      return text;
    },
    encode(text) {
      const bytes = iconv.encode(text, name, { addBOM: marked });
      if (decode(bytes) !== text) throw new ModuleFailure(`the text has characters that ${encoding} cannot encode`);
      return bytes;
    },
  };
}
