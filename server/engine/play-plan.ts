import type { Play } from '../playbook/types.ts';
import { didYouMean, InputError } from '../values/errors.ts';
import { TemplateText, type Value } from '../values/model.ts';
import { shortName } from '../values/plugin-names.ts';
import { str } from '../values/repr.ts';
import { Keywords } from './keywords.ts';
import type { World } from './world.ts';

const STRATEGIES = ['linear', 'free', 'host_pinned'] as const;

/** A play's own keywords, evaluated once. */
export interface PlayPlan {
  name: string;
  /** In the play's `order`. */
  hosts: string[];
  /** In the inventory's order, where that is another: `ansible_play_hosts` keeps it. */
  unordered?: string[];
  batchSizes: number[];
  /** Where today's `serial` splits a batch that an earlier run had begun: the number that each batch counts as. */
  countAs?: number[];
  strategy: (typeof STRATEGIES)[number];
  maxFailPercentage?: number;
  forceHandlers: boolean;
  /** The hosts whose facts are gathered first. */
  gatherFrom: string[];
  check: boolean;
}

/** What a play would address if it started now. It warns of nothing, and reads no file that a task may yet write. */
export function foreseePlay(
  world: Pick<World, 'options' | 'inventory' | 'variables' | 'templar'>,
  play: Play,
): Pick<PlayPlan, 'name' | 'hosts' | 'batchSizes'> {
  const scope = world.variables.scope({ play: { ...play, varsFiles: [] } });
  const keywords = new Keywords(world.templar, scope, play.position);
  const hosts = withinLimit(world, world.inventory.foresee(keywords.texts(play.hosts)));
  const name = titleOf(play, keywords);
  return { name, hosts, batchSizes: batchSizes(keywords.value(play.serial) ?? 0, hosts.length, play) };
}

function withinLimit({ options: { limit } }: Pick<World, 'options'>, hosts: readonly string[]): string[] {
  return hosts.filter((host) => limit?.has(host) ?? true);
}

/** `begun` are the batches that the runs which this one continues had started. They are split at most. */
export function planPlay(world: World, play: Play, begun: readonly (readonly string[])[] = []): PlayPlan {
  const { inventory, variables, settings, options } = world;
  const { position } = play;
  const keywords = new Keywords(world.templar, variables.scope({ play }), position);
  const patterns = asRunError(() => keywords.texts(play.hosts));
  if (patterns.some((pattern) => pattern.trim() === '')) {
    throw new InputError('"hosts" gives an empty pattern.', { position, exitCode: 4 });
  }
  // No pattern at all, as from an empty group's list, matches no host.
  const named = patterns.length > 0 ? inventory.match(patterns, position) : [];
  const matched = withinLimit(world, named);
  return asRunError(() => {
    const inOrder = ordered(matched, keywords.text('order', play.order) ?? 'inventory', play);
    const { hosts, sizes, countAs } = intoBatches(inOrder, keywords.value(play.serial) ?? 0, begun, play);
    const gathers = keywords.flag('gather_facts', play.gatherFacts) ?? settings.gathering !== 'explicit';
    const lacksFacts = (host: string): boolean =>
      settings.gathering !== 'smart' || !variables.ofHost(host).facts.vars.has('_ansible_facts_gathered');
    const checkMode = play.context.keywords.check_mode;
    return {
      name: titleOf(play, keywords),
      hosts,
      unordered: hosts === matched ? undefined : matched,
      batchSizes: sizes,
      countAs,
      strategy: strategyOf(keywords.text('strategy', play.strategy) ?? settings.strategy, play, world),
      maxFailPercentage: keywords.number('max_fail_percentage', withoutPercent(keywords.value(play.maxFailPercentage))),
      forceHandlers: keywords.flag('force_handlers', play.forceHandlers) ?? options.forceHandlers,
      gatherFrom: gathers ? hosts.filter(lacksFacts) : [],
      check: (checkMode instanceof TemplateText ? undefined : keywords.flag('check_mode', checkMode)) ?? options.check,
    };
  });
}

