import { type EnvironmentName, someOf } from '../../../shared/approval.ts';
import type { GateAnswer } from '../../../shared/commands.ts';
import type { LockHolder } from '../../../shared/events.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { BY_ITSELF, describeLock, isSameHolder } from '../../../shared/locks.ts';
import { InputError } from '../../values/errors.ts';
import type { Question } from '../gates/gates.ts';
import type { Run } from '../run.ts';
import { type Interrupted, Leftovers } from './leftovers.ts';
import type { Environment } from './protection.ts';

export interface Obstacle {
  holder: LockHolder;
  /** Resolves when that run is no longer the one in the way, or on the signal. Missing where this one may not wait. */
  moved?(signal: AbortSignal): Promise<void>;
}

export interface LockKeeper {
  /** Takes the locks of these environments and of the run's playbook, all or none. */
  take(environments: readonly EnvironmentName[], overridden: readonly LockHolder[]): Promise<Obstacle | undefined>;
  /** The runs that were interrupted while they had one of those locks, and whose commands nobody has seen end. */
  interrupted(environments: readonly EnvironmentName[]): Promise<Interrupted[]>;
}

interface Waiting {
  gate: string;
  holder: LockHolder;
  answer: Promise<GateAnswer>;
}

function nameOf({ run, playbook, by }: LockHolder): string {
  return `run ${run} (${playbook}, by ${by})`;
}

function questionOf(holder: LockHolder): Question {
  return {
    title: `Waits for ${nameOf(holder)}`,
    prompt: `Runs of ${describeLock(holder)} go one at a time, and that one is ahead. This one goes on by itself when its turn comes.`,
    lock: holder,
  };
}

function questionAbout({ of: { holder }, running, doubts }: Leftovers): Question {
  const [first] = doubts;
  const unsure =
    first &&
    `Whether they have ended on ${someOf(doubts.map(({ host }) => host))} cannot be seen, so it waits up to ${LIMITS.unseenCommandSeconds / 60} minutes from the interruption (${first.host}: ${first.doubt}).`;
  const said = [
    `That run was interrupted while it held ${describeLock(holder)}.`,
    running.length > 0 && `Its commands are still running on ${someOf(running)}.`,
    "This one goes on by itself when that run's commands have ended.",
    unsure,
  ];
  return {
    title: `Waits for the last commands of ${nameOf(holder)} on ${someOf([...running, ...doubts.map(({ host }) => host)])}`,
    prompt: said.filter(Boolean).join(' '),
    lock: { ...holder, interrupted: true },
  };
}

function cannotWait(holder: LockHolder): InputError {
  return new InputError(`This step needs ${describeLock(holder)}, which ${nameOf(holder)} holds.`, {
    help: 'That run waits, itself or behind another, for a lock that this one holds, so neither would ever go on. Continue it once that run has ended.',
  });
}

/** Takes a run's locks, and waits for them at a gate: one for each run that is in the way. */
export class Locks {
  private asked: number;
  /** Whom the run was waiting for when it was interrupted. */
  private before: LockHolder | undefined;

  constructor(private readonly run: Run) {
    const { journal } = run;
    const gates = journal.recallAll('asked').flatMap(([[kind], id]) => (kind === 'lock' ? id : []));
    const last = gates.at(-1);
    this.asked = gates.length;
    if (last !== undefined && !journal.has('closed', [last])) this.before = journal.recall('gate', [last])?.lock;
  }

  /** Tells whether it had to wait. Throws `InputError` where it would have to for ever. One call at a time. */
  async take(environments: readonly Environment[]): Promise<boolean> {
    const { locks, options } = this.run.world;
    if (!locks || options.check) return false;
    const locking = environments.filter(({ lock }) => lock);
    // A person may have answered meanwhile. If not, a new gate tells how things stand now.
    const overridden = this.before ? await this.close(this.ask(this.before)) : [];
    this.before = undefined;
    let waiting: Waiting | undefined;
    for (let waited = false; ; waited = true) {
      this.run.signal.throwIfAborted();
      const obstacle = await locks.take(locking, overridden);
      if (waiting && !isSameHolder(waiting.holder, obstacle?.holder)) {
        await this.close(waiting);
        waiting = undefined;
      }
      if (!obstacle) return (await this.outwait(await locks.interrupted(locking), overridden)) || waited;
      const { holder, moved } = obstacle;
      if (!moved) throw cannotWait(holder);
      if (!waiting) {
        this.asked++;
        waiting = this.ask(holder);
      }
      const over = new AbortController();
      const answer = await Promise.race([waiting.answer, moved(over.signal)]).finally(() => over.abort());
      if (!answer) continue;
      overridden.push(holder);
      waiting = undefined;
    }
  }

  /** Tells whether it had to wait. It has its locks meanwhile, and waits for no run, so it may always. */
  private async outwait(interrupted: readonly Interrupted[], overridden: readonly LockHolder[]): Promise<boolean> {
    let waited = false;
    for (const each of interrupted) {
      const leftovers = new Leftovers(this.run, each);
      if (overridden.some((holder) => isSameHolder(holder, each.holder))) continue;
      if (await leftovers.look(this.run.signal)) {
        waited = true;
        this.asked++;
        const waiting = this.ask(each.holder, questionAbout(leftovers));
        const over = new AbortController();
        const ended = leftovers.ended(AbortSignal.any([over.signal, this.run.signal]));
        const answer = await Promise.race([waiting.answer, ended])
          .finally(() => over.abort())
          .catch((error: unknown) => {
            this.run.signal.throwIfAborted();
            throw error;
          });
        if (!answer) await this.close(waiting);
      }
      await each.settle();
    }
    return waited;
  }

  private ask(holder: LockHolder, question = questionOf(holder)): Waiting {
    const { gates, journal } = this.run;
    const place = ['lock', this.asked] as const;
    const answer = gates.ask(place, question);
    // A cancel may reject it while nothing waits for it.
    answer.catch(() => {});
    return { gate: journal.recall('asked', place) ?? gates.latest, holder, answer };
  }

  /** By an answer, so that the store decides between this and a person's. Gives the holder if one has overridden it. */
  private async close({ gate, holder, answer }: Waiting): Promise<LockHolder[]> {
    await this.run.world.control.offer({ gate, action: 'continue', by: BY_ITSELF });
    return (await answer).by === BY_ITSELF ? [] : [holder];
  }
}
