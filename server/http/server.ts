import type { AddressInfo } from 'node:net';
import type { RunSummary } from '../../shared/api.ts';
import { coalesce } from '../runs/coalesce.ts';
import { LocalQueue } from '../runs/queue.ts';
import { Snapshots, WORTH_STORING } from '../runs/snapshots.ts';
import { superviseRuns } from '../runs/supervise.ts';
import { applyRetention, type Retention } from '../store/retention.ts';
import type { Store } from '../store/store.ts';
import { InputError, messageOf } from '../values/errors.ts';
import { createApp } from './app.ts';
import { watchChanges } from './changes.ts';
import type { Services } from './context.ts';
import { addSockets } from './sockets.ts';

const SUPERVISE_MS = 1000;
const RETENTION_MS = 600_000;

export interface ServerOptions extends Retention, Pick<Services, 'directory' | 'authenticator' | 'publicUrl' | 'report'> {
  host: string;
  port: number;
  maxRuns: number;
}

export interface RunningServer {
  port: number;
  /** Runs go on without it. */
  close(): Promise<void>;
}

function cannotListen(error: unknown, { host, port }: ServerOptions): InputError {
  if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') {
    return new InputError(`Port ${port} on ${host} is already in use.`, {
      help: 'Stop what listens there, or choose another port with --port.',
    });
  }
  return new InputError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
}

/** Does the work now and at intervals. Gives a way to stop. */
function repeat(ms: number, work: () => Promise<unknown>, report: Services['report']): () => void {
  const trigger = coalesce(async () => void (await work()), report);
  const timer = setInterval(trigger, ms);
  trigger();
  return () => clearInterval(timer);
}

export async function startServer(store: Store, options: ServerOptions): Promise<RunningServer> {
  const { directory, authenticator, publicUrl, report, host, port } = options;
  const snapshots = new Snapshots(store.db);
  const dispatcher = new LocalQueue(store, options.maxRuns, report);
  const services: Services = { store, dispatcher, snapshots, authenticator, directory, publicUrl, report };
  const app = await createApp(services);
  const sockets = addSockets(app.server, services);
  const stops = [sockets.close];
  const close = async (): Promise<void> => {
    for (const stop of stops) stop();
    await dispatcher.close();
    await app.close();
  };
  await superviseRuns(store).catch(report);
  try {
    await app.listen({ host, port });
  } catch (error) {
    await close();
    throw cannotListen(error, options);
  }
  // Only now: a second server that finds the port taken must leave the first one's queue alone.
  await dispatcher.open().catch(report);

  const runs = (changed: RunSummary[]): void => {
    sockets.runs(changed);
    // So that a long run opens at once, also for the first person to look.
    for (const run of changed) if (run.finishedAt && run.lastSeq >= WORTH_STORING) snapshots.get(run.id).catch(report);
  };
  stops.push(
    watchChanges(store, { runs, gates: sockets.gates }, report),
    repeat(SUPERVISE_MS, () => superviseRuns(store), report),
    repeat(RETENTION_MS, () => applyRetention(store, options), report),
  );
  return { port: (app.server.address() as AddressInfo).port, close };
}
