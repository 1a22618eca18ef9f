// The gates that wait, and their answers.
import { z } from 'zod';
import { gate, gateAction, lockHolder } from '../events.ts';
import { deviation } from '../plans.ts';
import { text, time } from '../schema.ts';
import { type Contracts, name } from './contract.ts';

export const openGate = gate.extend({
  /** Those not answered yet. */
  hosts: z.array(text),
  /** The hosts whose prompt differs from the gate's. */
  prompts: z.record(text, text),
  /** Where hosts differ from a plan each in its own way, in place of `deviations`. */
  deviationsByHost: z.record(text, z.array(deviation)).optional(),
  openedAt: time,
});
/** A gate that still waits. */
export type OpenGate = z.infer<typeof openGate>;

const waitingGate = openGate.extend({
  run: text,
  playbook: text,
  project: text,
  barred: text.optional(),
  /** Its run has lost its runner. An answer takes effect once it is resumed. */
  interrupted: z.literal(true).optional(),
});
export type WaitingGate = z.infer<typeof waitingGate>;

const answerRequest = z.strictObject({
  action: gateAction,
  /** Left out, it answers for all the remaining hosts. */
  hosts: z.array(name).optional(),
  input: z.string().optional(),
  /** The answers to a `vars_prompt`, by variable name. */
  values: z.record(name, z.string()).optional(),
  /** Lets an admin answer for their own run, where its environments allow that. The reason is audited and notified. */
  emergency: z.string().trim().min(1, 'Give the reason').max(1000).optional(),
});
export type AnswerRequest = z.infer<typeof answerRequest>;

export const GATES = {
  'GET /gates': {
    summary: 'The open gates of all runs, oldest first',
    response: z.object({ gates: z.array(waitingGate) }),
  },
  'POST /runs/:id/gates/:gate': {
    summary: 'Answers a gate, and gives the hosts that this answer won. 409 if someone was first',
    body: answerRequest,
    response: z.object({ hosts: z.array(text), by: text, overrode: lockHolder.optional() }),
  },
} satisfies Contracts;
