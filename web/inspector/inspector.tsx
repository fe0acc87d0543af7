import './inspector.css';
import type { Inspection } from '../../src/domain/inspection.ts';
import { address, go } from '../address.ts';
import { withQuery } from '../api.ts';
import { Message, Notice } from '../notice.tsx';
import { usePolling } from '../polling.ts';
import { useWatched } from '../watched.ts';
import { ActorTree } from './actor-tree.tsx';
import { ActorView } from './actor-view.tsx';
import type { Charts } from './chart.ts';
import { Counters } from './counters.tsx';
import { Traces } from './traces.tsx';

/** Often enough to read as live. What happens between two polls is in the list of transitions. */
const POLL_MS = 500;
const ROOT_ACTOR = 'daemon';

export function Inspector() {
  const query = new URL(useWatched(address), location.origin).searchParams;
  const path = query.get('actor') ?? ROOT_ACTOR;
  const trace = query.get('trace') ?? undefined;
  const inspection = usePolling<Inspection>('/page/inspector', POLL_MS);
  const charts = usePolling<Charts>('/assets/charts.json');
  const error = inspection.error ?? charts.error;

  if (!inspection.value || !charts.value)
    return error ? (
      <Notice title="The daemon cannot be inspected" isProblem>
        <Message text={error} />
      </Notice>
    ) : (
      <Notice title="Looking inside…" />
    );

  const { actors, transitions, traces, counters } = inspection.value;
  const actor = actors.find((one) => one.path === path);
  const choose = (change: { actor: string } | { trace: string }): void =>
    go(withQuery('/inspector', { actor: path, trace, ...change }), 'step');
  return (
    <div class="inspector">
      {error && (
        <p class="inspector-stale" role="alert">
          This is the last that was seen. {error}
        </p>
      )}
      <div class="inspector-machines">
        <ActorTree actors={actors} chosen={path} onChoose={(chosen) => choose({ actor: chosen })} />
        <ActorView
          key={path}
          path={path}
          actor={actor}
          chart={actor?.chart ? charts.value[actor.chart] : undefined}
          transitions={transitions.filter((transition) => transition.actor === path)}
        />
      </div>
      <Traces traces={traces} chosen={trace} onChoose={(chosen) => choose({ trace: chosen })} />
      <Counters counters={counters} />
    </div>
  );
}
