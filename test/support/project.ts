import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes files into a folder that is removed after the test. One that starts with `#!` is executable. */
export function writeProject(files: Record<string, string>): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'playhead-project-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  return directory;
}
