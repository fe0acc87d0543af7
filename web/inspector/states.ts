import type { Transition } from '../../src/domain/inspection.ts';

const innermost = (states: readonly string[]): string[] =>
  states.filter((id) => !states.some((other) => other.startsWith(`${id}.`)));

const keyOf = (id: string): string => id.slice(id.lastIndexOf('.') + 1);

/** The innermost states by name, such as "active, off" or "16 up, attended". */
export function summarise(states: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const key of innermost(states).map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts].map(([key, count]) => (count > 1 ? `${count} ${key}` : key)).join(', ');
}

/** What a transition left and entered, without the regions that stayed as they were. */
export function changeOf({ from, to }: Transition): string {
  const left = summarise(from.filter((id) => !to.includes(id)));
  const entered = summarise(to.filter((id) => !from.includes(id)));
  return `${left} → ${entered}`.trim();
}
