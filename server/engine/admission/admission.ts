import { isSameEnvironment } from '../../../shared/approval.ts';
import type { Play } from '../../playbook/types.ts';
import type { HostVariables } from '../../transport/types.ts';
import { ifItLoads, InputError } from '../../values/errors.ts';
import { RunEnding } from '../failures.ts';
import type { Row } from '../journal/entries.ts';
import { addressOf } from '../machine.ts';
import type { Run } from '../run.ts';
import { Approvals, type WaitingStep } from './approvals.ts';
import { Locks } from './locks.ts';
import { placesOf } from './places.ts';
import type { Environment, Protection } from './protection.ts';

/** A play, with the hosts that it addresses. */
type Addressing = readonly [Play, hosts: readonly string[]];

interface Reached {
  host: string;
  within: readonly Environment[];
}

const stepAt = ({ number, title }: Row): WaitingStep => ({ task: number, name: title });

/**
 * Lets a run at its hosts: it is approved first, and then takes its locks. That happens before the first task for the
 * hosts that its plays address, and at a step for a host that joins later.
 */
export class Admission {
  private readonly approvals: Approvals;
  private readonly locks: Locks;
  private environments: readonly Environment[] = [];
  /** Those of the hosts that the plays addressed at the start. */
  private addressed: readonly Environment[] = [];
  private addressedHosts: readonly string[] = [];
  /** A step that is only checked may go to these. */
  private readonly visited = new Set<Environment>();
  /** And any step to these. */
  private readonly entered = new Set<Environment>();
  /** Those that were added, or made stricter, after the run had begun. */
  private readonly added = new Set<Environment>();
  private renewing: Promise<void> | undefined;
  private changesThings = false;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly run: Run,
    private readonly protection: Protection,
  ) {
    this.approvals = new Approvals(run, protection);
    this.locks = new Locks(run);
  }

  /** Whether a step can be held at all. */
  get watches(): boolean {
    return this.environments.length > 0 || this.protection.secondPerson || this.approvals.given;
  }

  /** A promise while the environments are read again. Steps that are out by then end under the rules that they had. */
  renewed(): Promise<void> | undefined {
    if (!this.protection.outdated) return this.renewing;
    return (this.renewing ??= this.inTurn(() => this.renew()).finally(() => (this.renewing = undefined)));
  }

  private async renew(): Promise<void> {
    const before = this.environments;
    do this.environments = await this.protection.environments(this.run.world.inventory.sources);
    while (this.protection.outdated);
    for (const now of this.environments) {
      const was = before.find((each) => isSameEnvironment(each, now));
      const stricter = !was || (now.approval && !was.approval) || (now.lock && !was.lock);
      if (stricter || this.added.has(was)) this.added.add(now);
      if (!stricter && this.entered.has(was)) this.entered.add(now);
      if (was && this.visited.has(was)) this.visited.add(now);
    }
    this.addressed = this.environments.filter((now) => this.addressed.some((was) => isSameEnvironment(was, now)));
  }

  /** Before anything touches a host. Throws `InputError` where the run is refused. */
  async open(plays: readonly Addressing[]): Promise<void> {
    const { world } = this.run;
    await this.approvals.recall();
    this.addressedHosts = [...new Set(plays.flatMap(([, hosts]) => hosts))];
    // The rules may change while the run waits, so they are read again after it has.
    do {
      this.environments = await this.protection.environments(world.inventory.sources);
      const found = this.environments.length > 0 ? plays.flatMap((play) => this.reachedBy(play)) : [];
      this.addressed = [...new Set(found.flatMap(({ within }) => within))];
      await this.visit(this.addressed);
    } while (
      !world.options.check &&
      ((await this.approvals.obtain(this.addressed, 'start', this.addressedHosts)) ||
        (await this.locks.take(this.addressed)))
    );
    if (world.options.check) return;
    this.changesThings = true;
    for (const environment of this.addressed) this.entered.add(environment);
  }

  /** Gives what a step asks before it goes out to `target`: a promise while it must wait, which rejects where it must fail. */
  forStep(
    play: Addressing,
    target: HostVariables,
    actsFor: HostVariables | undefined,
    check: boolean,
    row: Row,
  ): () => Promise<void> | undefined {
    const { hosts } = this.run.world;
    let reached: Reached[] | undefined = this.environments.length > 0 ? undefined : [];
    const find = (): Reached[] => [
      { host: target.name, within: this.holding(target.name, placesOf(hosts, target)) },
      ...(actsFor ? [{ host: actsFor.name, within: this.mayHold(actsFor.name, () => actsFor) }] : []),
    ];
    return () => this.step(play, (reached ??= find()), check, row);
  }

  private step(play: Addressing, reached: readonly Reached[], check: boolean, row: Row): Promise<void> | undefined {
    const needed = [...new Set(reached.flatMap(({ within }) => within))];
    // In a run that changes things, even a step that only looks brings its host under the run.
    const looks = check && this.run.world.options.check;
    const admitted = looks ? this.visited : this.entered;
    if (needed.every((each) => admitted.has(each)) && (looks || this.changesThings)) return this.edits(row);
    return this.inTurn(async () => {
      await this.visit(needed);
      if (!looks && !this.changesThings) {
        await this.approvals.obtain(this.addressed, 'real-step', this.addressedHosts, stepAt(row));
        this.changesThings = true;
      }
      const late = looks ? [] : needed.filter((each) => !this.entered.has(each));
      if (late.length > 0) {
        // The answer admits the run to the whole environment, so it is asked for the play's other hosts there too.
        const joining = [...reached, ...this.reachedBy(play)].filter(({ within }) =>
          within.some((each) => late.includes(each)),
        );
        await this.enter(late, [...new Set(joining.map(({ host }) => host))]);
      }
      await this.approvals.obtainForEdits(this.environments, this.addressedHosts, stepAt(row));
    });
  }

  /** A promise while the run has read files that are not as they were approved. */
  edits(row: Row): Promise<void> | undefined {
    if (!this.approvals.given || this.protection.files.edits().length === 0) return undefined;
    return this.inTurn(() => this.approvals.obtainForEdits(this.environments, this.addressedHosts, stepAt(row)));
  }

  get files(): Protection['files'] {
    return this.protection.files;
  }

  private async enter(late: readonly Environment[], hosts: readonly string[]): Promise<void> {
    await this.approvals.obtain(late, late.some((each) => this.added.has(each)) ? 'protected' : 'joined', hosts);
    await this.locks.take(late);
    for (const environment of late) this.entered.add(environment);
  }

  private reachedBy([play, hosts]: Addressing): Reached[] {
    return hosts.map((host) => ({ host, within: this.mayHold(host, () => addressOf(this.run.world, play, host)) }));
  }

  /** For a host that is not being connected to. Its address may take a fact or a prompt, or it may not exist yet. */
  private mayHold(name: string, address: () => HostVariables): Environment[] {
    const places = ifItLoads(() => placesOf(this.run.world.hosts, address()));
    return this.holding(name, places);
  }

  /** The implicit localhost has no place, and is nobody's. */
  private holding(name: string, places: readonly string[] | undefined): Environment[] {
    if (places?.length === 0) return [];
    return this.environments.filter(
      (each) => each.unknown || each.names.has(name) || places?.some((place) => each.places.has(place)),
    );
  }

  private async visit(environments: readonly Environment[]): Promise<void> {
    const { journal, world } = this.run;
    for (const environment of environments) {
      const refusal = await environment.refusal();
      if (refusal) throw new InputError(refusal.message, { help: refusal.help });
      const { name } = environment;
      if (![...this.visited].some((each) => each.name === name))
        journal.once('reaches', [name], () => world.recording.emit({ type: 'run.reaches', environment: name }));
      this.visited.add(environment);
    }
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.turn.then(work).catch((error: unknown) => {
      this.run.signal.throwIfAborted();
      // A store that fails is no failure of the task, which the playbook could ignore or rescue.
      throw error instanceof InputError ? error : new RunEnding(error);
    });
    this.turn = done.catch(() => {});
    return done;
  }
}
