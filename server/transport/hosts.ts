import { userInfo } from 'node:os';
import { didYouMean, InputError, type Warn } from '../values/errors.ts';
import type { Carrier } from './carrier.ts';
import { childChannel } from './child-channel.ts';
import { ShellPool } from './pool.ts';
import { type Destination, type HostServices, ShellHost } from './shell-host.ts';
import type { HostRequest, Hosts } from './types.ts';
import { becomeOf, type Configuration, connectionOf, textVariable } from './variables.ts';

export interface HostsOptions extends Configuration {
  /** What relative paths, such as that of a key, start from. */
  directory: string;
  warn: Warn;
  /** Is told every password. */
  secret(text: string): void;
}

/** One way in to one machine. Inventory hosts with the same connection settings share it, as all local ones do. */
interface Login {
  carrier: Carrier;
  timeout: number;
  pools: Map<string, ShellPool>;
}

const LOCAL: Carrier = { open: async (executable) => childChannel(executable, []), reset() {} };

export function createHosts(options: HostsOptions): Hosts {
  const logins = new Map<string, Login>();

  function loginFor(request: HostRequest, connection: string): Login {
    if (connection !== 'local') {
      throw new InputError(`the connection type "${connection}" of ${request.name} is not supported`, {
        help: didYouMean(connection, ['ssh', 'local']) ?? 'This task needs an ssh or local connection.',
      });
    }
    let login = logins.get('local');
    if (!login) logins.set('local', (login = { carrier: LOCAL, timeout: options.settings.timeout, pools: new Map() }));
    return login;
  }

  function locate(request: HostRequest, connection: string): Destination {
    const { carrier, timeout, pools } = loginFor(request, connection);
    const executable = textVariable(request, 'ansible_shell_executable') ?? '/bin/sh';
    const become = becomeOf(request, options);
    const key = become ? JSON.stringify([executable, become]) : executable;
    let pool = pools.get(key);
    if (!pool) {
      if (become?.password) options.secret(become.password);
      // As in Ansible, nobody becomes the user that they already are.
      const needed = become?.user === userInfo().username ? undefined : become;
      pools.set(key, (pool = new ShellPool(carrier, { executable, become: needed, timeout })));
    }
    return {
      pool,
      executable,
      directory: connection === 'local' ? (request.directory ?? options.directory) : undefined,
      reset(): void {
        for (const each of pools.values()) each.reset();
        carrier.reset();
      },
    };
  }

  const services: HostServices = { locate, warn: options.warn, stopping: new Set() };
  return {
    open: (request) => new ShellHost(request, connectionOf(request, options), services),
    async close(): Promise<void> {
      await Promise.all(services.stopping);
      for (const { carrier, pools } of logins.values()) {
        for (const pool of pools.values()) pool.close();
        carrier.reset();
      }
      logins.clear();
    },
  };
}
