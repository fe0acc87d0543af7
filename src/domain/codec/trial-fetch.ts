/**
 * Changes that cross one another, such as a moving crosshair's, cut a frame into far more pieces than they
 * have operations. No estimate foresees that, so now and then the encoder traces its chain as a decoder would.
 */
import { type ChainState, LOG_SIZE, LOG_SIZE_AT_TRIAL, TRIAL_STEPS } from './chain-state.ts';
import type { Operation } from './format.ts';
import { tracePieces } from './trace.ts';
import { WorkLimit, WorkLimitError } from './work-limit.ts';

/** Under a hundredth of what a decoder allows, which is the margin for what comes between two trials. */
const MAX_TRIAL_STEPS = 2 ** 20;
/** Rare enough to add little to a typed character. */
const OPERATIONS_BETWEEN_TRIALS = 32;
/** An entry is its frame, its rectangle, and for a copy its source frame and offset. */
const ENTRY_WORDS = 8;
const NOT_A_COPY = -1;

/** Notes a frame's operations. Gives the steps of the latest trial, or infinity if the chain must end. */
export function tracingSteps(state: ChainState, frame: number, operations: readonly Operation[]): number {
  const { operationLog, progress } = state;
  let size = progress[LOG_SIZE] ?? 0;
  progress[LOG_SIZE] = size + operations.length;
  if ((size + operations.length) * ENTRY_WORDS > operationLog.length) return Number.POSITIVE_INFINITY;
  for (const operation of operations) {
    const { x, y, width, height } = operation.rect;
    const source = operation.kind === 'copy' ? [operation.frame, operation.dx, operation.dy] : [NOT_A_COPY];
    operationLog.set([frame, x, y, width, height, ...source], size++ * ENTRY_WORDS);
  }
  if (frame > 0 && size - (progress[LOG_SIZE_AT_TRIAL] ?? 0) >= OPERATIONS_BETWEEN_TRIALS) {
    const limit = new WorkLimit(MAX_TRIAL_STEPS);
    try {
      tracePieces(loggedFrames(operationLog, size, frame + 1), state, limit);
    } catch (error) {
      if (error instanceof WorkLimitError) return Number.POSITIVE_INFINITY;
      throw error;
    }
    progress[LOG_SIZE_AT_TRIAL] = size;
    progress[TRIAL_STEPS] = limit.spent;
  }
  return progress[TRIAL_STEPS] ?? 0;
}

/** To a trace, all operations but copies are alike. */
function loggedFrames(log: Int32Array, size: number, frameCount: number): Operation[][] {
  const frames = Array.from({ length: frameCount }, (): Operation[] => []);
  for (let at = 0; at < size * ENTRY_WORDS; at += ENTRY_WORDS) {
    const word = (field: number): number => log[at + field] ?? 0;
    const rect = { x: word(1), y: word(2), width: word(3), height: word(4) };
    frames[word(0)]?.push(
      word(5) === NOT_A_COPY
        ? { kind: 'photo', rect }
        : { kind: 'copy', rect, frame: word(5), dx: word(6), dy: word(7) },
    );
  }
  return frames;
}
