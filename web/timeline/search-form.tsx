import { useEffect, useRef, useState } from 'preact/hooks';
import { Icon } from '../icon.tsx';
import { isTyping } from './keys.ts';
import { amendSearch } from './moves.ts';
import { NO_SEARCH, type Search } from './place.ts';
import { RANGES } from './ranges.ts';

const CUSTOM = 'Between…';

/** A time as a date field holds it: local, and with no zone. */
function forField(time: string): string {
  const at = Date.parse(time);
  if (Number.isNaN(at)) return '';
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

function TimeField({ name, label, value }: { name: 'from' | 'to'; label: string; value: string }) {
  const change = (local: string): void => {
    const at = Date.parse(local);
    amendSearch({ [name]: Number.isNaN(at) ? '' : new Date(at).toISOString() });
  };
  return (
    <label>
      {label}
      <input
        type="datetime-local"
        class="control"
        defaultValue={forField(value)}
        onChange={({ currentTarget }) => change(currentTarget.value)}
      />
    </label>
  );
}

function Filters({ search, apps }: { search: Search; apps: readonly string[] }) {
  const [wantsCustom, setWantsCustom] = useState(false);
  const preset = RANGES.find(({ from, to }) => from === search.from && to === search.to);
  const range = wantsCustom || !preset ? CUSTOM : preset.title;
  const choose = (title: string): void => {
    const { from, to } = RANGES.find((choice) => choice.title === title) ?? NO_SEARCH;
    setWantsCustom(title === CUSTOM);
    amendSearch({ from, to });
  };
  return (
    <div class="filters">
      <label>
        App
        <input
          class="control"
          list="apps"
          placeholder="Any app"
          value={search.app}
          onInput={({ currentTarget }) => amendSearch({ app: currentTarget.value })}
        />
      </label>
      <datalist id="apps">
        {apps.map((app) => (
          <option key={app} value={app} />
        ))}
      </datalist>
      <label>
        Window
        <input
          class="control"
          placeholder="Words of its title"
          value={search.title}
          onInput={({ currentTarget }) => amendSearch({ title: currentTarget.value })}
        />
      </label>
      <label>
        When
        <select class="control" value={range} onChange={({ currentTarget }) => choose(currentTarget.value)}>
          {[...RANGES.map(({ title }) => title), CUSTOM].map((title) => (
            <option key={title}>{title}</option>
          ))}
        </select>
      </label>
      {range === CUSTOM && (
        <>
          <TimeField name="from" label="From" value={search.from} />
          <TimeField name="to" label="To" value={search.to} />
        </>
      )}
    </div>
  );
}

interface Props {
  readonly search: Search;
  /** To suggest. */
  readonly apps: readonly string[];
  /** Goes to the next hit, or the one before. */
  readonly onStep: (by: 1 | -1) => void;
}

export function SearchForm({ search, apps, onStep }: Props) {
  const field = useRef<HTMLInputElement>(null);
  const [isOpened, setIsOpened] = useState(false);
  // A filter that is at work is never hidden.
  const isFiltered = [search.app, search.title, search.from, search.to].some(Boolean);
  useEffect(() => void (isFiltered && setIsOpened(true)), [isFiltered]);
  const toggle = (): void => {
    setIsOpened(!isOpened);
    if (isFiltered) amendSearch({ ...NO_SEARCH, q: search.q });
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== '/' || isTyping(event)) return;
      event.preventDefault();
      field.current?.select();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    // An input method uses these keys to choose a word.
    if (event.isComposing || !['Enter', 'ArrowDown', 'ArrowUp'].includes(event.key)) return;
    event.preventDefault();
    onStep(event.key === 'ArrowUp' || event.shiftKey ? -1 : 1);
  };
  const label = isFiltered ? 'Clear the filters' : 'Filters';
  return (
    <search class="search-form">
      <div class="search-field">
        <Icon name="search" />
        <input
          ref={field}
          type="search"
          class="control"
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder="Search all you have seen"
          spellcheck={false}
          value={search.q}
          onInput={({ currentTarget }) => amendSearch({ q: currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <button
          type="button"
          class={isOpened ? 'control square accented' : 'control square'}
          aria-label={label}
          title={label}
          aria-expanded={isOpened}
          onClick={toggle}
        >
          <Icon name="filter" />
        </button>
      </div>
      {isOpened && <Filters search={search} apps={apps} />}
    </search>
  );
}
