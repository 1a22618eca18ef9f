import type { Host } from '../transport/types.ts';
import type { Plain } from '../values/convert.ts';
import { Dict } from '../values/model.ts';
import { compileRegex, type PyMatch, type PyRegex } from '../values/regex.ts';
import { defineModule } from './define.ts';
import { pathInfo } from './remote-file/stat.ts';
import { type Args, ModuleFailure, type Options, type TaskContext } from './types.ts';
import { Clock } from './waiting/clock.ts';
import { CONNECTION_STATES, drainWatcher } from './waiting/drained.ts';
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

/** What is waited for, in words that follow "waiting for", and one look at it. */
interface Watch {
  label: string;
  look(): Promise<Found | false>;
}

export default defineModule({
  options: OPTIONS,
  checkMode: false,
  async run(args, host, task) {
    const { state, port = null, path = null, search_regex = null, delay, timeout } = args;
    const mistake = mistakeIn(args);
    if (mistake) throw new ModuleFailure(mistake, { elapsed: 0 });
    const regex = search_regex ? compileRegex(search_regex, { multiline: true }) : undefined;
    const clock = new Clock(task);
    let found: Found | undefined;
    if (path || port) {
      const watch = path
        ? watchPath(path, args, regex, host)
        : await watchPort(port ?? 0, args, regex, host, clock, task);
      // As in Ansible, the delay is a part of the time limit.
      clock.waitFor(watch.label, timeout);
      await clock.sleep(delay);
      found = await clock.poll(args.sleep, watch.look);
      if (!found) {
        throw new ModuleFailure(args.msg || `Timeout when waiting for ${watch.label}`, { elapsed: clock.elapsed });
      }
    } else {
      clock.waitFor('the time to pass', delay + timeout);
      await clock.sleep(delay + timeout);
    }
    const always = { state, port, search_regex, match_groups: [], match_groupdict: {}, path };
    return { data: { ...always, ...found, elapsed: clock.elapsed } };
  },
});

function mistakeIn({ port, path, state, exclude_hosts, active_connection_states }: Given): string | undefined {
  if (port && path) return 'port and path parameter can not both be passed to wait_for';
  if (port && (port < 0 || port > 65535)) return `port must be from 1 to 65535, not ${port}`;
  if ((path && state === 'stopped') || (!port && state === 'drained')) {
    return `state=${state} should only be used for checking a port in the wait_for module`;
  }
  if (exclude_hosts && state !== 'drained') return 'exclude_hosts should only be with state=drained';
  const unknown = active_connection_states.find((name) => !CONNECTION_STATES.has(name));
  return unknown === undefined ? undefined : `unknown active_connection_state (${unknown}) defined`;
}

function groupsOf(match: PyMatch): Found {
  return { match_groups: match.groups(), match_groupdict: new Dict(match.namedGroups()) };
}

function watchPath(path: string, { state, search_regex }: Given, regex: PyRegex | undefined, host: Host): Watch {
  const absent = state === 'absent';
  const see = pathWatcher(host, path, !absent && regex !== undefined);
  return {
    label: absent ? `${path} to be absent.` : regex ? `search string ${search_regex} in ${path}` : `file ${path}`,
    async look() {
      const { path, exists, stat, text } = await see();
      if (absent) return !exists && { path };
      const match = regex?.search(text);
      return exists && (!regex || match !== undefined) && { path, ...pathInfo(stat), ...(match && groupsOf(match)) };
    },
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
  const { host: address, state } = args;
  const place = `${address}:${port}`;
  if (state === 'drained') {
    const { exclude_hosts: excluded = [], active_connection_states: states } = args;
    const drained = await drainWatcher(host, { address, port, excluded, states });
    return { label: `${place} to drain`, look: async () => (await drained()) && {} };
  }
  const closing = state === 'stopped' || state === 'absent';
  let listen = regex && !closing ? 0.1 : undefined;
  let slowness = 1;
  return {
    label: closing ? `${place} to stop.` : regex ? `search string ${args.search_regex} in ${place}` : place,
    async look() {
      const patience = Math.max(1, Math.ceil(Math.min(args.connect_timeout * slowness, clock.left)));
      const said = await knock(host, { address, port, patience, listen }, task.signal);
      if (said === undefined || closing) return said === undefined && closing && {};
      if (listen === undefined || regex?.search(said)) return {};
      // The server may be slow to speak, so the next attempt listens longer.
      listen = Math.max(0.1, Math.min(listen * 4, clock.left));
      slowness *= 2;
      return false;
    },
  };
}