/** Without a name, a list of patterns is shown as it is written, and a single one rendered. */
function titleOf({ name, hosts }: Play, keywords: Keywords): string {
  const given = str(keywords.value(name) ?? '');
  if (given) return given;
  return Array.isArray(hosts) ? hosts.map(str).join(',') : str(keywords.value(hosts) ?? '');
}

/** Ansible takes a play keyword that it cannot evaluate for a parse error. */
function asRunError<Result>(evaluate: () => Result): Result {
  try {
    return evaluate();
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof OptionError) throw error;
    throw new InputError(error.message, { position: error.position, help: error.help, exitCode: 4 });
  }
}

class OptionError extends InputError {}

function withoutPercent(value: Value | undefined): Value | undefined {
  return typeof value === 'string' ? value.replace('%', '') : value;
}

function ordered(hosts: string[], order: string, { position }: Play): string[] {
  switch (order) {
    case 'inventory':
      return hosts;
    case 'reverse_inventory':
      return hosts.toReversed();
    case 'sorted':
      return hosts.toSorted();
    case 'reverse_sorted':
      return hosts.toSorted().reverse();
    case 'shuffle':
      return hosts
        .map((host) => ({ host, lot: Math.random() }))
        .sort((a, b) => a.lot - b.lot)
        .map(({ host }) => host);
    default:
      throw new OptionError(`"${order}" is no order of hosts.`, {
        position,
        help: 'Use inventory, reverse_inventory, sorted, reverse_sorted or shuffle.',
        exitCode: 5,
      });
  }
}

function intoBatches(
  hosts: string[],
  serial: Value,
  begun: readonly (readonly string[])[],
  play: Play,
): { hosts: string[]; sizes: number[]; countAs?: number[] } {
  const sizes = batchSizes(serial, hosts.length, play);
  if (begun.length === 0 || (begun.length === 1 && sizes.length <= 1)) return { hosts, sizes };
  const rest = new Set(hosts);
  const kept = begun.map((batch) => batch.filter((host) => rest.delete(host)));
  const parts: number[] = [];
  const countAs: number[] = [];
  const sizesFor = (left: number): number[] => batchSizes(serial, hosts.length, play, { batches: parts.length, left });
  for (const [number, { length }] of kept.entries()) {
    for (const size of length > 0 ? sizesFor(length) : [0]) {
      parts.push(size);
      countAs.push(number);
    }
  }
  for (const [index, size] of sizesFor(rest.size).entries()) {
    parts.push(size);
    countAs.push(begun.length + index);
  }
  return { hosts: [...kept.flat(), ...rest], sizes: parts, countAs };
}

/** The last entry of `serial` repeats. A percentage rounds down, but is at least one host; zero means all. */
function batchSizes(serial: Value, total: number, { position }: Play, after = { batches: 0, left: total }): number[] {
  const wanted = [serial].flat().map((entry) => {
    const text = str(entry).trim();
    const number = Number(text.replace(/%$/, ''));
    if (text === '' || !Number.isFinite(number)) {
      throw new InputError(`"serial" takes numbers and percentages, not "${text}".`, { position });
    }
    return text.endsWith('%') ? Math.trunc((number / 100) * total) || 1 : Math.trunc(number);
  });
  const sizes: number[] = [];
  for (let { left } = after; left > 0; left -= sizes.at(-1) ?? 0) {
    const size = wanted[after.batches + sizes.length] ?? wanted.at(-1) ?? 0;
    sizes.push(size > 0 ? Math.min(size, left) : left);
  }
  return sizes;
}

function strategyOf(written: string, { position }: Play, world: World): PlayPlan['strategy'] {
  const name = shortName(written).replace(/^(.*\.)?mitogen_/, '');
  if (name === 'debug') world.warn('The debug strategy runs as linear. Use --hold-on-failure instead.', position);
  const strategy = name === 'debug' ? 'linear' : STRATEGIES.find((each) => each === name);
  if (strategy) return strategy;
  throw new OptionError(`There is no strategy "${written}".`, {
    position,
    help: didYouMean(name, STRATEGIES) ?? 'Use linear, free or host_pinned.',
  });
}
