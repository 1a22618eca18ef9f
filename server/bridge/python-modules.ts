import { join } from 'node:path';
import pLimit from 'p-limit';
import { LIMITS } from '../../shared/limits.ts';
import { scopeOfHost } from '../modules/commands/host-variable.ts';
import type { ActionContext, ModuleResult } from '../modules/types.ts';
import { identityKey } from '../transport/identity.ts';
import { sh } from '../transport/sh.ts';
import { type Host, type RunResult, UnreachableError } from '../transport/types.ts';
import { truthy } from '../values/compare.ts';
import { Dict } from '../values/model.ts';
import { str } from '../values/repr.ts';
import type { Bridge } from './bridge.ts';
import { type ForeignModule, searchList } from './catalogue.ts';
import { hostServices } from './host-services.ts';
import { isBelow, noteRead } from './reads.ts';
import { moduleScript, Residents } from './resident.ts';
import { deprecationText, moduleResult, requestedEffect } from './result.ts';
import { givesSecrets } from './secret-plugins.ts';
import { beforeSynchronize, isSynchronize } from './synchronize.ts';
import { describeTarget } from './target.ts';
import { variableService } from './variables.ts';
import type { Parameters } from './wire.ts';
import { Worker } from './worker.ts';

const INTERPRETER = 'discovered_interpreter_python';

/** Runs modules and their action plugins in workers, which are kept for the next task. */
export class PythonModules {
  private readonly limit = pLimit(LIMITS.bridgeWorkers);
  /** A worker knows the plugin folders that there were when it was forked. */
  private readonly idle: { worker: Worker; folders: number }[] = [];
  private readonly all = new Set<Worker>();
  private readonly interpreters = new Map<string, string>();
  private readonly residents = new Residents();
  private forked = 0;

  constructor(private readonly bridge: Bridge) {
    bridge.closers.push(async () => void (await Promise.all([...this.all].map((worker) => worker.close()))));
  }

  async run(module: ForeignModule, args: Dict, host: Host, task: ActionContext): Promise<ModuleResult> {
    for (const path of module.files ?? []) noteRead(task.files, path);
    if (isSynchronize(module)) await beforeSynchronize(args, host, task, this.bridge.options.directory);
    const work = (): Promise<ModuleResult> => this.limit(() => this.inWorker(module, args, host, task));
    // A step may be held at the door, and must not keep a worker from others meanwhile.
    return host.plugin ? host.plugin.use(work) : work();
  }

  private async inWorker(module: ForeignModule, args: Dict, host: Host, task: ActionContext): Promise<ModuleResult> {
    const { signal } = task;
    signal.throwIfAborted();
    const taken = this.take();
    const kill = (): void => (host.plugin ? taken.worker.abandon() : taken.worker.kill());
    signal.addEventListener('abort', kill);
    try {
      return await this.runIn(taken.worker, module, args, host, task);
    } finally {
      signal.removeEventListener('abort', kill);
      this.idle.push(taken);
    }
  }

