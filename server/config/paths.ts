import { homedir } from 'node:os';
import { resolve } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Expands `$NAME`, `${NAME}` and a leading `~`. As in Python, a name that is not set stays as it is. */
export function expandPath(path: string, env: Environment = process.env): string {
  return expandVariables(path, env).replace(/^~(?=\/|$)/, () => env.HOME ?? homedir());
}

export function expandVariables(text: string, env: Environment = process.env): string {
  return text.replace(
    /\$(\w+)|\$\{([^}]*)\}/g,
    (whole, bare?: string, braced?: string) => env[bare ?? braced ?? ''] ?? whole,
  );
}

export function resolvePath(path: string, directory: string, env: Environment = process.env): string {
  return resolve(directory, expandPath(path, env));
}
