import { type Chart, eventName } from './chart.ts';
import { Choices } from './choices.tsx';
import { timeOfDay } from './figures.ts';
import { changeOf } from './states.ts';
import type { Stepping } from './stepping.ts';

interface Props {
  readonly chart: Chart | undefined;
  readonly stepping: Stepping;
}

export function TransitionList({ chart, stepping }: Props) {
  const { transitions, chosen, hasEarlier, choose, back, forward } = stepping;
  const choices = transitions.toReversed().map((transition) => ({
    key: String(transition.number),
    content: (
      <>
        <span class="transition-event one-line">{eventName(chart, transition)}</span>{' '}
        <time class="muted">{timeOfDay(transition.at)}</time>{' '}
        <span class="transition-change muted one-line">{changeOf(transition)}</span>
      </>
    ),
  }));
  // A button that is disabled outright would drop the focus.
  return (
    <section class="panel inspector-part inspector-transitions">
      <header>
        <h2 class="heading">Transitions</h2>
        <button
          type="button"
          class="control"
          aria-label="Step back"
          title="Step back (←)"
          aria-disabled={!hasEarlier}
          onClick={back}
        >
          ←
        </button>
        <button
          type="button"
          class="control"
          aria-label="Step forward"
          title="Step forward (→)"
          aria-disabled={!chosen}
          onClick={forward}
        >
          →
        </button>
        <button
          type="button"
          class="control"
          title="Back to the present (Esc)"
          aria-pressed={!chosen}
          onClick={() => choose(undefined)}
        >
          Live
        </button>
      </header>
      <Choices
        label="Transitions"
        class="transition-list"
        choices={choices}
        chosen={chosen && String(chosen.number)}
        onChoose={(key) => choose(transitions.find(({ number }) => String(number) === key))}
      />
      {choices.length === 0 && <p class="inspector-empty muted">Only a chart has transitions.</p>}
    </section>
  );
}
