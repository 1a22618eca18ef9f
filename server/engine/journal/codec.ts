// Python's values inside arrays and object literals, as JSON that loses nothing.
import { hash } from 'node:crypto';
import type { Position } from '../../../shared/position.ts';
import { holds, trailOf } from '../../template/vault-trail.ts';
import { Bytes } from '../../values/bytes.ts';
import { Dict, Float, PyObject, TemplateText, Tuple, type Value, VaultText } from '../../values/model.ts';

/**
 * A long list, dict or text is cut into pieces, and each piece is kept once under its digest. So a value that grows
 * from step to step, or that many hosts have, takes room only for what is new in it.
 */
const PIECE_MEMBERS = 16;
const MEMBER_CHARACTERS = 128;

type Members = unknown[] | { pieces: Members; rest: unknown[] };

export interface Packing {
  keep?(digest: string, piece: string): void;
  /** For comparing: leaves out where a template was written, and rewrites each text. */
  comparable?(text: string): string;
}

export interface Unpacking {
  piece(digest: string): string | undefined;
  parseYaml(text: string): Value;
  /** Rewrites each text. */
  moved?(text: string): string;
}

export function shortDigest(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 16);
}

export function encode(data: unknown, packing: Packing): string {
  return JSON.stringify(pack(data, packing) ?? null);
}

// Every array is tagged by its first member, so that no data can pass for another type.
function pack(data: unknown, packing: Packing): unknown {
  if (typeof data === 'string') return packText(packing.comparable?.(data) ?? data, packing);
  if (typeof data === 'bigint') return ['int', String(data)];
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return ['list', packAll(data, packing, data)];
  if (data instanceof Dict) return ['dict', packAll(data.keys(), packing), packAll(data.values(), packing, data)];
  if (data instanceof Float) return ['float', Object.is(data.value, -0) ? '-0' : String(data.value)];
  if (data instanceof Tuple) return ['tuple', packAll(data.items, packing)];
  if (data instanceof PyObject) return packObject(data, packing);
  const fields: Record<string, unknown> = {};
  for (const name in data) {
    const field = (data as Record<string, unknown>)[name];
    if (field !== undefined) fields[name] = pack(field, packing);
  }
  return fields;
}

function packObject(data: PyObject, packing: Packing): unknown {
  if (data instanceof TemplateText) return ['template', data.source, packing.comparable ? null : data.position];
  if (data instanceof Bytes) return ['bytes', data.buffer.toString('base64')];
  if (data instanceof VaultText) return ['yaml', `!vault ${JSON.stringify(data.ciphertext)}`];
  return /^date(time)?$/.test(data.typeName) ? ['yaml', data.str()] : pack(data.serialised() ?? data.str(), packing);
}

function packText(text: string, packing: Packing): unknown {
  if (text.length <= 2 * PIECE_MEMBERS * MEMBER_CHARACTERS) return text;
  const slices: string[] = [];
  for (let at = 0; at < text.length; at += MEMBER_CHARACTERS) slices.push(text.slice(at, at + MEMBER_CHARACTERS));
  return ['text', cut(slices, packing)];
}

/** The text of a Vault value goes with its ciphertext, which `to_yaml` must write also after a resume. */
function packAll(members: readonly unknown[], packing: Packing, container: Value = null): Members {
  const trail = packing.comparable ? undefined : trailOf(container);
  const packed = members.map((member) => {
    const vault = typeof member === 'string' ? trail?.get(member) : undefined;
    return vault ? ['decrypted', pack(member, packing), vault.ciphertext] : pack(member, packing);
  });
  return cut(packed, packing);
}

function cut(members: unknown[], packing: Packing): Members {
  if (members.length <= 2 * PIECE_MEMBERS) return members;
  const whole = members.length - (members.length % PIECE_MEMBERS);
  const digests: string[] = [];
  for (let at = 0; at < whole; at += PIECE_MEMBERS) {
    const piece = JSON.stringify(members.slice(at, at + PIECE_MEMBERS));
    const digest = shortDigest(piece);
    packing.keep?.(digest, piece);
    digests.push(digest);
  }
  return { pieces: cut(digests, packing), rest: members.slice(whole) };
}

function joined(members: Members, unpacking: Unpacking): unknown[] {
  if (Array.isArray(members)) return members;
  const pieces = joined(members.pieces, unpacking).map((digest) => {
    const piece = unpacking.piece(digest as string);
    if (piece === undefined) throw new Error('the journal lacks a piece of a value');
    return JSON.parse(piece) as unknown[];
  });
  return [...pieces.flat(), ...members.rest];
}

/** Takes what `JSON.parse` made of the encoded text, or a field of that. */
export function unpack(packed: unknown, unpacking: Unpacking): unknown {
  if (typeof packed === 'string') return unpacking.moved?.(packed) ?? packed;
  if (typeof packed !== 'object' || packed === null) return packed;
  if (!Array.isArray(packed)) {
    const fields: Record<string, unknown> = {};
    for (const name in packed) fields[name] = unpack((packed as Record<string, unknown>)[name], unpacking);
    return fields;
  }
  const [tag, first, second] = packed as [string, unknown, unknown];
  let trail: Map<string, VaultText> | undefined;
  const all = (members: unknown): Value[] =>
    joined(members as Members, unpacking).map((member) => {
      if (!Array.isArray(member) || member[0] !== 'decrypted') return unpack(member, unpacking) as Value;
      const text = unpack(member[1], unpacking) as string;
      (trail ??= new Map()).set(text, new VaultText(member[2], () => text));
      return text;
    });
  switch (tag) {
    case 'list': {
      const list = all(first);
      holds(list, list, trail);
      return list;
    }
    case 'text':
      return unpack(joined(first as Members, unpacking).join(''), unpacking);
    case 'dict': {
      const values = all(second);
      const dict = new Dict(all(first).map((key, index) => [key, values[index] ?? null]));
      holds(dict, values, trail);
      return dict;
    }
    case 'int':
      return BigInt(first as string);
    case 'float':
      return new Float(Number(first));
    case 'tuple':
      return new Tuple(all(first));
    case 'template':
      return new TemplateText(
        unpack(first, unpacking) as string,
        unpack(second ?? undefined, unpacking) as Position | undefined,
      );
    case 'bytes':
      return new Bytes(Buffer.from(first as string, 'base64'));
    case 'yaml':
      return unpacking.parseYaml(first as string);
    default:
      throw new Error(`the journal holds a value of the unknown type "${tag}"`);
  }
}
