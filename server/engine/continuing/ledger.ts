import type { Value } from '../../values/model.ts';
import { type Unpacking, unpack } from '../journal/codec.ts';
import { type BlockTurn, type DecisionOf, type Key, type Kind, kindOf, parseKey } from '../journal/entries.ts';
import { headOfTrace } from '../journal/trace-head.ts';
import type { Note } from '../plan/notes.ts';
import { EarlierOutlines } from './ancestry.ts';
import type { ChangedSince, EarlierRun } from './earlier.ts';
import { EarlierStep, EarlierSteps, type Precedent, Untraced } from './precedents.ts';
import { Standings } from './standings.ts';

export interface EarlierBlock {
  turn: BlockTurn;
  generation: number;
  bodyFrom: number;
  tailFrom: number;
}

/** What pointed into the project as it lay then points into today's. `/srv/site-data` is not in `/srv/site`. */
function mover(from: string, to: string): Unpacking['moved'] {
  if (from === to) return undefined;
  const goesOn = /^[\w.-]/;
  return (text) =>
    text.replaceAll(from, (_from, at: number) => (goesOn.test(text.charAt(at + from.length)) ? from : to));
}

const STAGES = new Map<Kind, Precedent['stage']>([
  ['intent', 'begun'],
  ['attempt', 'attempt'],
  ['item', 'settled'],
  ['items', 'settled'],
  ['held', 'settled'],
  ['objection', 'settled'],
  ['outcome', 'settled'],
  ['answer', 'settled'],
]);

function obtain<Key, Entry>(map: Map<Key, Entry>, key: Key, make: () => Entry): Entry {
  let entry = map.get(key);
  if (!entry) map.set(key, (entry = make()));
  return entry;
}

/** A node at the end of a trail. Hosts come to it together, so their steps are kept together. */
interface Spot {
  readonly node: string;
  readonly steps: Map<EarlierSteps, EarlierStep>;
  latest: Untraced | undefined;
}

const noSteps = (): EarlierSteps => new EarlierSteps();

/** A map for each host. */
class ByHost<Entry> extends Map<string, Map<string, Entry>> {
  of(host: string): Map<string, Entry> {
    return obtain(this, host, () => new Map());
  }
}

/** What the journals of the earlier runs say, by what steps are known by and not by their places. */
export class Ledger {
  readonly outlines: EarlierOutlines;
  readonly standings = new Standings();
  readonly ofHosts = new Map<string, EarlierSteps>();
  /** The steps that one host took for all, by the number of the batch. */
  readonly ofBatches = new Map<number, EarlierSteps>();
  readonly blocks = new ByHost<EarlierBlock>();
  /** By trail, then by handler: the generation in which it completed at that flush. */
  readonly handled = new ByHost<Map<string, number>>();
  /** By play: the generation that took it from the top. */
  readonly restarts = new ByHost<number>();
  /** By generation. */
  readonly machines = new Map<string, string[]>();
  /** By play. */
  readonly prompted = new Map<string, Map<string, Value>>();
  /** What other runs had changed when the latest of these began its work. */
  seenChanges: ChangedSince = [];
  readonly planNotes: Note[] = [];
  /** By trail and node. */
  private readonly spots = new Map<string, Map<string, Spot>>();
  private readonly pieces = new Map<string, string>();
  /** By generation. */
  private readonly unpackings: Unpacking[] = [];

  constructor(earlier: readonly EarlierRun[], directory: string, parseYaml: (text: string) => Value) {
    this.outlines = new EarlierOutlines(earlier.length);
    earlier.forEach((run, generation) => {
      const piece = (digest: string): string | undefined => this.pieces.get(digest);
      this.unpackings.push({ parseYaml, piece, moved: mover(run.directory, directory) });
      for (const [key, data] of run.entries) this.add(key, data, generation);
      this.standings.endGeneration();
    });
  }

  /** `owner` is the host, or the number of the batch for which one host took the step. */
  find(owner: string | number, trail: string, node: string): EarlierStep | undefined {
    const steps = typeof owner === 'string' ? this.ofHosts.get(owner) : this.ofBatches.get(owner);
    return steps && this.spots.get(trail)?.get(node)?.steps.get(steps);
  }

  private add(key: string, data: string, generation: number): void {
    const kind = kindOf(key);
    const stage = STAGES.get(kind);
    if (!stage) return kind === 'call' ? undefined : this.addOther(parseKey(key), data, generation);
    const head = headOfTrace(data);
    if (!head) return;
    const { host, batch, trail, node, traceAt } = head;
    const spots = obtain(this.spots, trail, () => new Map<string, Spot>());
    const spot = obtain(spots, node, (): Spot => ({ node, steps: new Map(), latest: undefined }));
    const steps = batch === undefined ? obtain(this.ofHosts, host, noSteps) : obtain(this.ofBatches, batch, noSteps);
    let step = spot.steps.get(steps);
    if (!step) {
      spot.steps.set(steps, (step = new EarlierStep(spot.node)));
      steps.all.push(step);
    }
    const text = kind === 'outcome' ? data.slice(0, traceAt) : undefined;
    if (text !== undefined && text !== spot.latest?.text) spot.latest = new Untraced(text);
    const untraced = text === undefined ? undefined : spot.latest;
    const unpacking = this.unpackings[generation] as Unpacking;
    step.unread = { stage, generation, unpacking, data, untraced, previous: step.unread };
  }

  private addOther(key: Key, data: string, generation: number): void {
    const read = <K extends Kind>(_kind: K): DecisionOf<K> =>
      unpack(JSON.parse(data), this.unpackings[generation] as Unpacking) as DecisionOf<K>;
    switch (key[0]) {
      case 'piece':
        return void this.pieces.set(key[1], data);
      case 'outline':
        return this.outlines.add(key[1], read(key[0]));
      case 'progress':
        return this.standings.addProgress(read(key[0]), generation);
      case 'batch': {
        const batch = read(key[0]);
        return batch ? this.standings.addBatch(key[1], batch.number ?? key[2], batch) : undefined;
      }
      case 'prompted': {
        const { answers, of } = read(key[0]);
        if (of) this.prompted.set(of.play, new Map(of.names.map((name, index) => [name, answers[index] ?? null])));
        return;
      }
      case 'machine': {
        const machines = this.machines.get(key[1]) ?? [];
        machines[generation] = read(key[0]);
        return void this.machines.set(key[1], machines);
      }
      case 'block': {
        const [, host, block, turn] = key;
        const { bodyFrom = 0, tailFrom = 0 } = this.blocks.of(host).get(block) ?? {};
        return void this.blocks.of(host).set(block, {
          turn,
          generation,
          bodyFrom: turn === 'repeated' ? generation : bodyFrom,
          tailFrom: turn === 'settled' ? tailFrom : generation,
        });
      }
      case 'handled': {
        const [, host, trail, node] = key;
        const flushes = this.handled.of(host);
        return void flushes.set(trail, (flushes.get(trail) ?? new Map()).set(node, generation));
      }
      case 'told':
        return this.find(key[1], key[2], key[3])?.markTold();
      case 'seen-changes':
        this.seenChanges = read(key[0]);
        return;
      case 'plan-note':
        return void this.planNotes.push(read(key[0]));
      case 'restarted':
        return void this.restarts.of(key[1]).set(key[2], generation);
      default:
        // The rest is by place, and serves only to resume the run that wrote it.
        return;
    }
  }
}
