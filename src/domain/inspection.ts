import { z } from 'zod';

/** What the inspector shows. It is names, times and counts: never what an event carried, nor a chart's context. */

/** The ids of the state nodes that are active, such as `capture.open.polling.on`, ancestors included. */
const activeStates = z.array(z.string());

const actorSchema = z.object({
  /** Its name under the root, such as `capture`, or a path below that, such as `capture/camera`. */
  path: z.string(),
  /** Null for the root, whose path is `daemon`. */
  parent: z.string().nullable(),
  /** The id of its machine. Null for a table of handlers, a callback or a promise. */
  chart: z.string().nullable(),
  states: activeStates,
  /** How many events it has received, and the type of the last. */
  events: z.int(),
  last_event: z.string().nullable(),
});

const transitionSchema = z.object({
  /** Rises by one with each transition of any actor. */
  number: z.int(),
  at: z.number(),
  actor: z.string(),
  event: z.string(),
  from: activeStates,
  to: activeStates,
});

const spanSchema = z.object({
  span_id: z.string(),
  /** It may be a span of the caller's, which is not here. */
  parent_id: z.string().nullable(),
  name: z.string(),
  /** Unix milliseconds, with fractions. */
  started_at: z.number(),
  duration_ms: z.number(),
  /** The code of the fault that ended it. */
  error: z.string().nullable(),
  attributes: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])),
});

export const inspectionSchema = z.object({
  actors: z.array(actorSchema),
  /** The latest of each actor, oldest first. */
  transitions: z.array(transitionSchema),
  /** Newest first. The first span of each is its root, and the rest follow by their start. */
  traces: z.array(z.object({ trace_id: z.string(), spans: z.array(spanSchema) })),
  /** A `total` only rises while the daemon runs. A `level` rises and falls. */
  counters: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      kind: z.enum(['total', 'level']),
      unit: z.string(),
      value: z.number(),
    }),
  ),
});

export type Inspection = z.output<typeof inspectionSchema>;
export type ActorReport = Inspection['actors'][number];
export type Transition = Inspection['transitions'][number];
export type RecentTrace = Inspection['traces'][number];
export type FinishedSpan = RecentTrace['spans'][number];
export type Counter = Inspection['counters'][number];
