import type { AnswerRequest, OpenGate, WaitingGate } from '../../shared/api.ts';
import { type GateAnswer, typedInto } from '../../shared/commands.ts';
import type { Gate } from '../../shared/events.ts';
import { insertCommand } from './commands.ts';
import { inStatements, type Queries } from './database.ts';
import { noteEmergency, noteOccasion } from './outbox.ts';
import { Refusal } from './refusal.ts';
import { barredFrom, lockRun } from './runs.ts';
import type { RunRow, Tables } from './schema.ts';
import type { Store } from './store.ts';

export type GateChange = { opened: Gate; at: number } | { closed: string };

/** Stands for the whole run, in a gate without hosts. */
const NO_HOST = '';

function askedOf(gate: Gate): string[] {
  return gate.hosts.length > 0 ? gate.hosts.map((host) => host.name) : [NO_HOST];
}

export async function applyGateChange(db: Queries, run: string, change: GateChange): Promise<void> {
  if ('closed' in change) {
    await db.updateTable('gates').set({ closed: 1 }).where('run', '=', run).where('id', '=', change.closed).execute();
    return;
  }
  const gate = JSON.stringify(change.opened);
  await db
    .insertInto('gates')
    .values({ run, id: change.opened.id, gate, opened_at: change.at, closed: 0 })
    .onConflict((conflict) => conflict.columns(['run', 'id']).doUpdateSet({ gate, closed: 0 }))
    .execute();
  // A timed pause and a lock ask nobody.
  if (!change.opened.expires?.timed && !change.opened.lock)
    await noteOccasion(db, run, 'gate.opened', change.opened.id);
}

export function readAnswers(db: Queries, run: string, gate: string): Promise<Tables['answers'][]> {
  return db.selectFrom('answers').selectAll().where('run', '=', run).where('gate', '=', gate).orderBy('at').execute();
}

export async function readGate(db: Queries, run: string, id: string): Promise<{ gate: Gate; closed: boolean }> {
  const ofRun = db.selectFrom('gates').select(['gate', 'closed']).where('run', '=', run);
  const row = await ofRun.where('id', '=', id).executeTakeFirst();
  if (!row) throw new Refusal('missing', `Run ${run} has no gate ${id}.`);
  return { gate: JSON.parse(row.gate), closed: row.closed === 1 };
}

/** The gates that still wait for an answer, of one run or of all, oldest first. */
export async function readOpenGates(db: Queries, run?: string): Promise<WaitingGate[]> {
  let query = db
    .selectFrom('gates')
    .innerJoin('runs', 'runs.id', 'gates.run')
    .select(['run', 'gate', 'opened_at', 'playbook', 'project', 'status', 'choosers', 'guarded_by'])
    .where('closed', '=', 0);
  if (run !== undefined) query = query.where('run', '=', run);
  const open: WaitingGate[] = [];
  for (const row of await query.orderBy('opened_at').orderBy('gates.id').execute()) {
    const gate = JSON.parse(row.gate) as Gate;
    const answered = new Set((await readAnswers(db, row.run, gate.id)).map((answer) => answer.host));
    if (askedOf(gate).every((host) => answered.has(host))) continue;
    const hosts = gate.hosts.filter((host) => !answered.has(host.name));
    const prompts: OpenGate['prompts'] = Object.fromEntries(
      hosts.flatMap(({ name, prompt }) => (prompt === undefined ? [] : [[name, prompt]])),
    );
    const own = hosts.flatMap(({ name, deviations }) => (deviations ? [[name, deviations] as const] : []));
    const deviationsByHost = own.length > 0 ? Object.fromEntries(own) : undefined;
    const names = hosts.map((host) => host.name);
    const ofRun = { run: row.run, playbook: row.playbook, project: row.project, barred: barredFrom(row) };
    const interrupted = row.status === 'interrupted' || undefined;
    open.push({ ...gate, hosts: names, prompts, deviationsByHost, openedAt: row.opened_at, ...ofRun, interrupted });
  }
  return open;
}

function checkAnswer(gate: Gate, { action, hosts, values }: AnswerRequest): void {
  if (!gate.actions.includes(action) && gate.expires?.action !== action) {
    throw new Refusal('invalid', `This gate takes ${gate.actions.join(', ')}, not ${action}.`);
  }
  const names = new Set(gate.hosts.map((host) => host.name));
  const stranger = hosts?.find((host) => !names.has(host));
  if (stranger !== undefined) throw new Refusal('invalid', `The host ${stranger} does not wait at this gate.`);
  // An empty choice must not turn into an answer for everyone.
  if (hosts?.length === 0 && names.size > 0) throw new Refusal('invalid', 'Name some hosts, or leave "hosts" out.');
  const unasked = Object.keys(values ?? {}).find((name) => !gate.fields?.some((field) => field.name === name));
  if (unasked !== undefined) throw new Refusal('invalid', `This gate does not ask for ${unasked}.`);
}

function hiddenParts(gate: Gate, { input, values }: AnswerRequest): string[] {
  const typed = (gate.fields ?? []).map((field) => (field.hidden ? typedInto(values, field.name) : undefined));
  return [...typed, gate.input === 'hidden' ? input : undefined].filter((text) => typeof text === 'string');
}

/**
 * Accepts an answer for those of its hosts that have none yet, and refuses it if that leaves none.
 * `admit` throws if this person may not answer this gate.
 */
export function answerGate(
  store: Store,
  id: string,
  gateId: string,
  request: AnswerRequest,
  by: string,
  admit?: (gate: Gate, run: RunRow, transaction: Queries) => Promise<void>,
): Promise<GateAnswer> {
  return store.db.transaction().execute(async (transaction) => {
    const run = await lockRun(transaction, id);
    const { gate, closed } = await readGate(transaction, id, gateId);
    if (admit) await admit(gate, run, transaction);
    else if (gate.guarded && by !== 'timer')
      throw new Refusal('forbidden', 'An approver must answer this gate, in the dashboard.');
    checkAnswer(gate, request);

    const named = Boolean(request.hosts?.length);
    const wanted = new Set(named ? request.hosts : askedOf(gate));
    const earlier = (await readAnswers(transaction, id, gateId)).filter((answer) => wanted.has(answer.host));
    for (const answer of earlier) wanted.delete(answer.host);
    const winner = earlier.at(-1);
    if (winner && wanted.size === 0) {
      throw new Refusal('conflict', `${winner.answered_by} has already answered: ${winner.action}.`, {
        answered: { by: winner.answered_by, action: winner.action, at: winner.at },
      });
    }
    if (closed) throw new Refusal('conflict', 'This gate is no longer open.');

    const { action, input, values, emergency } = request;
    const at = Date.now();
    for (const hosts of inStatements([...wanted])) {
      const rows = hosts.map((host) => ({ run: id, gate: gateId, host, action, answered_by: by, at, emergency }));
      await transaction.insertInto('answers').values(rows).execute();
    }
    if (emergency !== undefined) await noteEmergency(transaction, id, gateId);
    const hosts = gate.hosts.length > 0 ? [...wanted] : [];
    const answer: GateAnswer = { type: 'answer', gate: gateId, action, hosts, named, input, values, emergency, by };
    await insertCommand(store, transaction, run, answer, hiddenParts(gate, request));
    return answer;
  });
}
