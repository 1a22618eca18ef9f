// A file that only takes up space. On a full disk it is given up, so that a run can still be marked as interrupted.
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, statfsSync, writeFileSync } from 'node:fs';

const RESERVE_BYTES = 256 * 1024;
/** It is not taken back while the disk is still nearly full. */
const FREE_BYTES = 8 * RESERVE_BYTES;

export function keepReserve(database: string): void {
  const path = `${database}-reserve`;
  if (existsSync(path)) return;
  try {
    const { bavail, bsize } = statfsSync(database);
    // Zeros would take no space on a file system that compresses.
    if (bavail * bsize >= FREE_BYTES) writeFileSync(path, randomBytes(RESERVE_BYTES), { mode: 0o600 });
  } catch {
    // The store works without it.
  }
}

export function spendReserve(database: string): boolean {
  const path = `${database}-reserve`;
  if (!existsSync(path)) return false;
  rmSync(path, { force: true });
  return true;
}
