import type { ActorReport } from '../../src/domain/inspection.ts';
import { Choices } from './choices.tsx';
import { nest } from './nesting.ts';
import { summarise } from './states.ts';

interface Props {
  readonly actors: readonly ActorReport[];
  readonly chosen: string;
  readonly onChoose: (path: string) => void;
}

export function ActorTree({ actors, chosen, onChoose }: Props) {
  const rows = nest(
    actors,
    ({ path }) => path,
    ({ parent }) => parent,
  );
  const choices = rows.map(({ item: { path, chart, states, events }, depth }) => ({
    key: path,
    content: (
      <>
        <span class={`actor-name ${chart ? 'has-chart' : ''}`} style={{ '--depth': depth }}>
          {path.slice(path.lastIndexOf('/') + 1)}
        </span>{' '}
        {chart ? (
          <span class="actor-state one-line">{summarise(states)}</span>
        ) : (
          <span class="actor-events">{events === 1 ? '1 event' : `${events.toLocaleString()} events`}</span>
        )}
      </>
    ),
  }));
  return (
    <section class="panel inspector-part inspector-actors">
      <header>
        <h2 class="heading">Actors</h2>
      </header>
      <Choices label="Actors" class="actor-tree" choices={choices} chosen={chosen} onChoose={onChoose} />
    </section>
  );
}
