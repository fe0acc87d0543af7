import { randomBytes } from 'node:crypto';
import {
  type Context,
  isSpanContextValid,
  ROOT_CONTEXT,
  type Span as SdkSpan,
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  trace,
} from '@opentelemetry/api';
import { toFault } from '../domain/fault.ts';
import type { Properties } from '../domain/reports/events.ts';
import type { Trace } from '../domain/request.ts';
import { RecentTraces, type TraceKind } from './recent-traces.ts';

export interface SpanPlan {
  readonly name: string;
  readonly parent?: Trace;
  /** Fixed names and counts only: never an argument, a title or a message. */
  readonly attributes?: Properties;
  readonly kind?: 'SERVER' | 'CLIENT';
  /** For the outermost span in this process, which is a `call` unless this says otherwise. */
  readonly rootOf?: TraceKind;
  /** Never leaves the machine, for a client that has opted out. Its children inherit that. */
  readonly localOnly?: boolean;
  readonly startedAt?: number;
}

export const recentTraces = new RecentTraces();

/** Unix milliseconds with fractions. `timeOrigin` alone would fall behind each time the machine sleeps. */
export function preciseNow(): number {
  const precise = performance.timeOrigin + performance.now();
  return precise + Math.round((Date.now() - precise) / 1000) * 1000;
}

export function contextOf(parent: Trace | undefined): Context {
  return parent ? trace.setSpanContext(ROOT_CONTEXT, parent) : ROOT_CONTEXT;
}

/** A caller's W3C `traceparent`. One that is malformed begins a new trace, as the standard says. */
export function parseTraceparent(header: unknown): Trace | undefined {
  const form = /^(?:00(?=.{53}$)|(?!00|ff)[\da-f]{2})-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?:-|$)/;
  const [, traceId = '', spanId = '', flags = ''] =
    (typeof header === 'string' && form.exec(header.trim())) || [];
  const parent = { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
  return isSpanContextValid(parent) ? parent : undefined;
}

/** Kept in memory for the inspector, and handed to the SDK as well when there is a collector. */
export class Span {
  readonly trace: Trace;
  readonly #plan: SpanPlan;
  readonly #startedAt: number;
  readonly #exported: SdkSpan | undefined;
  readonly #attributes: Record<string, string | number | boolean> = {};
  #error: string | null = null;

  constructor(plan: SpanPlan) {
    const { name, parent, kind = 'INTERNAL', startedAt = preciseNow() } = plan;
    const localOnly = plan.localOnly || parent?.localOnly;
    this.#plan = plan;
    this.#startedAt = startedAt;
    this.#exported = localOnly
      ? undefined
      : trace
          .getTracer('afterimage')
          .startSpan(name, { kind: SpanKind[kind], startTime: startedAt }, contextOf(parent));
    const given = this.#exported?.spanContext();
    // With no SDK, the API hands the parent back.
    this.trace =
      given && isSpanContextValid(given) && given.spanId !== parent?.spanId
        ? { traceId: given.traceId, spanId: given.spanId, traceFlags: given.traceFlags }
        : {
            traceId: parent?.traceId ?? randomBytes(16).toString('hex'),
            spanId: randomBytes(8).toString('hex'),
            traceFlags: TraceFlags.NONE,
            localOnly,
          };
    this.set(plan.attributes ?? {});
  }

  set(attributes: Properties): void {
    for (const [name, value] of Object.entries(attributes))
      if (value !== undefined) this.#attributes[name] = value;
  }

  /** By its kind alone, since messages can quote titles and queries. */
  fail(type: string): void {
    this.#error = type;
    this.set({ 'error.type': type });
    this.#exported?.setStatus({ code: SpanStatusCode.ERROR });
  }

  /** Gives its length in milliseconds. */
  end(endedAt = preciseNow()): number {
    const { name, parent, rootOf = 'call' } = this.#plan;
    const duration_ms = Math.max(0, endedAt - this.#startedAt);
    this.#exported?.setAttributes(this.#attributes).end(this.#startedAt + duration_ms);
    const span = {
      span_id: this.trace.spanId,
      parent_id: parent?.spanId ?? null,
      name,
      started_at: this.#startedAt,
      duration_ms,
      error: this.#error,
      attributes: this.#attributes,
    };
    recentTraces.add(this.trace.traceId, span, !parent || parent.isRemote ? rootOf : undefined);
    return duration_ms;
  }
}

export async function traced<T>(plan: SpanPlan, work: (span: Span) => Promise<T>): Promise<T> {
  const span = new Span(plan);
  try {
    return await work(span);
  } catch (error) {
    span.fail(toFault(error).code);
    throw error;
  } finally {
    span.end();
  }
}
