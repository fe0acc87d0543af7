import { createHash, randomUUID, timingSafeEqual } from 'node:crypto';
import { type Context, Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { Fault, type FaultCode, toFault } from '../../domain/fault.ts';
import type { Settings } from '../../domain/settings/resolve.ts';
import { OPERATIONS } from '../../operations/catalog.ts';
import type { Dispatcher } from '../../operations/dispatcher.ts';
import type { Operation } from '../../operations/operation.ts';

export interface AppOptions {
  readonly dispatcher: Dispatcher;
  readonly keys: () => readonly string[];
  readonly settings: () => Settings;
  /** Gives the function to call when that request is over. */
  readonly onRequest: () => () => void;
}

const STATUS: Record<FaultCode, ContentfulStatusCode> = {
  invalid_arguments: 400,
  unauthorized: 403,
  not_found: 404,
  timeout: 408,
  cancelled: 408,
  invalid_state: 409,
  gone: 410,
  paused: 409,
  locked: 409,
  invalid_setting: 500,
  internal: 500,
  unsupported_platform: 501,
  upstream: 502,
  no_display: 503,
  unavailable: 503,
};

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

function hasKey({ req }: Context, keys: readonly string[]): boolean {
  const given = /^Bearer +(.+)$/i.exec(req.header('authorization') ?? '')?.[1] ?? req.query('token');
  const digest = (key: string): Buffer => createHash('sha256').update(key).digest();
  return given !== undefined && keys.some((key) => timingSafeEqual(digest(key), digest(given)));
}

/** A page can make the browser call a local port, under its own name by rebinding DNS, or across origins. */
function refuseWebPages({ req }: Context): void {
  const [host = '', origin] = [req.header('host'), req.header('origin')];
  if (!LOOPBACK_HOST.test(host))
    throw new Fault('unauthorized', 'unauthorized: call this server as 127.0.0.1 or localhost.');
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new Fault('unauthorized', 'unauthorized: web pages of other origins may not call this server.');
  }
}

async function serve(context: Context, operation: Operation, options: AppOptions): Promise<Response> {
  const { req } = context;
  const requestId = randomUUID();
  const caller = {
    id: requestId,
    transport: 'rest',
    authenticated: hasKey(context, options.keys()),
    settings: options.settings(),
  } as const;
  const over = options.onRequest();
  const { value, file } = await options.dispatcher
    .dispatch({
      operation,
      arguments: { ...req.query(), ...req.param() },
      caller,
      requestId,
      signal: req.raw.signal,
    })
    .finally(over);
  return file ? context.body(new Uint8Array(file.bytes), 200, file.headers) : context.json(value);
}

/** The REST API: one route for each operation that declares one. */
export function createApp(options: AppOptions): Hono {
  const app = new Hono({ strict: false });
  app.use((context, next) => {
    context.header('Cache-Control', 'no-store');
    context.header('X-Content-Type-Options', 'nosniff');
    refuseWebPages(context);
    return next();
  });
  const routes = OPERATIONS.flatMap((operation) =>
    operation.route ? [{ operation, ...operation.route }] : [],
  );
  for (const { operation, method, path } of routes)
    app.on(method, path, (context) => serve(context, operation, options));
  app.notFound(() => {
    throw new Fault(
      'not_found',
      `There is no such route. There are: ${routes.map(({ method, path }) => `${method} ${path}`).join(', ')}.`,
    );
  });
  app.onError((error, context) => {
    const { code, message } = toFault(error);
    return context.json({ error: message }, STATUS[code]);
  });
  return app;
}