  private async runIn(
    worker: Worker,
    module: ForeignModule,
    args: Dict,
    host: Host,
    task: ActionContext,
  ): Promise<ModuleResult> {
    const { bridge } = this;
    const reached = scopeOfHost(host, task);
    const { identity } = host;
    const onController = host.connection === 'local' || (isSynchronize(module) && !task.delegated);
    const machine = identity && !onController ? identityKey(identity) : 'local';
    let lost: UnreachableError | undefined;
    const run: Host['run'] = (script, options) =>
      host.run(script, options).catch((error: unknown) => {
        if (error instanceof UnreachableError && !lost?.outcomeUnknown) lost = error;
        throw error;
      });
    const sending = (path: string): void => {
      if (isBelow(path, [bridge.options.directory, ...task.searchPath]) && !isBelow(path, [bridge.scratch]))
        noteRead(task.files, path);
    };
    const runModule = async (command: string, input: Buffer): Promise<RunResult | undefined> => {
      const script = moduleScript(command, input, task.environment);
      return script && this.residents.run({ run }, machine, script);
    };
    const call = {
      action: module.spelling,
      args,
      keywords: keywordsOf(module, task),
      environment: task.environment,
      place: { directory: task.playbookDir, search_path: task.searchPath, role_path: task.rolePath ?? null },
      host: { name: task.hostName, names: [...task.scope.names()] },
      target: {
        ...describeTarget(bridge, host, reached, task, isSynchronize(module)),
        interpreter: this.interpreters.get(machine) ?? null,
      },
    };
    let folder: string | undefined;
    const using = (path: string | undefined): void => void (folder = path);
    const calling = worker.call('task', call, {
      ...bridge.services,
      // It looks for its destination in the same way as for its source, which has been noted.
      ...(isSynchronize(module) ? { read: () => null } : bridge.readService(() => task.files)),
      ...hostServices({ run, reset: () => host.reset() }, { sending, using, runModule }),
      warn: (given) => void task.warn(str(given.get('message') ?? '')),
      variable: variableService(task.templar, (root) => (root === 'task' ? task.scope : reached)),
    });
    const reply = (await calling.catch((error: unknown) => {
      // Its Python is gone, and what an action plugin has sent may be secret.
      if (folder) host.tidy?.(sh`rm -rf ${folder}`);
      throw error;
    })) as Dict;
    for (const secret of reply.get('secrets') as string[]) task.secret(secret);
    const result = reply.get('result') as Dict;
    const facts = result.get('ansible_facts');
    if (givesSecrets(module.spelling) && facts instanceof Dict) {
      task.files.keepSecret(facts.entries().flatMap(([name, value]) => (name === INTERPRETER ? [] : [value])));
    }
    const socket = reply.get('socket');
    if (typeof socket === 'string') host.plugin?.onReset(() => this.closeConnection(socket));
    const interpreter = reply.get('interpreter');
    const says = (key: string): boolean => truthy(result.get(key) ?? false);
    if (says('unreachable')) throw lost ?? new UnreachableError(str(result.get('msg') ?? ''));
    if (typeof interpreter === 'string' && !lost) this.interpreters.set(machine, interpreter);
    const read = moduleResult(result, args, task);
    // Said once a run, and not among the task's own warnings. It may quote an argument, so the secrets come first.
    const notes = task.hidden || says('_ansible_no_log') ? [] : ((result.get('deprecations') ?? []) as Dict[]);
    for (const note of notes) bridge.options.warn(deprecationText(note));
    return {
      ...read,
      effects: [...(read.effects ?? []), ...(reply.get('changes') as [string, Dict][]).map(requestedEffect)],
      final: (read.failed && reply.get('raised') === true) || undefined,
      hidden: says('_ansible_no_log') || undefined,
      show: says('_ansible_verbose_always') ? 'whole' : undefined,
    };
  }

  /** One of Ansible's that outlives its task, as `httpapi` does. */
  private async closeConnection(path: string): Promise<void> {
    const taken = this.take();
    await taken.worker.call('close_connection', { path }, this.bridge.services).finally(() => this.idle.push(taken));
  }

  private take(): { worker: Worker; folders: number } {
    const folders = this.bridge.options.folders.length;
    for (let kept = this.idle.pop(); kept; kept = this.idle.pop()) {
      const { worker } = kept;
      if (!worker.ended && kept.folders === folders) return kept;
      void worker.close().then(() => this.all.delete(worker));
    }
    const path = join(this.bridge.scratch, `worker-${++this.forked}`);
    const worker = new Worker(this.bridge.call('fork', { path }) as number, path);
    this.all.add(worker);
    return { worker, folders };
  }
}

function keywordsOf({ collections }: ForeignModule, task: ActionContext): Parameters {
  const { connection = {} } = task;
  return {
    collections: collections.length > 0 ? searchList(collections) : undefined,
    check_mode: task.check,
    diff: task.diff,
    no_log: task.hidden ?? false,
    async_val: task.async ? Math.ceil(task.async.limit) : 0,
    poll: task.async && Math.ceil(task.async.poll),
    // Playhead keeps the time.
    timeout: 0,
    connection: connection.connection,
    remote_user: connection.remoteUser,
    port: connection.port,
    become: connection.become,
    become_user: connection.becomeUser,
    become_method: connection.becomeMethod,
    become_flags: connection.becomeFlags,
    become_exe: connection.becomeExe,
  };
}
