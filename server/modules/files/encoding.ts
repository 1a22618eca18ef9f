import { type Encoding, encodingNamed, namesUtf8, UNDECODED } from '../../values/encodings.ts';
import { bytesToText, textToBytes } from '../../values/text-bytes.ts';
import { ModuleFailure, NotNative } from '../types.ts';

/** A file's encoding, by Python's name. It fails where it would lose a byte or a character. */
export function fileEncoding(name = 'utf-8'): Encoding {
  if (namesUtf8(name)) return { decode: bytesToText, encode: textToBytes };
  const encoding = encodingNamed(name);
  if (!encoding) throw new NotNative(`the encoding "${name}" is not native`);
  return {
    decode(bytes) {
      // Almost any bytes are valid UTF-16, so only the mark tells that the file is no other text.
      if (/^utf[-_]?16$/i.test(name) && bytes.length > 0 && !/^(fffe|feff)/.test(bytes.toString('hex', 0, 2))) {
        throw new ModuleFailure(`the file lacks the byte order mark of ${name}: name utf-16-le or utf-16-be`);
      }
      const text = encoding.decode(bytes);
      if (text.includes(UNDECODED)) throw new ModuleFailure(`the file is not valid ${name}`);
      return text;
    },
    encode(text) {
      const bytes = encoding.encode(text);
      if (encoding.decode(bytes) !== text)
        throw new ModuleFailure(`the text has characters that ${name} cannot encode`);
      return bytes;
    },
  };
}
