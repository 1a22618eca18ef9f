// Why a server does not begin a run that Ansible would: nobody reads its warnings, or sees it fail half way.
import type { Diagnostic } from '../../shared/diagnostic.ts';
import { diagnosticOf } from '../diagnostics/from-error.ts';
import { nodesOf } from '../diagnostics/rule.ts';
import type { WholeProject } from '../diagnostics/thorough/survey.ts';
import { selectedByTags } from '../playbook/tags.ts';
import type { Node, Play, Task } from '../playbook/types.ts';
import { tasksOf } from '../playbook/walk.ts';
import { startOf } from '../project/reader.ts';
import { isVault, VaultLocked } from '../project/vault.ts';
import { isInert } from '../template/lazy.ts';
import { asBoolean } from '../values/compare.ts';
import { ifItLoads, InputError } from '../values/errors.ts';
import { TemplateText, type Value } from '../values/model.ts';
import { str } from '../values/repr.ts';
import { hostsOf } from './play-hosts.ts';
import { SureReads } from './sure-reads.ts';
import { fileOf } from './vault-needs.ts';
import { wholeProject } from './whole-project.ts';
import type { Workspace } from './workspace.ts';

export const GIVE_THE_PASSWORD = 'Enter the Vault password, or choose a credential that holds it.';

/** Ansible passes over a source that it cannot read, and so succeeds on no host at all. */
export function missingInventory(workspace: Workspace, plays: readonly Play[]): Diagnostic | undefined {
  const { unparsed, graph } = workspace.inventory;
  const lost = unparsed.find(({ error }) => error instanceof VaultLocked) ?? unparsed[0];
  if (!lost) return undefined;
  const matches = plays.map((play) => ifItLoads(() => hostsOf(workspace, play)));
  const isListed = (host: string): boolean => graph.find(host)?.implicit !== true;
  if (!matches.some((hosts) => hosts?.length === 0) || matches.some((hosts) => hosts?.some(isListed) ?? true))
    return undefined;
  // What an include brings is not known yet.
  const tasks = plays.flatMap((play, index) => (matches[index]?.length ? [...tasksOf(nodesOf(play))] : []));
  if (tasks.some((task) => isInclude(task) || reshapesInventory(task))) return undefined;
  const diagnostic = diagnosticOf(lost.error);
  const message = `The run has no hosts, since ${lost.source} cannot be read. ${diagnostic.message}`;
  return { ...diagnostic, message, help: diagnostic.rule === 'vault' ? GIVE_THE_PASSWORD : diagnostic.help };
}

/**
 * The first Vault value or file that no password at hand opens, and that a run cannot get past. It reads ahead of the
 * run, so the workspace is not fit for one afterwards.
 */
export function lockedOnTheWay(workspace: Workspace, plays: readonly Play[]): Diagnostic | undefined {
  if (workspace.options.step || workspace.options.startAtTask !== undefined) return undefined;
  const walk = new SureWalk(workspace, wholeProject(workspace, plays, []));
  try {
    for (const play of plays) walk.play(play);
    return undefined;
  } catch (error) {
    if (!(error instanceof VaultLocked)) throw error;
    const diagnostic = diagnosticOf(error);
    const where = walk.task?.name === undefined ? 'half way' : `at "${str(walk.task.name)}"`;
    return { ...diagnostic, message: `${diagnostic.message} The run would fail ${where}.`, help: GIVE_THE_PASSWORD };
  }
}

const ON_THE_CONTROLLER =
  /^(?:add_host|assert|debug|fail|group_by|include_vars|pause|set_fact|set_stats|validate_argument_spec)$/;

const isInclude = ({ action }: Task): boolean => action === 'include_tasks' || action === 'include_role';
const isMeta = ({ action, args }: Task, command: RegExp): boolean =>
  action === 'meta' && command.test(str(args.get('_raw_params') ?? ''));
const endsPlay = (task: Task): boolean => isMeta(task, /^(?:end_|\{)/);
const reshapesInventory = (task: Task): boolean =>
  task.action === 'add_host' || task.action === 'group_by' || isMeta(task, /^refresh_inventory/);
const isOff = (keyword: Value | undefined): boolean => asBoolean(keyword ?? false) === false;

/** Passes what is under a lock on, and takes any other fault for the end of what can be known. */
function unlessBroken<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError && !(error instanceof VaultLocked)) return undefined;
    throw error;
  }
}

