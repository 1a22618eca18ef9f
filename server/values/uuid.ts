import { createHash } from 'node:crypto';

/** A version 5 UUID. `namespace` is 32 hexadecimal digits. */
export function uuidOf(namespace: string, name: Uint8Array | string): string {
  const bytes = createHash('sha1').update(namespace, 'hex').update(name).digest();
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x50;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString('hex', 0, 16).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
