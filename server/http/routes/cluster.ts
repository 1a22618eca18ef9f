import { randomBytes, randomUUID } from 'node:crypto';
import { OCCASIONS } from '../../../shared/cluster-api.ts';
import { addReceiver, listReceivers, readDestination, removeReceiver } from '../../store/receivers.ts';
import { listWorkers } from '../../store/workers.ts';
import { send } from '../../team/notifications/send.ts';
import type { Handlers } from '../context.ts';
import { describeApi } from '../openapi.ts';

export const clusterRoutes = {
  'GET /workers': async ({ store }) => ({ workers: await listWorkers(store.db) }),

  'GET /receivers': async ({ store }) => ({ receivers: await listReceivers(store.db) }),

  async 'POST /receivers'({ store, body: { name, kind, url, occasions = OCCASIONS }, reply }) {
    const secret = kind === 'webhook' ? randomBytes(32).toString('base64url') : undefined;
    const id = await addReceiver(store, name, { kind, url, secret }, occasions);
    reply.code(201);
    return { id, secret };
  },

  async 'DELETE /receivers/:id'({ store, params }) {
    await removeReceiver(store.db, params.id);
    return {};
  },

  async 'POST /receivers/:id/test'({ store, params, publicUrl, reply: { request } }) {
    const link = publicUrl ?? `${request.protocol}://${request.host}/`;
    const notification = { id: randomUUID(), type: 'test', at: Date.now(), link } as const;
    return { error: await send(await readDestination(store, params.id), notification) };
  },

  'GET /metrics': async ({ metrics, reply }) => reply.type(metrics.contentType).send(await metrics.render()),

  'GET /openapi.json': async () => describeApi(),
} satisfies Partial<Handlers>;
