import type { Counter } from '../../src/domain/inspection.ts';
import { quantity } from './figures.ts';

const KINDS = [
  { kind: 'level', heading: 'At present' },
  { kind: 'total', heading: 'Since the daemon started' },
];

function Tile({ counter: { name, title, value, unit } }: { readonly counter: Counter }) {
  const [number, suffix] = quantity(value, unit);
  return (
    <div class="counter" title={name}>
      <dt class="muted">{title}</dt>
      <dd>
        {number} <small class="muted">{suffix}</small>
      </dd>
    </div>
  );
}

export function Counters({ counters }: { readonly counters: readonly Counter[] }) {
  return (
    <section class="panel inspector-counters" aria-label="Counters">
      {KINDS.filter(({ kind }) => counters.some((counter) => counter.kind === kind)).map(
        ({ kind, heading }) => (
          <div key={kind}>
            <h2 class="heading">{heading}</h2>
            <dl>
              {counters
                .filter((counter) => counter.kind === kind)
                .map((counter) => (
                  <Tile key={counter.name} counter={counter} />
                ))}
            </dl>
          </div>
        ),
      )}
    </section>
  );
}
