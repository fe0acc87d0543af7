import './chart.css';
import './lighting.css';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Chart, type Edge, namesIn } from './chart.ts';

interface Props {
  readonly chart: Chart;
  readonly states: readonly string[];
  readonly taken: readonly Edge[];
}

function light(picture: Element, { states, taken }: Omit<Props, 'chart'>): void {
  for (const state of picture.querySelectorAll('[data-state]'))
    state.classList.toggle('is-active', namesIn(state.getAttribute('data-state') ?? '', states).length > 0);
  const numbers = new Set(taken.map(({ number }) => String(number)));
  for (const part of picture.querySelectorAll('[data-transitions]')) {
    const own = part.getAttribute('data-transitions')?.split(' ') ?? [];
    part.classList.toggle(
      'is-taken',
      own.some((number) => numbers.has(number)),
    );
  }
}

/** The picture comes ready drawn from the build. Only its classes change. */
export function ChartPicture({ chart, states, taken }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    frame.current?.replaceChildren(
      new DOMParser().parseFromString(chart.svg, 'image/svg+xml').documentElement,
    );
  }, [chart.svg]);
  useLayoutEffect(() => {
    if (frame.current) light(frame.current, { states, taken });
  });
  return <div class="chart-frame" ref={frame} />;
}
