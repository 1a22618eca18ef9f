import { lstatSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';
import { statOf } from '../../project/disk.ts';
import { isVault } from '../../project/vault.ts';
import { InputError } from '../../values/errors.ts';
import { asText, define, simple, TEXT } from '../filters/signature.ts';
import type { Test } from '../types.ts';

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

function isMount(path: string): boolean {
  const [own, parent] = [statOf(path), statOf(`${path}/..`)];
  return (
    own !== undefined && parent !== undefined && !isLink(path) && (own.dev !== parent.dev || own.ino === parent.ino)
  );
}

function existing(path: string): Stats {
  const stats = statOf(path);
  if (!stats) throw new InputError(`${path} does not exist`);
  return stats;
}

function ofPath(holds: (path: string) => boolean): Test {
  return simple((input) => holds(asText(input)));
}

const abs = ofPath((path) => path.startsWith('/'));
const directory = ofPath((path) => statOf(path)?.isDirectory() ?? false);
const file = ofPath((path) => statOf(path)?.isFile() ?? false);
const link = ofPath(isLink);
const mount = ofPath(isMount);
const sameFile = define({ f2: TEXT }, (input, { f2 }) => {
  const [first, second] = [existing(asText(input)), existing(f2)];
  return first.dev === second.dev && first.ino === second.ino;
});

/** They look at the controller's files. */
export const pathTests: Record<string, Test> = {
  abs,
  directory,
  exists: ofPath((path) => statOf(path) !== undefined),
  file,
  is_abs: abs,
  is_dir: directory,
  is_file: file,
  is_link: link,
  is_mount: mount,
  is_same_file: sameFile,
  link,
  link_exists: ofPath((path) => isLink(path) || statOf(path) !== undefined),
  mount,
  same_file: sameFile,
  vaulted_file: define({}, (input, _args, { files }) =>
    isVault(files.readBytes(resolve(asText(input)), { decrypt: false })),
  ),
};
