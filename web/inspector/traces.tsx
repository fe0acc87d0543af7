import './traces.css';
import { useRef } from 'preact/hooks';
import type { RecentTrace } from '../../src/domain/inspection.ts';
import { Notice } from '../notice.tsx';
import { Choices } from './choices.tsx';
import { extentOf } from './extent.ts';
import { duration, timeOfDay } from './figures.ts';
import { Waterfall } from './waterfall.tsx';

interface Props {
  readonly traces: readonly RecentTrace[];
  readonly chosen: string | undefined;
  readonly onChoose: (id: string) => void;
}

/** The chosen trace, or else the newest at first sight. It stays when newer ones come, and when the daemon drops it. */
function useShown({ traces, chosen }: Omit<Props, 'onChoose'>): RecentTrace | undefined {
  const shown = useRef<RecentTrace | undefined>(undefined);
  const id = chosen ?? (shown.current ?? traces[0])?.trace_id;
  shown.current = [...traces, shown.current].find((trace) => trace?.trace_id === id);
  return shown.current;
}

function TraceRow({ trace }: { readonly trace: RecentTrace }) {
  const { start, length } = extentOf(trace);
  const [root] = trace.spans;
  return (
    <>
      <span class="one-line">{root?.name}</span> <span class="span-duration">{duration(length)}</span>{' '}
      <span class="muted one-line">
        <time>{timeOfDay(start)}</time> ·{' '}
        {trace.spans.length === 1 ? '1 span' : `${trace.spans.length} spans`}
      </span>{' '}
      {root?.error && <span class="fault">{root.error}</span>}
    </>
  );
}

export function Traces({ traces, chosen, onChoose }: Props) {
  const shown = useShown({ traces, chosen });
  const listed = shown && !traces.includes(shown) ? [...traces, shown] : traces;
  const choices = listed.map((trace) => ({ key: trace.trace_id, content: <TraceRow trace={trace} /> }));
  return (
    <div class="inspector-traces">
      <section class="panel inspector-part">
        <header>
          <h2 class="heading">Traces</h2>
        </header>
        <Choices
          label="Traces"
          class="trace-list"
          choices={choices}
          chosen={shown?.trace_id}
          onChoose={onChoose}
        />
      </section>
      {shown ? (
        <Waterfall key={shown.trace_id} trace={shown} onExplore={() => onChoose(shown.trace_id)} />
      ) : (
        <section class="panel inspector-part">
          <Notice title={chosen ? 'That trace is no longer kept' : 'No traces yet'}>
            <p>Each call makes a trace, and the daemon keeps the latest in memory.</p>
          </Notice>
        </section>
      )}
    </div>
  );
}