/** Goes through the tasks that every run comes to, and whose failure nothing deals with. */
class SureWalk {
  task: Task | undefined;
  private readonly reads = new SureReads();
  private readonly entered = new Set<Task>();
  /** What a task has made uncertain of all that follows it. */
  private lost: 'play' | 'run' | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly whole: WholeProject,
  ) {}

  play(play: Play): void {
    if (this.lost === 'run') return;
    this.lost = this.task = undefined;
    const hosts = unlessBroken(() => hostsOf(this.workspace, play)) ?? [];
    if (hosts.length > 0) this.nodes([...play.preTasks, ...play.tasks, ...play.postTasks], play, hosts);
    this.passOver(play.handlers);
  }

  private nodes(nodes: readonly Node[], play: Play, hosts: readonly string[]): void {
    for (const node of nodes) {
      if (this.lost) this.passOver([node]);
      else if (node.kind === 'role') this.nodes(node.tasks, play, hosts);
      else if (node.kind === 'task') this.visit(node, play, hosts);
      else if (node.rescue.length > 0 || node.loop || node.retry) this.passOver([node]);
      else this.nodes([...node.block, ...node.always], play, hosts);
    }
  }

  private passOver(nodes: readonly Node[]): void {
    const own = [...tasksOf(nodes)];
    const tasks = own.some(isInclude) ? this.whole.tasks : own;
    if (tasks.some(reshapesInventory)) this.lost = 'run';
    else if (tasks.some(endsPlay)) this.lost ??= 'play';
  }

  private visit(task: Task, play: Play, hosts: readonly string[]): void {
    const sure = this.isSure(task);
    const { loader } = this.workspace;
    if (sure && isInclude(task) && !task.loop && isInert(task.args) && !this.entered.has(task)) {
      this.entered.add(task);
      const included = unlessBroken(() => loader.include(play, task, task.args));
      if (included) return this.nodes(included.nodes, play, hosts);
    }
    if (sure && !isInclude(task) && task.action !== 'meta') {
      this.task = task;
      const source = unlessBroken(() => this.sourceOf(task));
      for (const host of isOff(task.context.keywords.run_once)
        ? hosts
        : hosts.slice(0, play.order === undefined ? 1 : 0))
        unlessBroken(() => this.open(task, play, host, source));
    }
    this.passOver([task]);
  }

  private isSure({ context, loop }: Task): boolean {
    const { tags, skipTags } = this.workspace.options;
    const own = context.tags.filter((tag) => typeof tag === 'string');
    const items = loop?.source.kind === 'list' ? loop.source.value : undefined;
    if (loop && !(Array.isArray(items) && items.length > 0)) return false;
    if (loop?.variable instanceof TemplateText || loop?.indexVariable instanceof TemplateText) return false;
    const selected = own.length === context.tags.length && selectedByTags(own, tags, skipTags);
    return selected && context.when.length === 0 && isOff(context.keywords.ignore_errors);
  }

  /** Opens the file that the task reads, and gives it where it is a template. */
  private sourceOf(task: Task): TemplateText | undefined {
    const { action, args } = task;
    const plain = !args.keys().some((option) => /^(?:decrypt|remote_src|force)$|_string$/.test(str(option)));
    const path = plain && task.context.moduleDefaults.length === 0 ? fileOf(task) : undefined;
    if (path === undefined || this.workspace.files.stat(path)?.kind !== 'file') return undefined;
    if (action === 'template') return new TemplateText(this.workspace.files.readText(path), task.position);
    if (isVault(startOf(path, 32))) this.workspace.files.readBytes(path);
    return undefined;
  }

  private open(task: Task, play: Play, host: string, source: TemplateText | undefined): void {
    const scope = this.workspace.variables.scope({ host, play, task });
    const variable = (name: string): Value | undefined => {
      if (name === task.loop?.variable || name === task.loop?.indexVariable) return undefined;
      const origins = scope.origins(name).map(({ value }) => value);
      const overridden = this.whole.definitions.of(name, play).some(({ value }) => !origins.includes(value as Value));
      return overridden ? undefined : origins[0];
    };
    const { become, delegate_to: delegate } = task.context.keywords;
    const becomes = asBoolean(scope.set('ansible_become') ?? become ?? false) === true && delegate === undefined;
    const connects = !ON_THE_CONTROLLER.test(task.action ?? '');
    const password =
      becomes && connects ? (variable('ansible_become_pass') ?? variable('ansible_become_password')) : undefined;
    for (const value of [task.args, source, password]) this.reads.open(value, variable);
  }
}
