import { isUtf8 } from 'node:buffer';

// Ansible carries bytes that are not UTF-8 through text as lone surrogates (Python's `surrogateescape`).

const ESCAPE_BASE = 0xdc00;

export function bytesToText(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(/[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g, (run) => {
      const character = Buffer.from(run, 'latin1');
      return isUtf8(character)
        ? character.toString()
        : String.fromCharCode(...Array.from(character, (byte) => ESCAPE_BASE + byte));
    });
}

export function textToBytes(text: string): Buffer {
  const parts = text.split(/([\udc80-\udcff])/u);
  if (parts.length === 1) return Buffer.from(text);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE_BASE) : Buffer.from(part))),
  );
}
