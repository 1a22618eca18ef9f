// The ways to start a run, or to go on with one.
import { z } from 'zod';
import { LABEL, LABEL_RULE } from '../cluster.ts';
import type { Json } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { type Contracts, flag, madeRun, name, typed } from './contract.ts';

const secret = z.string().min(1).optional();
export const secrets = z.strictObject({ vaultPassword: secret, connectionPassword: secret, becomePassword: secret });
/** Secrets go to the runner through a pipe, and are not kept. */
export type Secrets = z.infer<typeof secrets>;

export const secretName = secrets.keyof();
export type SecretName = z.infer<typeof secretName>;

/** A list, or text with commas as on the command line. */
const words = z.preprocess(
  (value) => (typeof value === 'string' ? value.split(',').flatMap((word) => word.trim() || []) : value),
  z.array(name),
);

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth < LIMITS.yamlDepth && Object.values(value).every((member) => isShallow(member, depth + 1));
}

function isExact(value: Json): boolean {
  if (typeof value === 'number') return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  return typeof value !== 'object' || value === null || Object.values(value).every(isExact);
}

export const variable = z
  .custom<Json>((value) => isShallow(value, 0), `It is nested deeper than ${LIMITS.yamlDepth} levels`)
  .refine(isExact, {
    error: 'It holds a number too large to keep its digits: send that as text',
    when: ({ issues }) => issues.length === 0,
  });

export const launchSettings = z.strictObject({
  /** `default` if left out. */
  project: name.optional(),
  playbook: name,
  /** Empty for the project's configured default. */
  inventory: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(name).max(100)).default([]),
  /** Data, never templates. Names that start with `ansible_` are refused. */
  extraVars: z.record(name, variable).optional(),
  /** An empty list must not pass for no limit. */
  limit: z.preprocess((value) => (Array.isArray(value) ? value.join(',') || ',' : value), typed).optional(),
  tags: words.optional(),
  skipTags: words.optional(),
  check: flag,
  diff: flag,
  verbosity: z.int().min(0).max(6).optional(),
  forks: z.int().min(1).optional(),
  startAtTask: name.optional(),
  step: flag,
  holdOnFailure: flag,
  forceHandlers: flag,
  /** Runs the handlers that earlier runs left owing on its hosts, where its plays define them. */
  runOwedHandlers: flag,
  /** It neither waits for other runs of its playbook and inventory, nor makes them wait. */
  concurrent: flag,
  /** Only a worker with this label takes the run. */
  workerLabel: z.string().regex(LABEL, LABEL_RULE).optional(),
  /** Names of the project's stored credentials. */
  credentials: z.array(name).max(100).optional(),
  /** Someone who chose none of its settings must approve it before its first task. */
  secondPerson: flag,
});
/** Paths are relative to the project. */
export type LaunchSettings = z.infer<typeof launchSettings>;

/** A branch, a tag or a commit of the project's repository. */
export const ref = name.max(500).optional();
/** Why it is launched. Approvers see it. */
export const note = typed.trim().max(LIMITS.noteCharacters).optional();

export const launchRequest = launchSettings.extend({ ...secrets.shape, ref, note });
export type LaunchRequest = z.infer<typeof launchRequest>;

export const secretsAgain = secrets.extend({
  /** The secrets among the run's variables, by the names in its `secretValues`. */
  secretValues: z.record(name, typed).optional(),
});
export type SecretsAgain = z.infer<typeof secretsAgain>;

const relaunchRequest = secretsAgain.extend({
  /** Left out, it is the run's own commit. */
  ref,
  /** Left out, it is the run's own note. */
  note,
  /** Only these hosts, in place of the run's limit. */
  hosts: z.array(name).min(1).optional(),
  /** Only the hosts that are not done. With this or `hosts`, the handlers that they are owed run too. */
  unfinished: flag,
  runOwedHandlers: flag,
  /** `false` runs a check run's settings for real, held to no plan. Left out, it stays as it was. */
  check: flag,
});
export type RelaunchRequest = z.infer<typeof relaunchRequest>;

export const LAUNCHING = {
  'POST /runs': { summary: 'Launches a playbook', body: launchRequest, status: 201, response: madeRun },
  'POST /runs/:id/relaunch': {
    summary: 'Launches the same settings again. 422 lists the secrets that it needs',
    body: relaunchRequest,
    status: 201,
    response: madeRun,
  },
  'POST /runs/:id/resume': {
    summary:
      'Goes on with an interrupted run. 409 names a source that has changed; 422 lists the secrets that it needs',
    body: secrets.extend({ fromBackup: z.boolean().optional() }),
    response: madeRun,
  },
} satisfies Contracts;
