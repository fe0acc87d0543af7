import { type Attributes, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { toFault } from '../domain/fault.ts';
import type { Call } from '../domain/request.ts';

type Trace = Call['trace'];

/**
 * Runs work in a span under `parent`. With no exporter this costs next to nothing. A failure is recorded by its
 * code alone, since messages can quote titles and queries.
 */
export async function traced<T>(
  name: string,
  parent: Trace,
  attributes: Attributes,
  work: (trace: Trace) => Promise<T>,
): Promise<T> {
  const context = parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
  const span = trace.getTracer('afterimage').startSpan(name, { attributes }, context);
  try {
    return await work(span.isRecording() ? span.spanContext() : undefined);
  } catch (error) {
    span.setAttribute('error.type', toFault(error).code).setStatus({ code: SpanStatusCode.ERROR });
    throw error;
  } finally {
    span.end();
  }
}
