import { didYouMean, InputError, type Warn } from '../values/errors.ts';
import type { Carrier } from './carrier.ts';
import { localChannel } from './child-channel.ts';
import { Departures } from './departures.ts';
import { Door, type Doorkeeper } from './door.ts';
import { Identifier, type ProjectHosts } from './identify.ts';
import type { HostIdentity } from './identity.ts';
import { shellNameOf } from './left-running.ts';
import { localUser } from './local-user.ts';
import { Devices } from './network/devices.ts';
import { ShellPool } from './pool.ts';
import { type Destination, type HostServices, ShellHost } from './shell-host.ts';
import type { Dialler } from './ssh/dialler.ts';
import { shellSshSettingsOf } from './ssh/libraries.ts';
import { Router } from './ssh/route.ts';
import type { SshSettings } from './ssh/settings.ts';
import type { Host, HostRequest, Hosts, HostVariables } from './types.ts';
import { becomeOf, type Configuration, connectionOf, textVariable, whyForeign } from './variables.ts';

export interface HostsOptions extends Configuration, ProjectHosts {
  /** What relative paths, such as that of a key, start from. */
  directory: string;
  onlyConnection?: string;
  /** The id of a run that is recorded. */
  run?: string;
  warn: Warn;
  /** Is told every password. */
  secret(text: string): void;
}

/** One way in to one machine. Inventory hosts with the same connection settings share it, as all local ones do. */
interface Login {
  carrier: Carrier;
  user: string | undefined;
  timeout: number;
  pools: Map<string, ShellPool>;
  edits: number;
  departures: Departures;
}

export function createHosts(options: HostsOptions): Hosts {
  return new Connections(options);
}

class Connections implements Hosts, HostServices, Doorkeeper {
  readonly stopping = new Set<Promise<void>>();
  readonly closers = new Map<string, () => Promise<void>>();
  readonly warn: Warn;
  private readonly logins = new Map<string, Login>();
  private readonly devices: Devices;
  private readonly router: Router;
  private readonly identifier: Identifier;
  private dialling: Promise<Dialler> | undefined;

  constructor(private readonly options: HostsOptions) {
    this.warn = options.warn;
    this.router = new Router(options.directory);
    this.identifier = new Identifier(options, this.router);
    this.devices = new Devices(options, () => this.dialler());
  }

  open(request: HostRequest): Host {
    const connection = connectionOf(request, this.options);
    const { onlyConnection = connection } = this.options;
    if (connection !== onlyConnection) {
      throw new InputError(
        `This run may reach hosts only by ${onlyConnection}, and the connection of ${request.name} is ${connection}.`,
      );
    }
    const reach =
      connection === 'network_cli'
        ? this.devices.open(request, new ShellHost(request, 'local', this))
        : new ShellHost(request, connection, this);
    return new Door(request, reach, this);
  }

  identify(host: HostVariables): HostIdentity | undefined {
    return this.identifier.identify(host);
  }

  whyForeign(request: HostRequest, connection: string): string | undefined {
    return whyForeign(request, connection, this.options);
  }

  async close(): Promise<void> {
    await Promise.all(this.stopping);
    for (const { carrier, pools } of this.logins.values()) {
      for (const pool of pools.values()) pool.close();
      carrier.reset();
    }
    this.logins.clear();
    this.devices.forget();
    (await this.dialling)?.close();
    this.dialling = undefined;
  }

  locate(request: HostRequest, connection: string, asLoginUser = false): Destination {
    const login = this.loginFor(request, connection);
    const { carrier, user, timeout, pools } = login;
    const executable = textVariable(request, 'ansible_shell_executable') ?? '/bin/sh';
    const asked = asLoginUser ? undefined : becomeOf(request, this.options);
    if (asked?.password) this.options.secret(asked.password);
    // As in Ansible, nobody becomes the user that they already are.
    const become = asked?.user === user && !this.options.settings.becomeAllowSameUser ? undefined : asked;
    const key = become ? JSON.stringify([executable, become]) : executable;
    let pool = pools.get(key);
    if (!pool) {
      const name = this.options.run && shellNameOf(this.options.run);
      pools.set(
        key,
        (pool = new ShellPool(carrier, { executable, become, timeout, local: connection === 'local', name })),
      );
    }
    return {
      pool,
      executable,
      login,
      freeOtherUsers(): void {
        for (const other of pools.values()) {
          if (other !== pool && (other.settings.become?.user ?? 'root') !== 'root')
            login.departures.add(other.closeIdle());
        }
      },
      reset(): void {
        for (const each of pools.values()) each.reset();
        carrier.reset();
      },
    };
  }

  private loginFor(request: HostRequest, connection: string): Login {
    if (connection !== 'local' && connection !== 'ssh') {
      throw new InputError(`the connection type "${connection}" of ${request.name} is not supported`, {
        help: didYouMean(connection, ['ssh', 'local', 'network_cli']) ?? 'This task needs an ssh or local connection.',
      });
    }
    const settings = connection === 'ssh' ? shellSshSettingsOf(request, this.options) : undefined;
    const key = settings ? JSON.stringify(settings) : (request.directory ?? this.options.directory);
    let login = this.logins.get(key);
    if (!login) this.logins.set(key, (login = settings ? this.sshLogin(settings) : this.localLogin(key)));
    return login;
  }

  private localLogin(cwd: string): Login {
    const carrier: Carrier = { open: async (executable) => localChannel(executable, cwd), reset() {} };
    return {
      carrier,
      user: localUser().username,
      timeout: this.options.settings.timeout,
      pools: new Map(),
      edits: 0,
      departures: new Departures(),
    };
  }

  private sshLogin(settings: SshSettings): Login {
    for (const text of [settings.password, settings.passphrase, settings.keyText]) if (text) this.options.secret(text);
    let loaded: Carrier | undefined;
    const carrier: Carrier = {
      open: async (executable, request) => {
        const [{ SshCarrier }, dialler] = await Promise.all([import('./ssh/carrier.ts'), this.dialler()]);
        return (loaded ??= new SshCarrier(dialler, settings)).open(executable, request);
      },
      get signsInAnew() {
        return loaded?.signsInAnew;
      },
      reset: () => loaded?.reset(),
    };
    return {
      carrier,
      user: settings.user,
      timeout: settings.timeout,
      pools: new Map(),
      edits: 0,
      departures: new Departures(),
    };
  }

  /** ssh2 is loaded only by a run that needs it. */
  private dialler(): Promise<Dialler> {
    return (this.dialling ??= import('./ssh/dialler.ts').then(({ Dialler }) => new Dialler(this.router, this.warn)));
  }
}
