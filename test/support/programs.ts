import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Where `.ci/install-programs` puts what it takes from conda-forge, one environment a folder. */
export const TOOLS = process.env.PLAYHEAD_TEST_TOOLS ?? '/opt/playhead-test-tools';

export function findProgram(name, folders = []) {
  const candidates = [...folders, ...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  return candidates
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** For `describe.skipIf(lacks(...))`: says loudly what is missing, and fails instead when `CI` is set. */
export function lacks(what, found = findProgram(what)) {
  if (found) return false;
  if (process.env.CI) throw new Error(`${what} is missing, and CI may skip nothing: see .ci/install-programs`);
  process.stderr.write(`\nSKIPPED: the tests that need ${what}, which is missing\n\n`);
  return true;
}
