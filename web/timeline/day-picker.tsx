import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from '../icon.tsx';
import type { ShownDay } from './day.ts';
import { show } from './moves.ts';
import { dayName, startOfDay } from './place.ts';

/** While a year is being typed, the field goes through the years 2, 20 and 202. */
const FIRST_DAY = '1970-01-01';

/** The arrows pass over days on which nothing was recorded. */
export function DayPicker({ day }: { readonly day: ShownDay }) {
  const toDay = (at: number | null) => (at === null ? undefined : () => show({ kind: 'day', at }));
  const pick = (name: string): void => {
    const at = startOfDay(name);
    if (name >= FIRST_DAY && !Number.isNaN(at)) show({ kind: 'day', at });
  };
  const [shown, today] = [dayName(day.start), dayName(Date.now())];
  // Left to itself between days, so that a change elsewhere does not undo what is half typed.
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (field.current && field.current.value !== shown) field.current.value = shown;
  }, [shown]);
  return (
    <div class="day-picker">
      <IconButton name="left" label="Previous recorded day" action={toDay(day.earlier)} />
      <input
        ref={field}
        type="date"
        class="control"
        aria-label="Day"
        min={FIRST_DAY}
        onChange={({ currentTarget }) => pick(currentTarget.value)}
      />
      <IconButton name="right" label="Next recorded day" action={toDay(day.later)} />
      <button type="button" class="control" disabled={shown === today} onClick={() => pick(today)}>
        Today
      </button>
    </div>
  );
}
