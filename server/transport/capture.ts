import { LIMITS } from '../../shared/limits.ts';

const LIMIT = LIMITS.commandOutputBytes;

export const OUTPUT_LIMIT = `the limit of ${LIMIT / 2 ** 20} MiB (commandOutputBytes)`;

/** Collects one output stream, up to the limit. */
export class Capture {
  private readonly chunks: Buffer[] = [];
  private size = 0;

  get cut(): boolean {
    return this.size > LIMIT;
  }

  /** Gives the part that was kept. */
  add(chunk: Buffer): Buffer {
    const kept = this.size + chunk.length > LIMIT ? chunk.subarray(0, Math.max(0, LIMIT - this.size)) : chunk;
    this.size += chunk.length;
    if (kept.length > 0) this.chunks.push(kept);
    return kept;
  }

  bytes(): Buffer {
    if (!this.cut) return Buffer.concat(this.chunks);
    const mark = `\n[output cut at ${OUTPUT_LIMIT}: ${this.size - LIMIT} more bytes were dropped]\n`;
    return Buffer.concat([...this.chunks, Buffer.from(mark)]);
  }
}
