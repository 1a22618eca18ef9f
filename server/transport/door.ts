import type { HostIdentity } from './identity.ts';
import type { Device } from './network/types.ts';
import type { Script } from './sh.ts';
import type { ConnectionPlugin, Host, HostRequest } from './types.ts';
import { textVariable } from './variables.ts';

/** The ways to a host, before anyone has asked whether the step may use them. */
export type Reach = Pick<Host, 'connection' | 'device' | 'run' | 'tidy' | 'reset'>;

export interface Doorkeeper {
  /** How to close the connections that Ansible's plugins keep, by inventory name. */
  readonly closers: Map<string, () => Promise<void>>;
  identify(request: HostRequest): HostIdentity | undefined;
  whyForeign(request: HostRequest, connection: string): string | undefined;
}

/** The one door to hosts: scripts, a device's command line and Ansible's connection plugins all wait here for `admit`. */
export class Door implements Host {
  readonly name: string;
  readonly connection: string;
  readonly device: Device | undefined;

  constructor(
    private readonly request: HostRequest,
    private readonly reach: Reach,
    private readonly keeper: Doorkeeper,
  ) {
    const { connection, device } = reach;
    this.name = request.name;
    this.connection = connection;
    this.device = device && { ...device, use: (work, owner) => this.enter(() => device.use(work, owner)) };
  }

  get plugin(): ConnectionPlugin | undefined {
    const need = this.keeper.whyForeign(this.request, this.connection);
    // A device that Playhead has no dialect for is reached by Ansible's own network_cli.
    if (need === undefined && !this.device) return undefined;
    return {
      need,
      use: (work) => this.enter(work),
      onReset: (close) => void this.keeper.closers.set(this.name, close),
    };
  }

  get shell(): string | undefined {
    return textVariable(this.request, 'ansible_shell_executable');
  }

  get identity(): HostIdentity | undefined {
    return this.keeper.identify(this.request);
  }

  readonly run: Host['run'] = (script, options) =>
    this.enter(() => this.reach.run(script, options), options?.changesNothing);

  /** It only takes away what a step that was let in has brought. */
  tidy(script: Script): void {
    this.reach.tidy?.(script);
  }

  async reset(): Promise<void> {
    const close = this.keeper.closers.get(this.name);
    this.keeper.closers.delete(this.name);
    await close?.();
    if (this.plugin?.need === undefined) await this.reach.reset();
  }

  private async enter<T>(work: () => Promise<T>, changesNothing = false): Promise<T> {
    const held = this.request.admit?.();
    if (held || !changesNothing) this.request.looking?.looks.forget();
    if (held) await held;
    return work();
  }
}
