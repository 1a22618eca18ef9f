import type { FastifyInstance, FastifyReply, FastifyRequest, HTTPMethods } from 'fastify';
import type { z } from 'zod';
import type { Routes } from '../../shared/api.ts';
import { Refusal } from '../store/refusal.ts';
import type { Principal } from '../team/accounts/principal.ts';
import { ROUTE_ACCESS } from './access.ts';
import { audit } from './audited.ts';
import { authoriseAtAll, authoriseRequest } from './authorise.ts';
import type { Handlers, Services } from './context.ts';
import { REQUESTS } from './requests.ts';
import { accountRoutes } from './routes/accounts.ts';
import { clusterRoutes } from './routes/cluster.ts';
import { downloadRoutes } from './routes/downloads.ts';
import { launchingRoutes } from './routes/launching.ts';
import { logRoutes } from './routes/log.ts';
import { projectRoutes } from './routes/project.ts';
import { projectsRoutes } from './routes/projects.ts';
import { runRoutes } from './routes/runs.ts';
import { savedRoutes } from './routes/saved.ts';
import { sessionRoutes } from './routes/session.ts';
import { identify, isForeign } from './sign-in.ts';

const HANDLERS: Handlers = {
  ...sessionRoutes,
  ...launchingRoutes,
  ...runRoutes,
  ...logRoutes,
  ...clusterRoutes,
  ...downloadRoutes,
  ...projectRoutes,
  ...accountRoutes,
  ...projectsRoutes,
  ...savedRoutes,
};

const principals = new WeakMap<FastifyRequest, Principal>();

/** Runs before the body is read, so that a stranger's costs nothing. */
async function admit(services: Services, key: keyof Routes, request: FastifyRequest): Promise<void> {
  const { headers } = request;
  if (!key.startsWith('GET ') && isForeign(headers, services.publicUrl)) {
    throw new Refusal('forbidden', 'This request comes from another site.', {
      help: 'Behind a proxy that changes the Host header, set PLAYHEAD_URL to the address in the browser.',
    });
  }
  // Many clients name a type for a body that they do not send.
  if (!Number(headers['content-length']) && !headers['transfer-encoding']) delete headers['content-type'];
  if (ROUTE_ACCESS[key] === 'anyone') return;
  const principal = await identify(services.authenticator, headers);
  authoriseAtAll(principal, key);
  principals.set(request, principal);
}

function validate(schema: z.ZodType, data: unknown): { value: unknown } | { error: Error } {
  const { data: value, error } = schema.safeParse(data ?? {});
  if (!error) return { value };
  const faults = error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ` : '') + message);
  return { error: new Refusal('invalid', `The request is not valid. ${faults.join('. ')}.`) };
}

export function addApi(app: FastifyInstance, services: Services): void {
  app.setValidatorCompiler<z.ZodType>(({ schema }) => validate.bind(undefined, schema));
  app.removeContentTypeParser('text/plain');
  app.addContentTypeParser(['application/octet-stream', 'application/gzip'], (_request, stream, done) =>
    done(null, stream),
  );
  for (const key of Object.keys(ROUTE_ACCESS) as (keyof Routes)[]) {
    const [method, path] = key.split(' ');
    const { body, query } = (REQUESTS[key] ?? {}) as { body?: z.ZodType; query?: z.ZodType };
    const handle = HANDLERS[key] as (call: unknown) => Promise<unknown>;
    app.route({
      method: method as HTTPMethods,
      url: `/api/v1${path}`,
      schema: { ...(body && { body }), ...(query && { querystring: query }) },
      onRequest: (request) => admit(services, key, request),
      async handler(request: FastifyRequest, reply: FastifyReply): Promise<unknown> {
        const { params, query, body } = request;
        reply.header('cache-control', 'no-store');
        const principal = principals.get(request);
        const call = { ...services, params, query, body, reply, principal };
        if (!principal) return handle(call);
        const project = await authoriseRequest(services, principal, key, request);
        const response = await handle({ ...call, project });
        // What has been done must not look as if it had failed, and be done again.
        await audit(services.store.db, key, { params, body, response, project, by: principal.name }).catch(
          services.report,
        );
        return response;
      },
    });
  }
}
