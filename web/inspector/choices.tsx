import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

export interface Choice {
  readonly key: string;
  readonly content: ComponentChildren;
}

interface Props {
  readonly label: string;
  readonly class: string;
  readonly choices: readonly Choice[];
  readonly chosen: string | undefined;
  readonly onChoose: (key: string) => void;
}

/** Scrolls the list alone. `scrollIntoView` would move the page too. */
function reveal(list: HTMLElement, row: Element): void {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  list.scrollTop += Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom);
}

/** A list to choose one row of. The list itself holds the focus, so rows can come and go without taking it. */
export function Choices({ label, class: className, choices, chosen, onChoose }: Props) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const index = choices.findIndex(({ key }) => key === chosen);

  useLayoutEffect(() => {
    const row = document.getElementById(`${id}-${chosen}`);
    if (list.current && row) reveal(list.current, row);
  }, [id, chosen]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const moves: Record<string, number> = {
      ArrowDown: index + 1,
      ArrowUp: index - 1,
      Home: 0,
      End: choices.length - 1,
      Enter: Math.max(0, index),
    };
    const to = moves[event.key];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const choice = choices[to];
    if (choice) onChoose(choice.key);
  };

  return (
    <div
      ref={list}
      class={`choices ${className}`}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={index < 0 ? undefined : `${id}-${chosen}`}
      onKeyDown={onKeyDown}
    >
      {choices.map(({ key, content }) => (
        // biome-ignore lint/a11y/useFocusableInteractive: the list has the focus, and names its active row
        // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
        <div
          key={key}
          id={`${id}-${key}`}
          class="choice"
          role="option"
          aria-selected={key === chosen}
          onClick={() => onChoose(key)}
        >
          {content}
        </div>
      ))}
    </div>
  );
}
