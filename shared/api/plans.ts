// A check run's plan, and applying it.
import { z } from 'zod';
import { unforeseen } from '../plans.ts';
import { count, text, time } from '../schema.ts';
import { runChanges } from './changes.ts';
import { type Contracts, madeRun } from './contract.ts';
import { note, secretsAgain } from './launching.ts';
import { planObstacle } from './refusal.ts';

const runPlan = runChanges.pick({ changes: true, more: true }).extend({
  /** The steps of which check mode cannot tell all. They run when the plan is applied. */
  unpredictable: z.array(z.object({ task: text, row: count, action: text, why: unforeseen, hosts: z.array(text) })),
  /** Until when it can be applied. */
  expires: time.optional(),
  /** Why it cannot be applied now. */
  obstacle: planObstacle.optional(),
});
export type RunPlan = z.infer<typeof runPlan>;

export const PLANS = {
  'GET /runs/:id/plan': { summary: 'What a check run would change, and what it cannot predict', response: runPlan },
  'POST /runs/:id/apply': {
    summary:
      "Applies a check run's plan, with the same files, settings and hosts. 409 names files that have changed; 422 lists the secrets that it needs",
    body: secretsAgain.extend({ note }),
    status: 201,
    response: madeRun,
  },
} satisfies Contracts;
