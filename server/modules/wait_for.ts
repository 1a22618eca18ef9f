import { type Script, sh } from '../transport/sh.ts';
import type { Host } from '../transport/types.ts';
import type { Plain } from '../values/convert.ts';
import { Dict } from '../values/model.ts';
import { compileRegex, type PyMatch, type PyRegex } from '../values/regex.ts';
import { defineModule } from './define.ts';
import { pathInfo } from './files/stat.ts';
import { toolJob } from './system/tools.ts';
import { type Args, ModuleFailure, NotNative, type Options, type TaskContext } from './types.ts';
import { Clock } from './waiting/clock.ts';
import { CONNECTION_STATES, drainWatcher } from './waiting/drained.ts';
import { pathJob, portJob } from './waiting/job.ts';
import { pathWatcher } from './waiting/path.ts';
import { knock } from './waiting/port.ts';

const OPTIONS = {
  host: { type: 'str', default: '127.0.0.1' },
  port: { type: 'int' },
  path: { type: 'path' },
  search_regex: { type: 'str' },
  state: { type: 'str', choices: ['absent', 'drained', 'present', 'started', 'stopped'], default: 'started' },
  active_connection_states: { type: 'strings', default: [...CONNECTION_STATES.keys()] },
  exclude_hosts: { type: 'strings' },
  timeout: { type: 'int', default: 300 },
  connect_timeout: { type: 'int', default: 5 },
  delay: { type: 'int', default: 0 },
  sleep: { type: 'int', default: 1 },
  msg: { type: 'str' },
} as const satisfies Options;

type Given = Args<typeof OPTIONS>;
type Found = Record<string, Plain>;

type Watch = () => Promise<Found | false>;

export default defineModule({
  options: OPTIONS,
  repeatable: true,
  decide(args, host, task) {
    const mistake = mistakeIn(args);
    if (mistake) throw new ModuleFailure(mistake, { elapsed: 0 });
    const { state, port = null, path = null, search_regex = null } = args;
    const data = { state, port, search_regex, match_groups: [], match_groupdict: {}, path };
    return {
      // It changes nothing, but may wait for what check mode never brings about.
      kind: 'unpredictable',
      async apply() {
        if (task.async) return toolJob(jobScript(args), { reader: 'wait_for', known: { data } });
        return { data: { ...data, ...(await wait(args, host, task)) } };
      },
    };
  },
});

async function wait(args: Given, host: Host, task: TaskContext): Promise<Found> {
  const { port, path, search_regex, delay, timeout } = args;
  const regex = search_regex ? compileRegex(search_regex, { multiline: true }) : undefined;
  const clock = new Clock(task);
  if (!path && !port) {
    clock.waitFor('the time to pass', delay + timeout);
    await clock.sleep(delay + timeout);
    return { elapsed: clock.elapsed };
  }
  const look = path ? watchPath(path, args, regex, host) : await watchPort(port ?? 0, args, regex, host, clock, task);
  // As in Ansible, the delay is a part of the time limit.
  clock.waitFor(labelOf(args), timeout);
  await clock.sleep(delay);
  const found = await clock.poll(args.sleep, look);
  if (!found) throw new ModuleFailure(lateMessage(args), { elapsed: clock.elapsed });
  return { ...found, elapsed: clock.elapsed };
}

function jobScript(args: Given): Script {
  const { path, port, state } = args;
  if (args.search_regex || state === 'drained') throw new NotNative('"poll: 0" is not native for this wait_for');
  const pace = { ...args, late: lateMessage(args) };
  if (path) return pathJob(path, state !== 'absent', pace);
  if (!port) return sh`sleep ${Math.max(0, args.delay + args.timeout)}`;
  const patience = Math.max(1, args.connect_timeout);
  return portJob({ address: args.host, port, patience, listen: undefined }, !isClosing(args), pace);
}

function isClosing({ state }: Given): boolean {
  return state === 'stopped' || state === 'absent';
}

/** What is waited for, in words that follow "waiting for". */
function labelOf(args: Given): string {
  const { path, search_regex } = args;
  const place = path || `${args.host}:${args.port}`;
  if (args.state === 'drained') return `${place} to drain`;
  if (isClosing(args)) return `${place} to ${path ? 'be absent' : 'stop'}.`;
  if (search_regex) return `search string ${search_regex} in ${place}`;
  return path ? `file ${path}` : place;
}

function lateMessage(args: Given): string {
  return args.msg || `Timeout when waiting for ${labelOf(args)}`;
}

function mistakeIn({ port, path, state, exclude_hosts, active_connection_states }: Given): string | undefined {
  if (port && path) return 'Give wait_for a port or a path, not both.';
  if (port && (port < 0 || port > 65535)) return `port must be from 1 to 65535, not ${port}`;
  if ((path && state === 'stopped') || (!port && state === 'drained')) return `"state: ${state}" needs a port.`;
  if (exclude_hosts && state !== 'drained') return 'exclude_hosts needs "state: drained".';
  const unknown = active_connection_states.find((name) => !CONNECTION_STATES.has(name));
  return unknown === undefined ? undefined : `${unknown} is not a state of a TCP connection.`;
}

function groupsOf(match: PyMatch): Found {
  return { match_groups: match.groups(), match_groupdict: new Dict(match.namedGroups()) };
}

function watchPath(path: string, { state }: Given, regex: PyRegex | undefined, host: Host): Watch {
  const absent = state === 'absent';
  const see = pathWatcher(host, path, !absent && regex !== undefined);
  return async () => {
    const { path, exists, stat, text } = await see();
    if (absent) return !exists && { path };
    const match = regex?.search(text);
    return exists && (!regex || match !== undefined) && { path, ...pathInfo(stat), ...(match && groupsOf(match)) };
  };
}

async function watchPort(
  port: number,
  args: Given,
  regex: PyRegex | undefined,
  host: Host,
  clock: Clock,
  task: TaskContext,
): Promise<Watch> {
  const { host: address } = args;
  if (args.state === 'drained') {
    const { exclude_hosts: excluded = [], active_connection_states: states } = args;
    const drained = await drainWatcher(host, { address, port, excluded, states });
    return async () => (await drained()) && {};
  }
  const closing = isClosing(args);
  let listen = regex && !closing ? 0.1 : undefined;
  let slowness = 1;
  return async () => {
    const patience = Math.max(1, Math.ceil(Math.min(args.connect_timeout * slowness, clock.left)));
    const said = await knock(host, { address, port, patience, listen }, task.signal);
    if (said === undefined || closing) return said === undefined && closing && {};
    if (listen === undefined || regex?.search(said)) return {};
    // The server may be slow to speak, so the next attempt listens longer.
    listen = Math.max(0.1, Math.min(listen * 4, clock.left));
    slowness *= 2;
    return false;
  };
}
