// Made from the tables that register and check the routes, so that it cannot differ from them.
import { z } from 'zod';
import type { Routes } from '../../shared/api.ts';
import type { Json } from '../../shared/json.ts';
import { ROUTE_ACCESS } from './access.ts';
import { REQUESTS } from './requests.ts';

type JsonObject = Record<string, Json>;

const ERROR_SCHEMA = {
  type: 'object',
  required: ['error'],
  properties: { error: { type: 'string' }, help: { type: 'string' } },
};

function schemaOf(shape: z.ZodType): JsonObject {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(shape, { io: 'input', unrepresentable: 'any' });
  return schema as JsonObject;
}

function queryParameters(shape: z.ZodType): JsonObject[] {
  const { properties = {}, required = [] } = schemaOf(shape) as { properties?: JsonObject; required?: string[] };
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
}

function describeRoute(key: keyof Routes): JsonObject {
  const { body, query } = (REQUESTS[key] ?? {}) as { body?: z.ZodType; query?: z.ZodType };
  const role = ROUTE_ACCESS[key];
  const inPath = [...key.matchAll(/:(\w+)/g)].map(([, name = '']) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  return {
    operationId: key.toLowerCase().replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase()),
    tags: [key.split('/')[1] ?? ''],
    ...(role === 'anyone' ? { security: [] } : { description: `Open to: ${role}.` }),
    parameters: [...inPath, ...(query ? queryParameters(query) : [])],
    ...(body && { requestBody: { content: { 'application/json': { schema: schemaOf(body) } } } }),
    responses: { '2XX': { description: 'Done.' }, default: { $ref: '#/components/responses/Refusal' } },
  };
}

export function describeApi(): JsonObject {
  const paths: Record<string, JsonObject> = {};
  for (const key of Object.keys(ROUTE_ACCESS) as (keyof Routes)[]) {
    const [method = '', path = ''] = key.split(' ');
    (paths[path.replace(/:(\w+)/g, '{$1}')] ??= {})[method.toLowerCase()] = describeRoute(key);
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Playhead', version: process.env.PLAYHEAD_VERSION ?? 'unbuilt' },
    servers: [{ url: '/api/v1' }],
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { Refusal: { description: 'Why not.', content: { 'application/json': { schema: ERROR_SCHEMA } } } },
    },
  };
}
