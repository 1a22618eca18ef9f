import type { Readable, Writable } from 'node:stream';
import type { HostRequest } from './types.ts';

/** The three streams of a program on a host. */
export interface Channel {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves when the program or the connection has ended, with the cause where the carrier knows one. */
  readonly ended: Promise<string | undefined>;
  close(): void;
}

/** A way to start shells on one host as one login user. */
export interface Carrier {
  /** Starts `executable` with nothing on its command line. Throws `UnreachableError`. */
  open(executable: string, request: HostRequest): Promise<Channel>;
  /** Later channels use a new connection. The present ones are closed as soon as they have no channel. */
  reset(): void;
}
