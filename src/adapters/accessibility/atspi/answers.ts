import type { Rect } from '../../../domain/pixels/rect.ts';
import { isTimeout, type Ref } from './bus.ts';

const NULL_PATH = '/org/a11y/atspi/null';
/** GTK puts what it has not laid out at the least integer. */
const FARTHEST = 2 ** 30;

/** For an object that has gone, or lacks the interface. Silence is still thrown, as it says that the application hangs. */
export function optional<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (isTimeout(error)) throw error;
    return undefined;
  });
}

export function asText(answer: unknown): string {
  return typeof answer === 'string' ? answer : '';
}

export function asNumbers(answer: unknown): number[] {
  return Array.isArray(answer) ? answer.map(Number) : [];
}

export function asRecord(answer: unknown): Readonly<Record<string, unknown>> {
  return typeof answer === 'object' && answer !== null ? { ...answer } : {};
}

export function asRef(answer: unknown): Ref | undefined {
  const [name, path] = Array.isArray(answer) ? answer.map(asText) : [];
  return name && path && path !== NULL_PATH ? [name, path] : undefined;
}

export function asRefs(answer: unknown): Ref[] {
  return Array.isArray(answer) ? answer.map(asRef).filter((ref) => ref !== undefined) : [];
}

export function asRect(answer: unknown): Rect | undefined {
  const [x = 0, y = 0, width = 0, height = 0] = asNumbers(answer);
  return width > 0 && height > 0 && Math.abs(x) < FARTHEST ? { x, y, width, height } : undefined;
}
