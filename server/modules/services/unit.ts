import { lines, type Script, sh } from '../../transport/sh.ts';
import type { Host } from '../../transport/types.ts';
import { END_FIELD } from '../shell/ask.ts';
import { has, runTool } from '../system/tools.ts';
import { ModuleFailure } from '../types.ts';

export interface Unit {
  /** What `systemctl show` tells. It is empty for a template, and where systemd does not run. */
  properties: Map<string, string>;
  masked: boolean;
  /** It comes up at boot, or `enable` can do nothing for it. */
  enabled: boolean;
  found: boolean;
  /** The host is an image or a chroot, in which nothing runs. */
  offline: boolean;
  /** Why there are no properties. */
  complaint: string;
}

const FILE_STATES = /^(enabled|linked|masked)(-runtime)?$|^(alias|static|indirect|disabled|generated|transient)$/;

/** These say nothing about the next boot, unless the links that `disable` would remove follow them. */
const UNDECIDED = new Set(['enabled-runtime', 'indirect', 'alias']);

/** A shell condition: whether the host is an image or a chroot. */
export const IS_OFFLINE = sh`{ [ "$SYSTEMD_OFFLINE" = 1 ] || { [ ! -d /run/systemd/system ] && systemd-detect-virt -qr; }; }`;

/** `systemctl` calls it for the right scope. */
export async function lookAtUnit(host: Host, systemctl: Script, name: string, scope: string): Promise<Unit> {
  const script = lines(
    sh`export LC_ALL=C`,
    sh`${systemctl} show -- ${name}; ${END_FIELD}`,
    sh`${systemctl} is-enabled --full -- ${name} 2>/dev/null; printf '\0%s\0' $?`,
    sh`[ -e ${`/etc/init.d/${name.replace(/\.service$/, '')}`} ] && printf y; ${END_FIELD}`,
    sh`set -- /etc/rc?.d/S??${name}; [ -L "$1" ] && printf y; ${END_FIELD}`,
    sh`${IS_OFFLINE} && printf y`,
    has('systemctl'),
  );
  const { rc, stdout, stderr } = await runTool(host, script);
  if (rc !== 0) throw new ModuleFailure('Failed to find required executable "systemctl"');
  const [shown = '', said = '', code, scripted, linked, offline] = stdout.split('\0');
  const properties = parseProperties(shown);
  const fileState = said.split('\n').find((line) => FILE_STATES.test(line));
  const loaded = (properties.get('LoadState') ?? 'not-found') !== 'not-found';
  // systemctl says nothing of the init script behind a masked unit.
  const bootsByScript = code === '1' && fileState !== 'disabled' && scope === 'system' && scripted && linked;
  return {
    properties,
    masked: fileState === 'masked',
    enabled: Boolean(bootsByScript) || (code === '0' && !UNDECIDED.has(said.trim())),
    found: loaded || scripted === 'y' || fileState !== undefined,
    offline: offline === 'y',
    complaint: stderr.trim(),
  };
}

/** Only the `{ ... }` of a command may go on over several lines. */
export function parseProperties(text: string): Map<string, string> {
  const pairs = text.matchAll(/^(?:(Exec\w*)=(\{[^]*?\})[ \t]*$|(\w+)=(.*))/gm);
  return new Map([...pairs].map((pair) => [pair[1] ?? pair[3] ?? '', (pair[2] ?? pair[4] ?? '').trim()]));
}
