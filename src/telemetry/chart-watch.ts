import { type AnyActorRef, type InspectionEvent, isMachineSnapshot } from 'xstate';
import type { ActorReport, Transition } from '../domain/inspection.ts';

/** For each actor, so that a busy one does not push out the history of a quiet one. */
const MOST_TRANSITIONS = 40;

interface Watched {
  events: number;
  lastEvent: string | null;
  states: string[];
  readonly transitions: Omit<Transition, 'actor'>[];
}

/** Follows every actor of a system for the inspector. It reads the type of an event, and nothing else of it. */
export class ChartWatch {
  readonly #watched = new WeakMap<object, Watched>();
  #transitions = 0;

  /** For `createActor`. */
  readonly inspect = (seen: InspectionEvent): void => {
    if (seen.type === '@xstate.event' && seen.event.type !== 'xstate.init') {
      const watched = this.#of(seen.actorRef);
      watched.events++;
      watched.lastEvent = seen.event.type;
    } else if (
      (seen.type === '@xstate.microstep' || seen.type === '@xstate.snapshot') &&
      isMachineSnapshot(seen.snapshot)
    ) {
      // Microsteps too, or a state that decides and is left at once would never show.
      this.#moved(this.#of(seen.actorRef), seen.event.type, seen.snapshot._nodes.map(({ id }) => id).sort());
    }
  };

  report(root: AnyActorRef): { actors: ActorReport[]; transitions: Transition[] } {
    const actors: ActorReport[] = [];
    const transitions: Transition[] = [];
    const visit = (actor: AnyActorRef, path: string, parent: string | null): void => {
      const { events, lastEvent, states, transitions: own } = this.#of(actor);
      const snapshot: unknown = actor.getSnapshot();
      const chart = isMachineSnapshot(snapshot) ? snapshot : undefined;
      actors.push({ path, parent, chart: chart?.machine.id ?? null, states, events, last_event: lastEvent });
      transitions.push(...own.map((transition) => ({ ...transition, actor: path })));
      for (const child of Object.values<AnyActorRef | undefined>(chart?.children ?? {})) {
        if (!child) continue;
        // An invocation with no id of its own is numbered by XState.
        const name =
          /^\d/.test(child.id) && typeof child.src === 'string' && !child.src.includes('.')
            ? child.src
            : child.id;
        visit(child, parent === null ? name : `${path}/${name}`, path);
      }
    };
    visit(root, 'daemon', null);
    return { actors, transitions: transitions.sort((a, b) => a.number - b.number) };
  }

  #of(actor: object): Watched {
    const watched = this.#watched.get(actor) ?? { events: 0, lastEvent: null, states: [], transitions: [] };
    this.#watched.set(actor, watched);
    return watched;
  }

  #moved(watched: Watched, event: string, to: string[]): void {
    const from = watched.states;
    if (from.length === to.length && from.every((id, index) => id === to[index])) return;
    watched.states = to;
    const transition = { number: ++this.#transitions, at: Date.now(), event, from, to };
    if (watched.transitions.push(transition) > MOST_TRANSITIONS) watched.transitions.shift();
  }
}
