import type { Server as HttpServer } from 'node:http';
import { Server, type Socket } from 'socket.io';
import { Decoder, Encoder, type Packet } from 'socket.io-parser';
import { LIMITS } from '../../shared/limits.ts';
import type { ClientEvents, Reply } from '../../shared/socket.ts';
import { readOpenGates } from '../store/gates.ts';
import { Refusal } from '../store/refusal.ts';
import { messageOf } from '../values/errors.ts';
import { authorise, type Principal, SOCKET_ACCESS } from './access.ts';
import type { ChangeListener } from './changes.ts';
import type { Services } from './context.ts';
import { subscription } from './requests.ts';
import { identify, isForeign } from './sign-in.ts';
import { Tails } from './tails.ts';

const WATCHERS = 'watchers';
const MESSAGE_BYTES = 10_000;

/** Events are stored as JSON. Parsing them only to write them again for each viewer would be most of the work. */
class ReadyJson {
  constructor(readonly text: string) {}
}

class ReadyJsonEncoder extends Encoder {
  override encode(packet: Packet): ReturnType<Encoder['encode']> {
    const [name, payload] = Array.isArray(packet.data) ? packet.data : [];
    if (!(payload instanceof ReadyJson)) return super.encode(packet);
    return [`${packet.type}${packet.id}[${JSON.stringify(name)},${payload.text}]`];
  }
}

/** One connected page or script. */
class Viewer implements Record<keyof ClientEvents, (request: unknown) => Promise<void>> {
  private readonly subscriptions = new Map<string, AbortController>();
  private unacknowledged = 0;
  private minute = { start: 0, messages: 0 };

  constructor(
    private readonly socket: Socket,
    private readonly services: Services,
    private readonly tails: Tails,
  ) {
    socket.on('disconnect', () => {
      for (const following of this.subscriptions.values()) following.abort();
    });
    for (const name of Object.keys(SOCKET_ACCESS) as (keyof ClientEvents)[]) {
      socket.on(name, async (request: unknown, reply: unknown) => {
        const answer = await this.handle(name, request);
        if (typeof reply === 'function') reply(answer);
      });
    }
  }

  async subscribe(request: unknown): Promise<void> {
    const { run, after } = subscription.parse(request);
    this.end(run);
    if (this.subscriptions.size >= LIMITS.subscriptionsPerSocket) {
      throw new Refusal('too-large', `One socket follows at most ${LIMITS.subscriptionsPerSocket} runs.`);
    }
    const following = new AbortController();
    this.subscriptions.set(run, following);
    try {
      await this.tails.follow(run, after, (lines, head) => this.send(run, lines, head), following.signal);
    } catch (error) {
      if (!following.signal.aborted) this.end(run);
      throw error;
    }
  }

  async unsubscribe(request: unknown): Promise<void> {
    this.end(subscription.parse(request).run);
  }

  async watch(): Promise<void> {
    await this.socket.join(WATCHERS);
    this.socket.emit('gates', await readOpenGates(this.services.store.db));
  }

  private async handle(name: keyof ClientEvents, request: unknown): Promise<Reply> {
    try {
      if (Date.now() - this.minute.start > 60_000) this.minute = { start: Date.now(), messages: 0 };
      if (++this.minute.messages > LIMITS.requestsPerMinute) {
        throw new Refusal('too-large', `This socket is past the limit of ${LIMITS.requestsPerMinute} messages a minute.`);
      }
      authorise(this.socket.data.principal as Principal, SOCKET_ACCESS[name]);
      await this[name](request);
      return { ok: true };
    } catch (error) {
      return { ok: false, error: messageOf(error) };
    }
  }

  private end(run: string): void {
    this.subscriptions.get(run)?.abort();
    this.subscriptions.delete(run);
  }

  private async send(run: string, lines: string[], head: number): Promise<void> {
    // Each subscription has one batch out, so only a client that keeps subscribing and never reads gets here.
    if (++this.unacknowledged > 2 * LIMITS.subscriptionsPerSocket) return void this.socket.conn.close(true);
    const batch = new ReadyJson(`{"run":${JSON.stringify(run)},"head":${head},"events":[${lines.join(',')}]}`);
    await new Promise((resolve) => this.socket.emit('events', batch, resolve));
    this.unacknowledged--;
  }
}

export interface Sockets extends ChangeListener {
  close(): void;
}

export function addSockets(server: HttpServer, services: Services): Sockets {
  const tails = new Tails(services.store, services.report);
  const io = new Server(server, {
    serveClient: false,
    maxHttpBufferSize: MESSAGE_BYTES,
    parser: { Encoder: ReadyJsonEncoder, Decoder },
    allowRequest(request, decide): void {
      const foreign = isForeign(request.headers, services.publicUrl);
      decide(foreign ? 'This socket comes from another site.' : null, !foreign);
    },
  });
  io.use((socket, next) => {
    const { headers, auth } = socket.handshake;
    identify(services.authenticator, headers, typeof auth.token === 'string' ? auth.token : undefined).then((principal) => {
      socket.data.principal = principal;
      next();
    }, next);
  });
  io.on('connection', (socket) => new Viewer(socket, services, tails));
  return {
    runs: (runs) => void io.to(WATCHERS).emit('runs', runs),
    gates: (gates) => void io.to(WATCHERS).emit('gates', gates),
    close(): void {
      tails.close();
      // Closing the connections, rather than saying goodbye, makes clients reconnect.
      io.engine.close();
    },
  };
}
