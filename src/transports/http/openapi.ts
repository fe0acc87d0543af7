import { z } from 'zod';
import { ROUTES } from '../../operations/catalog.ts';
import { FORMATS } from './tables.ts';

type Route = (typeof ROUTES)[number];

const asJson = (schema: unknown): object => ({ 'application/json': { schema } });

const tableParameters = (views: readonly string[]): object[] => [
  { name: 'format', in: 'query', schema: { type: 'string', enum: [...FORMATS, ...views], default: 'json' } },
  {
    name: 'fields',
    in: 'query',
    schema: { type: 'string', description: 'Dotted paths in an item, with commas.' },
  },
];

function success({ method, operation: { output, tabular, givesFile } }: Route): object {
  if (method === 'WS') return { 101: { description: 'A WebSocket of JSON text frames.' } };
  if (!output && !givesFile) return { 204: { description: 'Success.' } };
  if (!output)
    return { 200: { description: 'The picture.', content: { 'image/jpeg': {}, 'image/png': {} } } };
  const { $schema: _, ...schema } = z.toJSONSchema(output);
  const tables = tabular ? { 'text/csv': {}, 'text/tab-separated-values': {} } : {};
  return { 200: { description: 'Success.', content: { ...asJson(schema), ...tables } } };
}

function describe(route: Route): object {
  const { method, path, operation } = route;
  const { properties, required = [] } = operation.schema;
  const inPath = (name: string): boolean => path.split('/').includes(`:${name}`);
  const inBody = (name: string): boolean => method !== 'GET' && method !== 'WS' && !inPath(name);
  const entries = Object.entries(properties);
  const body = entries.filter(([name]) => inBody(name));
  const parameters = entries
    .filter(([name]) => !inBody(name))
    .map(([name, schema]) => ({
      name,
      in: inPath(name) ? 'path' : 'query',
      required: required.includes(name),
      schema,
    }));
  const place = operation.routes?.indexOf(route.route) ?? 0;
  return {
    operationId: place > 0 ? `${operation.name}-${place + 1}` : operation.name,
    summary: operation.title,
    description: operation.description,
    security: operation.access === 'none' ? [] : undefined,
    parameters: [...parameters, ...(operation.tabular ? tableParameters(operation.viewNames) : [])],
    requestBody:
      body.length > 0
        ? {
            content: asJson({
              type: 'object',
              properties: Object.fromEntries(body),
              required: required.filter(inBody),
            }),
          }
        : undefined,
    responses: {
      ...success(route),
      default: {
        description: 'The cause and the way out.',
        content: asJson({ $ref: '#/components/schemas/Error' }),
      },
    },
  };
}

/** The OpenAPI document of every route, from the operations' own declarations. */
export function openApi(version: string): object {
  const paths: Record<string, object> = {};
  for (const route of ROUTES) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = {
      ...paths[path],
      [route.method === 'WS' ? 'get' : route.method.toLowerCase()]: describe(route),
    };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Afterimage', version },
    servers: [{ url: '/' }],
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: {
        key: { type: 'http', scheme: 'bearer', description: 'From `afterimage auth token`.' },
      },
      schemas: { Error: { type: 'object', properties: { error: { type: 'string' } }, required: ['error'] } },
    },
  };
}
