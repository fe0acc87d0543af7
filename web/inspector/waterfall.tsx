import { useState } from 'preact/hooks';
import type { FinishedSpan, RecentTrace } from '../../src/domain/inspection.ts';
import { Choices } from './choices.tsx';
import { extentOf } from './extent.ts';
import { duration, timeOfDay } from './figures.ts';
import { nest } from './nesting.ts';

interface Props {
  readonly trace: RecentTrace;
  readonly onExplore: () => void;
}

/** As many as theme.css has. */
const SERIES = 8;
/** More would crowd their labels in a narrow window. */
const MOST_TICKS = 5;

/** Round times from zero, short of the end. */
function ticksOver(length: number): number[] {
  if (length <= 0) return [0];
  const power = 10 ** Math.floor(Math.log10(length / MOST_TICKS));
  const step = power * ([1, 2, 5].find((factor) => factor * power * MOST_TICKS >= length) ?? 10);
  return Array.from({ length: Math.ceil(length / step) }, (_, index) => index * step);
}

function SpanDetails({ span, start }: { readonly span: FinishedSpan; readonly start: number }) {
  const facts = [
    ['start', `${timeOfDay(span.started_at)} (+${duration(span.started_at - start)})`],
    ['duration', duration(span.duration_ms)],
    ...(span.error === null ? [] : [['error', span.error]]),
    ...Object.entries(span.attributes),
  ];
  return (
    <section class="span-details" aria-label="Span">
      <h3>{span.name}</h3>
      <dl>
        {facts.map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>{String(value)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function Waterfall({ trace, onExplore }: Props) {
  const [chosen, setChosen] = useState<string>();
  const { start, length } = extentOf(trace);
  const span = trace.spans.find(({ span_id }) => span_id === chosen) ?? trace.spans[0];
  const share = (ms: number): string => `${length > 0 ? (100 * ms) / length : 0}%`;
  const ticks = ticksOver(length);
  const rows = nest(
    trace.spans,
    ({ span_id }) => span_id,
    ({ parent_id }) => parent_id,
  );
  const choices = rows.map(({ item: { span_id, name, started_at, duration_ms, error }, depth }) => ({
    key: span_id,
    content: (
      <>
        <span class="span-name one-line" style={{ '--depth': depth }} title={name}>
          {name} {error !== null && <span class="fault">{error}</span>}
        </span>{' '}
        <span class="span-track">
          <span
            class="span-bar"
            style={{
              left: share(started_at - start),
              width: share(duration_ms),
              background: error === null ? `var(--series-${depth % SERIES})` : 'var(--danger)',
            }}
          />
        </span>
        <span class="span-duration">{duration(duration_ms)}</span>
      </>
    ),
  }));
  const choose = (key: string): void => {
    setChosen(key);
    onExplore();
  };
  return (
    <section
      class="panel inspector-part inspector-waterfall"
      aria-label="Waterfall"
      style={{ '--tick': share(ticks[1] ?? length) }}
    >
      <header>
        <h2 class="one-line">{trace.spans[0]?.name}</h2>
        <p class="trace-id muted one-line">{trace.trace_id}</p>
      </header>
      <div class="span-axis muted" aria-hidden="true">
        <div>
          {ticks.map((tick) => (
            <span key={tick} style={{ left: share(tick) }}>
              {duration(tick)}
            </span>
          ))}
        </div>
      </div>
      <Choices label="Spans" class="span-list" choices={choices} chosen={span?.span_id} onChoose={choose} />
      {span && <SpanDetails span={span} start={start} />}
    </section>
  );
}
