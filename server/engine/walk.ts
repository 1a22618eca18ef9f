import type { Iteration, PlaySection } from '../../shared/events.ts';
import type { Block, Node, RoleTasks, Task } from '../playbook/types.ts';
import type { Batch } from './batch.ts';
import { FailingBlocks, type Guard } from './continuing/failing-blocks.ts';
import { Lineage } from './identity/lineage.ts';
import { sectionsOf } from './identity/marks.ts';
import type { Known } from './identity/outline.ts';
import { byPerson } from './outcome.ts';
import { describeItem, includedItemLayer, itemLayer } from './repetition/items.ts';
import {
  type Again,
  AT_ONCE,
  type Attempt,
  type Item,
  looped,
  type Over,
  over,
  retried,
} from './repetition/wrappers.ts';
import {
  type BlockQuestion,
  type Frame,
  type Inclusion,
  outcomeIn,
  type Reply,
  type Step,
  type Verdict,
  type Walk,
} from './steps.ts';
import type { Walker } from './walker.ts';

type Body = (frame: Frame) => Walk;
type Turn = Walk<Again | Over<Verdict>>;

const SECTIONS: readonly PlaySection[] = ['pre_tasks', 'tasks', 'post_tasks'];

function into(frame: Frame, index: number, changes?: Partial<Frame>): Frame {
  return { ...frame, ...changes, path: [...frame.path, index] };
}

/**
 * All control flow of a play, for one host. It evaluates nothing and reaches no host: it yields steps in order,
 * and goes on by what it is told of each. So it takes the same way again when a run is resumed.
 */
export class PlayWalk {
  private tasksRun = 0;
  private failedByPeople = 0;
  /** The latest failure is one that an earlier run has had already. */
  private failureCarried = false;
  /** What the other items brought, where the latest step is a looped include that failed. */
  private stranded: Body | undefined;
  private readonly blocks: FailingBlocks;

  constructor(
    private readonly batch: Batch,
    private readonly host: Walker,
  ) {
    this.blocks = new FailingBlocks(batch.run, host.name);
  }

  *play(): Walk {
    const { play, plan, outline, run } = this.batch;
    const top: Frame = {
      path: [],
      lineage: Lineage.of(outline.play, outline.tasks),
      locals: [],
      iterations: [],
      playSection: 'pre_tasks',
      section: undefined,
      rescuer: undefined,
      handler: undefined,
      descents: [],
      loops: [],
      notBefore: run.continuation?.playCountsFrom(this.host.name, outline.play.id) ?? 0,
    };
    if (plan.gatherFrom.has(this.host.name)) {
      if ((yield* this.task(play.gatherTask, into(top, 0))) === 'failed') return 'failed';
    }
    for (const [index, nodes] of sectionsOf(play).entries()) {
      const frame = into(top, index + 1, { playSection: SECTIONS[index] });
      const failed = (yield* this.nodes(nodes, into(frame, 0))) === 'failed';
      if (failed && !plan.forceHandlers) return 'failed';
      if (!failed && index > 0) this.host.notifications.callInOrphans(frame);
      if ((yield* this.flush(into(frame, 1), outline.play)) === 'failed' || failed) return 'failed';
    }
    return 'ok';
  }

  private isSelected(node: Node, { handler, descents, locals }: Frame): boolean {
    if (handler) return true;
    return this.batch.selection.includes(node, descents.length > 0 ? { host: this.host.name, locals } : undefined);
  }

  private *nodes(nodes: readonly Node[], frame: Frame): Walk {
    for (const [index, node] of nodes.entries()) {
      if (!this.isSelected(node, frame)) continue;
      if (frame.recalled && node.kind === 'task' && !this.recalls(node, frame.lineage)) continue;
      const inner = into(frame, index);
      const verdict = yield* node.kind === 'task'
        ? this.task(node, inner)
        : node.kind === 'role'
          ? this.role(node, inner)
          : this.block(node, inner);
      if (verdict !== 'ok') return verdict;
    }
    return 'ok';
  }

  private *take(step: Step): Walk<Reply> {
    this.stranded = undefined;
    const reply = yield step;
    if (reply.verdict === 'failed') this.failureCarried = reply.carried ?? false;
    if (byPerson(outcomeIn(reply)) && !reply.carried) this.failedByPeople++;
    return reply;
  }

  private *task(task: Task, frame: Frame): Walk {
    const reply = yield* this.take({ kind: 'task', node: this.batch.run.revised.get(task) ?? task, frame });
    const outcome = outcomeIn(reply);
    if (outcome?.status !== 'skipped') this.tasksRun++;
    const { inclusions } = reply;
    if (reply.verdict === 'failed' && inclusions && !byPerson(outcome))
      this.stranded = ({ rescuer }) => this.included(task, inclusions, { ...frame, rescuer });
    if (reply.verdict !== 'ok') return reply.verdict;
    this.host.notifications.callIn(task, frame);
    const meta = outcome?.status === 'ok' ? outcome.meta : undefined;
    if (meta === 'flush_handlers') return yield* this.flush(frame, frame.lineage.known(task));
    if (meta === 'end_role') return 'end-role';
    return inclusions ? yield* this.included(task, inclusions, frame) : 'ok';
  }

