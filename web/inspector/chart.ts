import type { Transition } from '../../src/domain/inspection.ts';

/** A transition in a machine's definition, as scripts/charts.js lists it. */
export interface Edge {
  /** What the picture's arrows and labels call it. */
  readonly number: number;
  readonly source: string;
  /** Null when the event is handled in place. */
  readonly target: string | null;
  /** Its type. It is empty for an eventless transition. */
  readonly event: string;
  /** The type as people read it, such as "after retry". */
  readonly name: string;
}

export interface Chart {
  readonly svg: string;
  readonly transitions: readonly Edge[];
}

export type Charts = Readonly<Record<string, Chart>>;

/** In a state's id, it stands for the name of any one of several like regions. */
const EACH = '*';

/** The names that make this drawn state one of these real ones. A state that is drawn for itself gives `*`. */
export function namesIn(drawn: string, states: readonly string[]): string[] {
  const [before = '', after] = drawn.split(EACH);
  if (after === undefined) return states.includes(drawn) ? [EACH] : [];
  return states
    .filter((id) => id.startsWith(before) && id.endsWith(after))
    .map((id) => id.slice(before.length, id.length - after.length))
    .filter((name) => name !== '' && !name.includes('.'));
}

/** The edges of the active states, with those of a shared region repeated for each name. */
function edgesFrom(chart: Chart, states: readonly string[]): Edge[] {
  return chart.transitions.flatMap((edge) =>
    namesIn(edge.source, states).map((name) => {
      if (name === EACH) return edge;
      const named = (text: string): string => text.replace(EACH, name);
      const { source, target, event } = edge;
      return { ...edge, source: named(source), target: target && named(target), event: named(event) };
    }),
  );
}

/**
 * The edges that explain a transition. The daemon reports an eventless step by itself, under the event that led up to
 * it, so an eventless edge is the answer when none of the event's own is.
 */
export function edgesTaken(chart: Chart, { event, from, to }: Transition): Edge[] {
  const fitting = edgesFrom(chart, from).filter(
    ({ source, target }) =>
      target !== null && to.includes(target) && (!from.includes(target) || !to.includes(source)),
  );
  const own = fitting.filter((edge) => edge.event === event);
  return own.length > 0 ? own : fitting.filter((edge) => edge.event === '');
}

/** XState's own events have long types, which the chart has short names for. */
export function eventName(chart: Chart | undefined, transition: Transition): string {
  const [edge] = chart ? edgesTaken(chart, transition) : [];
  return edge?.name ?? transition.event.replace(/^xstate\./, '');
}
