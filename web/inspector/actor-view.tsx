import { useLayoutEffect } from 'preact/hooks';
import type { ActorReport, Transition } from '../../src/domain/inspection.ts';
import { Notice } from '../notice.tsx';
import { type Chart, edgesTaken } from './chart.ts';
import { ChartPicture } from './chart-picture.tsx';
import { timeOfDay } from './figures.ts';
import { summarise } from './states.ts';
import { type Stepping, useStepping } from './stepping.ts';
import { TransitionList } from './transition-list.tsx';

interface Props {
  readonly path: string;
  readonly actor: ActorReport | undefined;
  readonly chart: Chart | undefined;
  readonly transitions: readonly Transition[];
}

/** Nothing else in this view uses these keys, so they work wherever the focus is. */
function useSteppingKeys({ back, forward, choose }: Stepping): void {
  useLayoutEffect(() => {
    const keys: Record<string, () => void> = {
      ArrowLeft: back,
      ArrowRight: forward,
      Escape: () => choose(undefined),
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      const isField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
      if (!isField && !event.altKey && !event.ctrlKey && !event.metaKey) keys[event.key]?.();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  });
}

function NoChart({ path, actor }: Pick<Props, 'path' | 'actor'>) {
  if (!actor) return <Notice title={`${path} is not running`} />;
  return (
    <Notice title={`${path} has no chart`}>
      <p>It is a table of handlers, a callback or a promise.</p>
      {actor.last_event !== null && (
        <p>
          Its last event was <code>{actor.last_event}</code>.
        </p>
      )}
    </Notice>
  );
}

/** One actor's chart, lit as it is now or as a chosen transition left it. */
export function ActorView({ path, actor, chart, transitions }: Props) {
  const stepping = useStepping(transitions);
  useSteppingKeys(stepping);
  const { chosen } = stepping;
  const states = chosen?.to ?? actor?.states ?? [];
  const step = chosen ?? transitions.at(-1);
  return (
    <>
      <section class="panel inspector-part inspector-chart" aria-label="Chart">
        <header>
          <h2>{path}</h2>
          <p class="actor-state one-line" aria-live={chosen ? 'polite' : 'off'}>
            {summarise(states)}
          </p>
          <p class={`chart-moment ${chosen ? 'is-past' : ''}`}>
            {chosen ? `As at ${timeOfDay(chosen.at)}` : 'Now'}
          </p>
        </header>
        {chart ? (
          <ChartPicture chart={chart} states={states} taken={step ? edgesTaken(chart, step) : []} />
        ) : (
          <NoChart path={path} actor={actor} />
        )}
      </section>
      <TransitionList chart={chart} stepping={stepping} />
    </>
  );
}