  private *included(task: Task, inclusions: readonly Inclusion[], frame: Frame): Walk {
    const loops = [...frame.loops, inclusions.map(({ lineage }) => lineage)];
    for (const { group, nodes, args, lineage, item } of inclusions) {
      const locals = item ? [...frame.locals, includedItemLayer(item.vars, task)] : frame.locals;
      const descents = [...frame.descents, { into: 'include', task, args, loopVars: locals, nodes } as const];
      let inner = into(frame, group, { lineage, locals, descents, loops });
      if (item) inner = this.pass(inner, { kind: 'loop', index: group, label: describeItem(item.vars, item.label) });
      const included = yield* this.nodes(nodes, inner);
      if (included !== 'ok') return included;
    }
    return 'ok';
  }

  private *role({ role, tasks }: RoleTasks, frame: Frame): Walk {
    const { roles } = this.host;
    if (!role.allowDuplicates && roles.get(role.identity) === 'complete') return 'ok';
    if ((yield* this.nodes(tasks, frame)) === 'failed') return 'failed';
    if (roles.has(role.identity)) roles.set(role.identity, 'complete');
    return 'ok';
  }

  private block(block: Block, frame: Frame): Walk {
    const guarded: Body = (inner) => this.guarded(block, inner);
    return block.retry?.scope === 'loop'
      ? this.retry(block, frame, (attempt) => this.loop(block, attempt, guarded))
      : this.loop(block, frame, (iteration) => this.retry(block, iteration, guarded));
  }

  private *guarded(block: Block, frame: Frame): Walk {
    const { rescue, always } = block;
    if (rescue.length + always.length === 0) return yield* this.nodes(block.block, into(frame, 0));
    const guard = yield* this.takeUp(block, frame, 'rescue');
    if (typeof guard === 'string') return guard;
    // As in Ansible, a `rescue` that the tags leave empty rescues nothing.
    const hasRescue = rescue.some((node) => this.isSelected(node, frame));
    const rescuer = hasRescue ? guard.key : frame.rescuer;
    let verdict = yield* this.nodes(
      block.block,
      into(frame, 0, { rescuer, rescue: hasRescue ? rescue : frame.rescue, notBefore: guard.bodyFrom }),
    );
    if (verdict === 'failed' && !this.failureCarried) guard.fail();
    if (verdict === 'failed' && hasRescue) {
      verdict = yield* this.tail(rescue, into(frame, 1, { section: 'rescue', notBefore: guard.tailFrom }));
      if (verdict !== 'failed') guard.settle();
      else if (!this.failureCarried) guard.fail();
    }
    if (verdict === 'end-role') return verdict;
    const last = yield* this.tail(always, into(frame, 2, { section: 'always', notBefore: guard.tailFrom }));
    // `clear_host_errors` in `always` lets the host go on.
    if (verdict !== 'failed') return last;
    if (frame.rescuer !== undefined || this.batch.run.failed.has(this.host.name)) return verdict;
    guard.settle();
    return last;
  }

  /** A `rescue` or `always`. As in Ansible, it begins with the files that a failed looped include did load. */
  private *tail(nodes: readonly Node[], frame: Frame): Walk {
    const { stranded } = this;
    if (!stranded || nodes.length === 0) return yield* this.nodes(nodes, frame);
    this.stranded = undefined;
    const verdict = yield* stranded(frame);
    return verdict === 'ok' ? yield* this.nodes(nodes, frame) : verdict;
  }

  /** Enters a block that may have failed in the run that this one continues. */
  private *takeUp(block: Block, frame: Frame, after: 'rescue' | 'attempts'): Walk<Guard | Verdict> {
    const guard = this.blocks.enter(frame.lineage.keyOf(frame.lineage.known(block), after), frame.notBefore);
    if (!guard.failedEarlier || this.host.spectator) return guard;
    const { verdict, answer } = yield* this.ask(block, into(frame, -1), { ask: 'take-up', after });
    if (verdict !== 'ok') return verdict;
    guard.takeUp(answer?.kind === 'again' ? 'repeated' : 'resumed');
    return guard;
  }

  private *loop(block: Block, frame: Frame, body: Body): Walk {
    if (!block.loop) return yield* body(frame);
    const { verdict, answer } = yield* this.ask(block, frame, { ask: 'items' });
    if (verdict !== 'ok' || answer?.kind !== 'items') return verdict;
    const known = frame.lineage.known(block);
    const ways = this.batch.run.digests.ofItems(answer.plan.items).map((turn) => frame.lineage.enter(known, turn));
    const loops = [...frame.loops, ways];
    const take = (item: Item): Turn =>
      this.iteration(block, into(frame, item.index, { lineage: ways[item.index], loops }), body, item);
    return (yield* looped(answer.plan, take)) ?? 'ok';
  }

