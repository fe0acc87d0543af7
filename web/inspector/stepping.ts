import { useState } from 'preact/hooks';
import type { Transition } from '../../src/domain/inspection.ts';

export interface Stepping {
  /** Oldest first. They stand still while one is chosen, as the daemon keeps only the latest. */
  readonly transitions: readonly Transition[];
  /** Undefined when live. */
  readonly chosen: Transition | undefined;
  readonly hasEarlier: boolean;
  choose(transition: Transition | undefined): void;
  back(): void;
  /** Past the last transition is the present. */
  forward(): void;
}

export function useStepping(latest: readonly Transition[]): Stepping {
  const [held, setHeld] = useState<{ transitions: readonly Transition[]; chosen: Transition }>();
  const transitions = held?.transitions ?? latest;
  // The present is what the last transition left, so the first step back is to the one before it.
  const index = held ? transitions.indexOf(held.chosen) : transitions.length - 1;
  const choose = (chosen: Transition | undefined): void => setHeld(chosen && { transitions, chosen });
  return {
    transitions,
    chosen: held?.chosen,
    hasEarlier: index > 0,
    choose,
    back: () => void (index > 0 && choose(transitions[index - 1])),
    forward: () => choose(transitions[index + 1]),
  };
}
