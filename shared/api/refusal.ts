import { z } from 'zod';
import { gateAction } from '../events.ts';
import { text, time } from '../schema.ts';
import { secretName } from './launching.ts';

/** `reason` completes "It cannot be applied:", and `run` has applied the plan. */
export const planObstacle = z.object({ reason: text, files: z.array(text).optional(), run: text.optional() });

export const apiError = z.object({
  error: text,
  /** What to do about it. */
  help: text.optional(),
  /** With 409 from a gate: the answer that came first. */
  answered: z.object({ by: text, action: gateAction, at: time }).optional(),
  /** With 409 for an `Idempotency-Key` that another request has used: the run which that one started. */
  run: text.optional(),
  /** With 422 from a resume or relaunch: send the request again with these secrets. */
  needs: z.array(secretName).optional(),
  /** With 422 from a relaunch: send the request again with these in `secretValues`. */
  secretValues: z.array(text).optional(),
  /** With 409 from applying a plan: what keeps it from being applied, so that only a new check helps. */
  obstacle: planObstacle.optional(),
  /** The input of a saved launch that the refusal is about. */
  input: text.optional(),
  /** With 409 from a resume: a person must decide, and then sets this field. */
  confirm: z.literal('fromBackup').optional(),
});
/** The body of every answer with a status of 400 or more. */
export type ApiError = z.infer<typeof apiError>;
