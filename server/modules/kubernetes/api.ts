import { type IncomingMessage, request as requestHttp } from 'node:http';
import { type RequestOptions, request as requestHttps } from 'node:https';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../values/errors.ts';
import { fromJson } from '../../values/json.ts';
import { Dict } from '../../values/model.ts';
import { str } from '../../values/repr.ts';
import { ModuleFailure, type TaskContext } from '../types.ts';
import type { Access } from './credentials.ts';

const PAGE_SIZE = 500;
const REFUSALS: Readonly<Record<number, string>> = {
  401: 'refused the credentials (401 Unauthorized)',
  403: 'does not allow this (403 Forbidden)',
};

export interface Resource {
  kind: string;
  plural: string;
  namespaced: boolean;
}

/**
 * Reads from an API server. The official client signs the requests; its typed models are left out, since they
 * drop the fields that they do not know and turn timestamps into dates.
 */
export class Api {
  private readonly server: string;
  private readonly root: string;

  constructor(
    private readonly access: Access,
    private readonly apiVersion: string,
    private readonly task: TaskContext,
  ) {
    this.server = (access.config.getCurrentCluster()?.server ?? '').replace(/\/+$/, '');
    this.root = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion.split('/').map(encodeURIComponent).join('/')}`;
  }

  /** Finds a kind by its name, or else by its plural, singular or short name. */
  async discover(kind: string): Promise<Resource | undefined> {
    const offered = members(await this.get(this.root), 'resources').filter(
      (each) => !str(each.get('name') ?? '').includes('/'),
    );
    const names = (each: Dict): unknown[] =>
      [each.get('name'), each.get('singularName'), each.get('shortNames')].flat();
    const found =
      offered.find((each) => each.get('kind') === kind) ??
      offered.find((each) => names(each).includes(kind.toLowerCase()));
    return (
      found && {
        kind: str(found.get('kind') ?? ''),
        plural: str(found.get('name') ?? ''),
        namespaced: found.get('namespaced') === true,
      }
    );
  }

  read(resource: Resource, namespace: string | undefined, name: string): Promise<Dict | undefined> {
    return this.get(`${this.pathOf(resource, namespace)}/${encodeURIComponent(name)}`);
  }

  async *list(
    resource: Resource,
    namespace: string | undefined,
    selectors: Record<string, string>,
  ): AsyncIterable<Dict> {
    const query = new URLSearchParams({ ...selectors, limit: String(PAGE_SIZE) });
    do {
      const page = await this.get(`${this.pathOf(resource, namespace)}?${query}`);
      for (const item of members(page, 'items'))
        yield item.set('apiVersion', this.apiVersion).set('kind', resource.kind);
      const metadata = page?.get('metadata');
      query.set('continue', metadata instanceof Dict ? str(metadata.get('continue') ?? '') : '');
    } while (query.get('continue'));
  }

  private pathOf({ plural, namespaced }: Resource, namespace: string | undefined): string {
    return `${this.root}${namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/${plural}`;
  }

  /** Undefined for 404. */
  private async get(path: string): Promise<Dict | undefined> {
    const { status, body } = await this.send(path).catch((error: unknown) => {
      this.task.signal.throwIfAborted();
      throw new ModuleFailure(`The API server at ${this.server} could not be read: ${messageOf(error)}`);
    });
    if (status === 404) return undefined;
    const answer = body.trimStart().startsWith('{') ? fromJson(body) : undefined;
    if (status === 200 && answer instanceof Dict) return answer;
    const said = answer instanceof Dict ? str(answer.get('message') ?? '') : body.slice(0, 200);
    throw new ModuleFailure(`The API server at ${this.server} ${REFUSALS[status] ?? `answered ${status}`}: ${said}`, {
      status,
    });
  }

  private async send(path: string): Promise<{ status: number; body: string }> {
    const seconds = this.task.settings.timeout * 3;
    const options: RequestOptions = {
      headers: { Accept: 'application/json', ...this.access.headers },
      signal: this.task.signal,
    };
    await this.access.config.applyToHTTPSOptions(options);
    const request = (this.server.startsWith('http:') ? requestHttp : requestHttps)(this.server + path, options);
    const timer = setTimeout(
      () => request.destroy(new Error(`it gave no whole answer within ${seconds} s`)),
      seconds * 1000,
    );
    try {
      return await new Promise((resolve, reject) => {
        const read = (response: IncomingMessage): void =>
          void text(response).then((body) => resolve({ status: response.statusCode ?? 0, body }), reject);
        request.on('error', reject).on('response', read).end();
      });
    } finally {
      clearTimeout(timer);
    }
  }
}

function members(answer: Dict | undefined, field: string): Dict[] {
  const list = answer?.get(field);
  return Array.isArray(list) ? list.filter((each) => each instanceof Dict) : [];
}