  private *iteration(block: Block, frame: Frame, body: Body, { plan, index, last, vars }: Item): Turn {
    const inner = { ...frame, locals: [...frame.locals, itemLayer(vars, block.position)] };
    const pass = this.pass(inner, { kind: 'loop', index, label: describeItem(vars, plan.labels?.[index]) });
    const ended = yield* body(into(pass, 0));
    if (ended !== 'ok') return over(ended);
    if (block.loop?.pause === undefined && !block.loop?.breakWhen.length) return AT_ONCE;
    const { verdict, answer = AT_ONCE } = yield* this.ask(block, into(pass, 1), { ask: 'next', last });
    return verdict === 'ok' && answer.kind === 'again' ? answer : over(verdict);
  }

  private *retry(block: Block, frame: Frame, body: Body): Walk {
    if (!block.retry) return yield* body(frame);
    const { verdict, answer } = yield* this.ask(block, frame, { ask: 'attempts' });
    if (verdict !== 'ok' || answer?.kind !== 'attempts') return verdict;
    const guard = yield* this.takeUp(block, frame, 'attempts');
    if (typeof guard === 'string') return guard;
    return yield* retried(answer.attempts, (attempt) => this.attempt(block, frame, body, attempt, guard));
  }

  private *attempt(block: Block, frame: Frame, body: Body, attempt: Attempt, ofAll: Guard): Turn {
    const { number, attempts } = attempt;
    const lineage = frame.lineage.enter(frame.lineage.known(block), JSON.stringify(['attempt', number]));
    const inner = { lineage, notBefore: ofAll.bodyFrom };
    if (attempts === 1) return over(yield* body(into(frame, 0, inner)));
    const label = `attempt ${number} of ${attempts}`;
    const pass = this.pass(into(frame, number, inner), { kind: 'attempt', index: number - 1, label });
    const guard = this.blocks.enter(lineage.trail, pass.notBefore);
    const [tasksBefore, byPeopleBefore] = [this.tasksRun, this.failedByPeople];
    const ended = yield* body(into(pass, 0, { rescuer: number < attempts ? guard.key : frame.rescuer }));
    const failed = ended === 'failed';
    // As for a task: what `when` has skipped altogether has nothing to wait for.
    if (ended === 'ok' && this.tasksRun === tasksBefore) return over(ended);
    if (ended === 'end-role' || (failed && number === attempts)) return over(ended);
    if (failed && !this.failureCarried) guard.fail();
    // Where a person has failed the host, this attempt is the last.
    const judged = failed && this.failedByPeople > byPeopleBefore ? { number, attempts: number } : attempt;
    const { verdict, answer } = yield* this.ask(block, into(pass, 1), { ask: 'until', attempt: judged, failed });
    guard.settle();
    if (verdict === 'failed' && !this.failureCarried) ofAll.fail();
    return verdict === 'ok' && answer?.kind === 'again' ? answer : over(verdict);
  }

  private ask(block: Block, frame: Frame, question: BlockQuestion): Walk<Reply> {
    return this.take({ kind: 'question', node: block, frame, question });
  }

  /** Handlers run in the order of their definition. One that a later handler notifies waits for the next flush. */
  private *flush(frame: Frame, at: Known): Walk {
    const { handlers, run } = this.batch;
    const { notifications, name } = this.host;
    if (!notifications.anyDue(frame) && !run.continuation) return 'ok';
    const flush = frame.lineage.enter(at, frame.playSection);
    const earlier = run.continuation?.handledAt(name, flush.trail);
    for (let index = 0; index < handlers.all.length && (notifications.anyDue(frame) || earlier); index++) {
      const handler = handlers.all[index] as Task;
      const lineage = flush.within(handlers.outlineOf(handler));
      const since = notifications.take(handler);
      const completed = earlier?.get(lineage.known(handler).id);
      const recalled = since === undefined && (completed ?? -1) < frame.notBefore;
      if (recalled && !(completed !== undefined && this.recalls(handler, lineage))) continue;
      // What completed here before is carried over, unless the handler is due again.
      const anew = since !== undefined && completed !== undefined && completed >= since ? run.generation : (since ?? 0);
      const notBefore = recalled ? (completed ?? 0) : Math.max(frame.notBefore, anew);
      const inner = into(frame, index, {
        lineage,
        locals: [],
        descents: [{ into: 'handlers' }],
        handler,
        notBefore,
        recalled,
      });
      if ((yield* this.task(handler, inner)) === 'failed') return 'failed';
      notifications.complete(inner, true);
    }
    return 'ok';
  }

  private recalls(task: Task, lineage: Lineage): boolean {
    return this.batch.run.continuation?.toRecall(this.batch, this.host.name, task, lineage) !== undefined;
  }

  private pass(frame: Frame, iteration: Omit<Iteration, 'id'>): Frame {
    const [play, batch] = this.batch.place;
    const id = `${play}.${batch}/${frame.path.join('.')}`;
    return { ...frame, iterations: [...frame.iterations, { ...iteration, id }] };
  }
}
