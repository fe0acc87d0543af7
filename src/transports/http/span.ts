import { toFault } from '../../domain/fault.ts';
import type { Trace } from '../../domain/request.ts';
import { recordDuration } from '../../telemetry/metrics.ts';
import { parseTraceparent, Span } from '../../telemetry/tracing.ts';
import { STATUS } from './callers.ts';

export interface RouteCall {
  readonly method: string;
  readonly route: string;
  readonly requestId: string;
  readonly traceparent: string | undefined;
}

/** Serves a route in a span by the conventions for HTTP. A path or a query can hold the user's words, so only the route is named. */
export async function inRouteSpan(
  { method, route, requestId, traceparent }: RouteCall,
  serve: (trace: Trace) => Promise<Response>,
): Promise<Response> {
  const known = { 'http.request.method': method, 'http.route': route, 'url.scheme': 'http' };
  const span = new Span({
    name: `${method} ${route}`,
    kind: 'SERVER',
    parent: parseTraceparent(traceparent),
    attributes: { ...known, 'url.path': route, 'afterimage.request_id': requestId },
  });
  const end = (status: number): void => {
    const outcome = {
      'http.response.status_code': status,
      'error.type': status >= 500 ? String(status) : undefined,
    };
    span.set(outcome);
    if (outcome['error.type']) span.fail(outcome['error.type']);
    recordDuration('http.server.request.duration', span.end(), { ...known, ...outcome });
  };
  try {
    const response = await serve(span.trace);
    end(response.status);
    return response;
  } catch (error) {
    end(STATUS[toFault(error).code]);
    throw error;
  }
}
