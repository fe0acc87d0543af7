import { randomUUID } from 'node:crypto';
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { Fault, toFault } from '../../domain/fault.ts';
import type { Trace } from '../../domain/request.ts';
import { ROUTES } from '../../operations/catalog.ts';
import { authorise } from '../../operations/dispatcher.ts';
import type { Caller, Operation } from '../../operations/operation.ts';
import { readJsonBody } from './body.ts';
import { callerOf, type RestOptions, STATUS } from './callers.ts';
import { corsHeaders } from './guards.ts';
import { openApi } from './openapi.ts';
import { servePage } from './page.ts';
import { inRouteSpan } from './span.ts';
import { parseShape, reshape } from './tables.ts';

type Env = { Bindings: HttpBindings; Variables: { caller: Caller } };

/** A thousand frames with a dense screen of text each fit twice over. */
const MAX_BODY_BYTES = 32 * 1024 * 1024;
/** For a route that needs no key, where anybody may make us read it. */
const MAX_KEYLESS_BODY_BYTES = 1024 * 1024;
/** An open page asks every few seconds, and counts as one client that stays. */
const PAGE_LINGER_MS = 10_000;
const REQUEST_ID = 'x-screenpipe-request-id';

async function bodyOf({ req, env }: Context<Env>, { access }: Caller): Promise<object> {
  const most = access === 'full' ? MAX_BODY_BYTES : MAX_KEYLESS_BODY_BYTES;
  const body =
    req.method === 'GET' || req.method === 'HEAD' ? {} : ((await readJsonBody(env.incoming, most)) ?? {});
  if (typeof body === 'object' && !Array.isArray(body)) return body;
  throw new Fault('invalid_arguments', 'The body must be a JSON object.');
}

async function serve(
  context: Context<Env>,
  operation: Operation,
  { dispatcher, onRequest }: RestOptions,
  { requestId, trace }: { requestId: string; trace?: Trace },
): Promise<Response> {
  const { req } = context;
  const caller = context.get('caller');
  // Before the body, which a caller with no key has no right to make us read.
  authorise(operation, caller);
  const { token: _, ...query } = req.query();
  const shape = operation.tabular ? parseShape(query, operation.viewNames) : undefined;
  const dispatch = {
    operation,
    arguments: { ...query, ...(await bodyOf(context, caller)), ...req.param() },
    caller,
    requestId,
    trace,
    signal: req.raw.signal,
  };
  const over = onRequest();
  const { value, file, view } = await dispatcher
    .dispatch(dispatch)
    .finally(caller.transport === 'page' ? () => setTimeout(over, PAGE_LINGER_MS).unref() : over);
  if (file) return context.body(new Uint8Array(file.bytes), 200, file.headers);
  if (value === undefined) return context.body(null, 204);
  if (!shape) return context.json(value);
  const viewed = view(shape.format);
  if (viewed !== undefined) return context.text(viewed);
  const { body, headers } = reshape(value, shape);
  return context.body(body, 200, headers);
}

function handle(
  context: Context<Env>,
  { operation, path }: (typeof ROUTES)[number],
  options: RestOptions,
): Promise<Response> {
  const { req } = context;
  const given = req.header(REQUEST_ID) ?? '';
  const requestId = /^[\w-]{1,100}$/.test(given) ? given : randomUUID();
  context.header(REQUEST_ID, requestId);
  if (operation.quiet) return serve(context, operation, options, { requestId });
  const call = { method: req.method, route: path, requestId, traceparent: req.header('traceparent') };
  return inRouteSpan(call, (trace) => serve(context, operation, options, { requestId, trace }));
}

/** The REST API: the routes that the operations declare, and their description. */
export function createApp(options: RestOptions): Hono<Env> {
  const app = new Hono<Env>({ strict: false });
  app.use(async (context, next) => {
    const { incoming } = context.env;
    options.dispatcher.requests++;
    context.set('caller', callerOf(incoming, options));
    const headers = {
      'Cache-Control': 'no-store',
      'X-Content-Type-Options': 'nosniff',
      ...corsHeaders(incoming.headers),
    };
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
    return context.req.method === 'OPTIONS' ? context.body(null, 204) : next();
  });
  servePage(app);
  for (const route of ROUTES) {
    const { method, path } = route;
    if (method !== 'WS') app.on(method, path, (context) => handle(context, route, options));
    else
      app.get(path, (context) =>
        context.json({ error: `${path} is a WebSocket. Connect to it as one.` }, 426),
      );
  }
  app.get('/openapi.json', (context) => context.json(openApi(options.version)));
  app.get('/openapi.yaml', async (context) => {
    const { stringify } = await import('yaml');
    return context.body(stringify(openApi(options.version), { aliasDuplicateObjects: false }), 200, {
      'Content-Type': 'application/yaml',
    });
  });
  app.notFound(({ req }) => {
    throw new Fault(
      'not_found',
      `There is no route ${req.method} ${req.path.slice(0, 100)}. /openapi.json lists them all.`,
    );
  });
  app.onError((error, context) => {
    const { code, message } = toFault(error);
    return context.json(
      { error: message, frame_id: Number(context.req.param('frame_id')) || undefined },
      STATUS[code],
    );
  });
  return app;
}
