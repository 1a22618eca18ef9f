import type { Diagnostic } from '../diagnostic.ts';
import type { Json } from '../json.ts';
import { CELL_STATUSES, Cells } from './cells.ts';
import { type PackedProgress, packProgress, unpackProgress } from './endings.ts';
import {
  type Batch,
  type Counts,
  cellKey,
  type Failure,
  type GateState,
  type Pass,
  type Row,
  type RunState,
  type Site,
  type Summary,
  siteKey,
  type Wait,
} from './model.ts';
import { packNumbers, unpackNumbers } from './varint.ts';

/** Snapshots are disposable: one of another version is thrown away and folded again from the log. */
export const SNAPSHOT_VERSION = 5;

export type PackedRow = readonly [name: string, numbers: string, cells: string, trail: string];
/** A host's time, latest row and counts. */
const HOST_WIDTH = 2 + CELL_STATUSES.length;

interface Snapshot {
  version: number;
  summary: Summary;
  hosts: string[];
  hostNumbers: string;
  batches: Batch[];
  sites: Site[];
  passes: Pass[];
  rows: PackedRow[];
  /** How many rows at the top are left out, because whoever restores it has them. */
  skipped?: number;
  diagnostics: Diagnostic[];
  progress: PackedProgress;
  gates: GateState[];
  waits: Wait[];
  failures: Failure[];
}

/** Successive snapshots share the rows that have not changed, so a checkpoint costs little more than its news. */
const packedRows = new WeakMap<Row, { version: number; packed: PackedRow }>();

/** The state as plain JSON. Later events do not alter it. */
export function snapshot(state: RunState): Json {
  const { hosts, batches, sites, passes, rows, diagnostics, progress, gates, waits, failures, ...rest } = state;
  const { places: _places, openGates: _openGates, ...summary } = rest;
  const taken: Snapshot = {
    version: SNAPSHOT_VERSION,
    summary: { ...summary, counts: { ...summary.counts } },
    hosts: hosts.map(({ name }) => name),
    hostNumbers: packHosts(hosts),
    batches: batches.slice(),
    sites: sites.slice(),
    passes: passes.slice(),
    rows: packRows(rows),
    diagnostics: diagnostics.slice(),
    progress: packProgress(progress),
    gates: [...gates.values()],
    waits: [...waits.values()],
    failures: [...failures.values()],
  };
  return taken as unknown as Json;
}

/**
 * The rows at the top that no event after `seq` has changed. They are most of the snapshot at `seq`, so whoever has a
 * later state needs only the rest of it.
 */
export function settledRows({ rows }: RunState, seq: number): PackedRow[] {
  const unsettled = rows.findIndex((row) => row.version > seq);
  return packRows(unsettled < 0 ? rows : rows.slice(0, unsettled));
}

/** A whole snapshot without so many of its first rows. */
export function skipRows(json: Json, count: number): Json {
  const taken = json as unknown as Snapshot;
  const skipped = Math.min(count, taken.rows.length);
  const rest: Snapshot = skipped > 0 ? { ...taken, skipped, rows: taken.rows.slice(skipped) } : taken;
  return rest as unknown as Json;
}

/** A state that goes on from a snapshot, which stays as it is. `settled` are the rows that it skips. */
export function restore(json: Json, settled: PackedRow[] = []): RunState {
  const taken = json as unknown as Snapshot;
  if (taken.version !== SNAPSHOT_VERSION) {
    throw new Error(`This snapshot has version ${taken.version}, and only version ${SNAPSHOT_VERSION} can be read.`);
  }
  const { skipped = 0 } = taken;
  if (skipped !== settled.length) throw new Error(`This snapshot skips ${skipped} rows, not ${settled.length}.`);
  const rows: Row[] = [];
  for (const packed of settled.concat(taken.rows)) rows.push(unpackRow(packed, rows.length + 1, rows[0]?.at ?? 0));
  return {
    ...taken.summary,
    counts: { ...taken.summary.counts },
    hosts: unpackHosts(taken.hosts, taken.hostNumbers),
    batches: taken.batches.slice(),
    sites: taken.sites.slice(),
    passes: taken.passes.slice(),
    rows,
    diagnostics: taken.diagnostics.slice(),
    progress: unpackProgress(taken.progress),
    gates: new Map(taken.gates.map((gate) => [gate.gate.id, gate])),
    openGates: new Set(taken.gates.filter((gate) => gate.closedAt === undefined).map((gate) => gate.gate.id)),
    waits: byCell(taken.waits),
    failures: byCell(taken.failures),
    places: {
      hosts: placesOf(taken.hosts, (name) => name),
      sites: placesOf(taken.sites, siteKey),
      passes: placesOf(taken.passes, ([id]) => id),
    },
  };
}

function packHosts(hosts: RunState['hosts']): string {
  const numbers: number[] = [];
  for (const { ms, task, counts } of hosts) {
    numbers.push(ms, task);
    for (const status of CELL_STATUSES) numbers.push(counts[status]);
  }
  return packNumbers(numbers, HOST_WIDTH);
}

function unpackHosts(names: string[], text: string): RunState['hosts'] {
  const numbers = unpackNumbers(text, HOST_WIDTH);
  return names.map((name, place) => {
    const at = place * HOST_WIDTH;
    return { name, counts: countsAt(numbers, at + 2), ms: numbers[at]!, task: numbers[at + 1]! };
  });
}

/** Times are kept as the distance from that of the first row. */
function packRows(rows: Row[]): PackedRow[] {
  return rows.map((row) => packRow(row, row.task === 1 ? 0 : rows[0]!.at));
}

function packRow(row: Row, origin: number): PackedRow {
  const known = packedRows.get(row);
  if (known?.version === row.version) return known.packed;
  const fields = [row.site, row.batch, row.pass, row.seq, row.at - origin, row.ms, row.version - row.seq];
  const packed: PackedRow = [row.name, packFields(fields, row.counts), ...row.cells.pack()];
  packedRows.set(row, { version: row.version, packed });
  return packed;
}

function unpackRow([name, text, cells, trail]: PackedRow, task: number, origin: number): Row {
  const fields = unpackFields(text);
  return {
    task,
    name,
    site: fields[0]!,
    batch: fields[1]!,
    pass: fields[2]!,
    seq: fields[3]!,
    at: fields[4]! + origin,
    ms: fields[5]!,
    version: fields[6]! + fields[3]!,
    counts: countsAt(fields, 7),
    cells: new Cells([cells, trail]),
  };
}

function packFields(fields: number[], counts: Counts): string {
  return packNumbers([...fields, ...CELL_STATUSES.map((status) => counts[status])], Infinity);
}

function unpackFields(text: string): number[] {
  return unpackNumbers(text, Infinity);
}

/** In the order of `CELL_STATUSES`, written out because it runs once for each row and host. */
function countsAt(fields: number[], at: number): Counts {
  return {
    running: fields[at]!,
    ok: fields[at + 1]!,
    changed: fields[at + 2]!,
    skipped: fields[at + 3]!,
    failed: fields[at + 4]!,
    unreachable: fields[at + 5]!,
    ignored: fields[at + 6]!,
    rescued: fields[at + 7]!,
    stopped: fields[at + 8]!,
    carried: fields[at + 9]!,
  };
}

function byCell<Entry extends { task: number; host: number }>(entries: Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [cellKey(entry.task, entry.host), entry]));
}

function placesOf<Entry>(entries: Entry[], keyOf: (entry: Entry) => string): Map<string, number> {
  const places = new Map<string, number>();
  entries.forEach((entry, place) => places.set(keyOf(entry), place));
  return places;
}
