import type { NewMemory } from '../notes.ts';

export type Cleaner = (text: string) => string;

/** Deeper JSON than this is no note of where a memory came from, and would overflow the stack. */
const DEEPEST = 64;

/** Every string of a JSON value. Each is cleaned with its key before it, which may say that it is a password. */
export function cleanJson(value: unknown, clean: Cleaner, key = '', depth = 0): unknown {
  if (typeof value === 'string' || typeof value === 'number') {
    const label = `${clean(key)}: "`;
    const cleaned = clean(`${label}${value}"`);
    if (cleaned === `${label}${value}"`) return value;
    return cleaned.startsWith(label) ? cleaned.slice(label.length).replace(/"$/, '') : cleaned;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= DEEPEST) return clean(JSON.stringify(value));
  if (Array.isArray(value)) return value.map((item) => cleanJson(item, clean, key, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [clean(name), cleanJson(item, clean, name, depth + 1)]),
  );
}

/** A memory, or a change to one, with each field that it has cleaned. */
export function cleanMemory<Given extends Partial<NewMemory>>(memory: Given, clean: Cleaner): Given {
  const { content, source, tags, sourceContext } = memory;
  return {
    ...memory,
    ...(content !== undefined && { content: clean(content) }),
    ...(source !== undefined && { source: clean(source) }),
    ...(tags !== undefined && { tags: tags.map(clean) }),
    sourceContext: cleanJson(sourceContext, clean),
  };
}
