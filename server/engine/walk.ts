import type { Iteration } from '../../shared/events.ts';
import type { Block, Node, RoleTasks, Task } from '../playbook/types.ts';
import type { Batch } from './batch.ts';
import { describeItem, itemLayer, itemVariables } from './loop-items.ts';
import type { Frame, Verdict, Walk, Walker } from './steps.ts';

type Body = (frame: Frame) => Walk;

const TOP: Frame = {
  path: [],
  locals: [],
  iterations: [],
  section: undefined,
  rescuable: false,
  handler: false,
  includeDepth: 0,
};

function into(frame: Frame, index: number, changes?: Partial<Frame>): Frame {
  return { ...frame, ...changes, path: [...frame.path, index] };
}

/**
 * All control flow of a play, for one host. It evaluates nothing and touches nothing: it yields steps in order,
 * and goes on by what it is told of each. So it takes the same way again when a run is resumed.
 */
export class PlayWalk {
  private tasksRun = 0;

  constructor(
    private readonly batch: Batch,
    private readonly host: Walker,
  ) {}

  *play(): Walk {
    const { play, plan } = this.batch;
    if (plan.gatherFrom.has(this.host.name)) {
      if ((yield* this.task(play.gatherTask, into(TOP, 0))) === 'failed') return 'failed';
    }
    for (const [index, nodes] of [play.preTasks, play.tasks, play.postTasks].entries()) {
      const frame = into(TOP, index + 1);
      const failed = (yield* this.nodes(nodes, into(frame, 0))) === 'failed';
      if (failed && !plan.forceHandlers) return 'failed';
      if ((yield* this.flush(into(frame, 1))) === 'failed' || failed) return 'failed';
    }
    return 'ok';
  }

  private *nodes(nodes: readonly Node[], frame: Frame): Walk {
    for (const [index, node] of nodes.entries()) {
      if (!frame.handler && !this.batch.selection.includes(node)) continue;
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

  private *task(task: Task, frame: Frame): Walk {
    const { verdict, outcome, inclusions } = yield { kind: 'task', node: task, frame };
    if (outcome?.status !== 'skipped') this.tasksRun++;
    if (verdict !== 'ok') return verdict;
    if (task.action === 'meta' && outcome?.status === 'ok') {
      const command = outcome.result.get('msg');
      if (command === 'flush_handlers') return yield* this.flush(frame);
      if (command === 'end_role') return 'end-role';
    }
    for (const { group, nodes, item } of inclusions ?? []) {
      let inner = into(frame, group, { includeDepth: frame.includeDepth + 1 });
      if (item) {
        const locals = [...frame.locals, itemLayer(item.vars, task.position)];
        inner = this.pass(
          { ...inner, locals },
          { kind: 'loop', index: group, label: describeItem(item.vars, item.label) },
        );
      }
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
      ? this.repeated(block, frame, (attempt) => this.looped(block, attempt, guarded))
      : this.looped(block, frame, (iteration) => this.repeated(block, iteration, guarded));
  }

  private *guarded({ block, rescue, always }: Block, frame: Frame): Walk {
    // As in Ansible, a `rescue` that the tags leave empty rescues nothing.
    const hasRescue = rescue.some((node) => frame.handler || this.batch.selection.includes(node));
    let verdict = yield* this.nodes(block, into(frame, 0, { rescuable: frame.rescuable || hasRescue }));
    if (verdict === 'failed' && hasRescue) verdict = yield* this.nodes(rescue, into(frame, 1, { section: 'rescue' }));
    if (verdict === 'end-role') return verdict;
    const last = yield* this.nodes(always, into(frame, 2, { section: 'always' }));
    // `clear_host_errors` in `always` lets the host go on.
    const cleared = !frame.rescuable && !this.batch.run.failed.has(this.host.name);
    return verdict === 'failed' && !cleared ? verdict : last;
  }

  private looped(block: Block, frame: Frame, body: Body): Walk {
    return block.loop ? this.iterate(block, frame, body) : body(frame);
  }

  private *iterate(block: Block, frame: Frame, body: Body): Walk {
    const { verdict, outcome } = yield { kind: 'block', node: block, frame, question: { ask: 'items' } };
    if (!outcome?.plan) return verdict;
    const { items, labels } = outcome.plan;
    const asksNext = block.loop?.pause !== undefined || Boolean(block.loop?.breakWhen.length);
    for (let index = 0; index < items.length; index++) {
      const vars = itemVariables(outcome.plan, index);
      const locals = [...frame.locals, itemLayer(vars, block.position)];
      const label = describeItem(vars, labels?.[index]);
      const pass = this.pass(into(frame, index, { locals }), { kind: 'loop', index, label });
      const ended = yield* body(into(pass, 0));
      if (ended !== 'ok') return ended;
      if (!asksNext) continue;
      const question = { ask: 'next', last: index === items.length - 1 } as const;
      const next = yield { kind: 'block', node: block, frame: into(pass, 1), question };
      if (next.verdict !== 'ok' || next.outcome?.done) return next.verdict;
    }
    return 'ok';
  }

  private repeated(block: Block, frame: Frame, body: Body): Walk {
    return block.retry ? this.attempt(block, frame, body) : body(frame);
  }

  private *attempt(block: Block, frame: Frame, body: Body): Walk {
    const start = yield { kind: 'block', node: block, frame, question: { ask: 'attempts' } };
    const attempts = start.outcome?.attempts;
    if (attempts === undefined) return start.verdict;
    if (attempts === 1) return yield* body(into(frame, 0));
    for (let attempt = 1; ; attempt++) {
      const label = `attempt ${attempt} of ${attempts}`;
      const pass = this.pass(into(frame, attempt), { kind: 'attempt', index: attempt - 1, label });
      const tasksBefore = this.tasksRun;
      const ended: Verdict = yield* body(into(pass, 0, { rescuable: frame.rescuable || attempt < attempts }));
      // As for a task: what `when` has skipped altogether has nothing to wait for.
      if (ended === 'ok' && this.tasksRun === tasksBefore) return 'ok';
      if (ended === 'end-role' || (ended === 'failed' && attempt === attempts)) return ended;
      const question = { ask: 'until', attempt, attempts, failed: ended === 'failed' } as const;
      const { verdict, outcome } = yield { kind: 'block', node: block, frame: into(pass, 1), question };
      if (verdict !== 'ok' || outcome?.done !== false) return verdict;
    }
  }

  /** Handlers run in the order of their definition. One that a later handler notifies waits for the next flush. */
  private *flush(frame: Frame): Walk {
    const { handlers } = this.batch;
    const { notifications, pendingHandlers } = this.host;
    const inner: Frame = { ...frame, locals: [], handler: true };
    for (let index = 0; index < handlers.all.length; index++) {
      for (const name of notifications) for (const handler of handlers.notifiedBy(name)) pendingHandlers.add(handler);
      notifications.clear();
      if (pendingHandlers.size === 0) break;
      const handler = handlers.all[index] as Task;
      if (pendingHandlers.delete(handler) && (yield* this.task(handler, into(inner, index))) === 'failed')
        return 'failed';
    }
    return 'ok';
  }

  private pass(frame: Frame, iteration: Omit<Iteration, 'id'>): Frame {
    return { ...frame, iterations: [...frame.iterations, { ...iteration, id: this.batch.keyOf(frame) }] };
  }
}
