import './timeline.css';
import { useMemo, useRef } from 'preact/hooks';
import { address } from '../address.ts';
import { Link } from '../link.tsx';
import { Message, Notice } from '../notice.tsx';
import { ForgetLink } from '../privacy/forget-link.tsx';
import { useWatched } from '../watched.ts';
import { AppsChart } from './apps-chart.tsx';
import type { ShownDay } from './day.ts';
import { DayPicker } from './day-picker.tsx';
import { EmptyDay } from './empty-day.tsx';
import { Hits } from './hits.tsx';
import { isSearching, show } from './moves.ts';
import { placeOf } from './place.ts';
import { type Position, positionOf } from './position.ts';
import { Scrubber } from './scrubber.tsx';
import { SearchForm } from './search-form.tsx';
import { useDay } from './use-day.ts';
import { useFindings } from './use-findings.ts';
import { Viewer } from './viewer.tsx';

function MonitorChoice({ day, position }: { day: ShownDay; position: Position }) {
  return (
    <select
      class="control"
      aria-label="Monitor"
      value={position.monitor.name}
      onChange={({ currentTarget }) =>
        show({ kind: 'moment', at: position.at, monitor: currentTarget.value })
      }
    >
      {day.monitors.map(({ name }) => (
        <option key={name} value={name}>
          Monitor: {name}
        </option>
      ))}
    </select>
  );
}

export function Timeline() {
  const here = useWatched(address);
  const { target, search } = useMemo(() => placeOf(here), [here]);
  const { day, isCurrent, error, catchUp } = useDay(target);
  const found = useFindings(search);
  const { findings } = found;
  const spans = useMemo(
    () => findings?.hits.map((hit) => ({ start: hit.first_seen, end: hit.last_seen })) ?? [],
    [findings],
  );

  // While another day is on its way, what is up stays up.
  const last = useRef<Position | undefined>(undefined);
  if (day && isCurrent) last.current = positionOf(day, target);
  const problem = target.kind === 'nowhere' ? target.why : isCurrent ? undefined : error;
  const position = problem ? undefined : last.current;

  const stepThroughHits = (by: 1 | -1): void => {
    const ids = [...new Set(findings?.hits.map((hit) => hit.frame_id))];
    const index = target.kind === 'frame' ? ids.indexOf(target.id) : -1;
    const id = ids[index < 0 ? 0 : index + by];
    if (id !== undefined) show({ kind: 'frame', id }, index < 0 ? 'jump' : 'step');
  };

  // A forget knows no window filter and no partial words, so it would not erase what such a search lists.
  const canForget =
    findings !== undefined &&
    findings.total > 0 &&
    !findings.loose &&
    !found.isStale &&
    search.title.trim() === '';

  return (
    <div class="timeline">
      <aside class="panel side">
        <div class="side-top">
          {day && <DayPicker day={day} />}
          {day && position && day.monitors.length > 1 && <MonitorChoice day={day} position={position} />}
          <SearchForm search={search} apps={day?.apps.map(({ app }) => app) ?? []} onStep={stepThroughHits} />
          {canForget && <ForgetLink wish={{ ...search, q: findings.q }}>Forget these…</ForgetLink>}
        </div>
        {isSearching(search) && (
          <div class="side-found">
            <Hits found={found} search={search} day={day} frameId={position?.frame.id} />
          </div>
        )}
        {day && <AppsChart day={day} />}
      </aside>
      {problem && (
        <Notice title="This cannot be shown" isProblem>
          <Message text={problem} />
          {here !== '/timeline' && <Link to="/timeline">Go to the latest frame</Link>}
        </Notice>
      )}
      {day && position && (
        <>
          <Viewer day={day} position={position} marking={findings ?? {}} />
          <Scrubber key={day.start} day={day} position={position} hits={spans} catchUp={catchUp} />
        </>
      )}
      {day && isCurrent && !position && !problem && <EmptyDay day={day} />}
    </div>
  );
}
