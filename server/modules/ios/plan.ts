import type { Diff } from '../../../shared/events.ts';
import type { Change } from '../changes.ts';
import { ModuleFailure } from '../types.ts';
import { type Line, readOutline, splitBanners } from './outline.ts';

export const MATCHES = ['line', 'strict', 'exact', 'none'] as const;

export interface Comparison {
  match: (typeof MATCHES)[number];
  replace: 'line' | 'block';
  /** The section that `strict` and `exact` compare with. Without it, that is the whole configuration. */
  parents?: readonly string[];
  ignored?: readonly string[];
}

export interface Plan {
  commands: string[];
  banners: Map<string, string>;
}

/** What must be sent to a device that has the `running` configuration, for it to have the `wanted` lines. */
export function planChanges(wanted: string, running: string, comparison: Comparison): Plan {
  const want = splitBanners(wanted);
  const have = splitBanners(running);
  const lines = readOutline(want.rest);
  // The device would take all further commands for the banner's text.
  const unclosed = lines.find(({ text, parents }) => parents.length === 0 && /^banner [\w-]+ \S/.test(text));
  if (unclosed) throw new ModuleFailure(`"${unclosed.text}" starts a banner whose closing delimiter is missing`);
  let missing = differing(lines, readOutline(have.rest, comparison.ignored), comparison);
  if (comparison.replace === 'block') {
    const blocks = new Set(missing.map(outermost));
    missing = lines.filter((line) => blocks.has(outermost(line)));
  }
  const banners = [...want.banners].filter(
    ([name, text]) => comparison.match === 'none' || have.banners.get(name)?.trim() !== text.trim(),
  );
  return { commands: withParents(missing), banners: new Map(banners) };
}

function differing(wanted: Line[], running: Line[], { match, parents = [] }: Comparison): Line[] {
  if (match === 'none') return wanted;
  if (match === 'line') {
    const present = new Set(running.map(({ path }) => path));
    return wanted.filter(({ path }) => !present.has(path));
  }
  const path = parents.map((parent) => `\n${parent.trim()}`).join('');
  const section = running.filter(
    (line) => `${line.path}\n`.startsWith(`${path}\n`) || path.startsWith(`${line.path}\n`),
  );
  const moved = wanted.filter((line, index) => line.text !== section[index]?.text);
  if (match === 'strict') return moved;
  return moved.length > 0 || wanted.length !== section.length ? wanted : [];
}

function outermost(line: Line): Line {
  return line.parents[0] ?? line;
}

/** Each line is preceded by those of its parents that have not been entered yet. */
function withParents(lines: Line[]): string[] {
  const commands = new Set(lines.flatMap((line) => [...line.parents, line]));
  return [...commands].map(({ text }) => text);
}

export function changeOf({ commands, banners }: Plan): Change {
  const lines = [...commands, ...[...banners].flatMap(([name, text]) => [name, ...text.split('\n')])];
  return {
    subject: { kind: 'configuration', name: 'running-config' },
    before: { attributes: {} },
    after: { attributes: {}, text: lines.map((line) => `${line}\n`).join('') },
  };
}

/** What `--diff` shows where nothing was applied, so that there is no second configuration to compare. */
export function previewOf({ after }: Change): Diff {
  return { prepared: after?.text?.replace(/.*\n/g, '+$&') };
}
