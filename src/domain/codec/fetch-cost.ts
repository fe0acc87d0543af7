/**
 * Estimates what fetching a frame will cost, so that a chain ends before its last frame gets slow.
 * The weights are microseconds of decoding, fitted to profiles of 1080p screens. Only their ratios matter.
 */
import { area, type Size } from '../pixels/rect.ts';
import { COLUMNS, countOf, type Dictionary, INSTRUCTIONS, PIXELS } from './dictionary.ts';
import type { Operation } from './format.ts';

const PER_FETCH = 200;
/** Two thirds of this is the system handing over fresh pages, since the daemon gives freed frames back to it. */
const PER_FRAME_PIXEL = 0.0028;
const PER_RECORD = 8;
const PER_OPERATION = 2;
const PER_TRACING_STEP = 0.004;
const PER_INSTRUCTION = 0.02;
const PER_COLUMN = 0.014;
const PER_INK_PIXEL = 0.016;
const PER_PHOTO_PIXEL = 0.016;
const PER_VIDEO_PIXEL = 0.01;

/** Painting the wanted frame, which happens once however long the chain is. */
export function paintingCost(size: Size): number {
  return PER_FETCH + area(size) * PER_FRAME_PIXEL;
}

/** The decoder rebuilds the whole dictionary. */
export function dictionaryCost(dictionary: Dictionary): number {
  return (
    countOf(dictionary, INSTRUCTIONS) * PER_INSTRUCTION +
    countOf(dictionary, COLUMNS) * PER_COLUMN +
    countOf(dictionary, PIXELS) * PER_INK_PIXEL
  );
}

/** As if some of every photo stayed in view for the rest of the chain. */
export function recordCost(operations: readonly Operation[]): number {
  return operations.reduce(
    (sum, { kind, rect }) => sum + PER_OPERATION + (kind === 'photo' ? area(rect) * PER_PHOTO_PIXEL : 0),
    PER_RECORD,
  );
}

export function tracingCost(steps: number): number {
  return steps * PER_TRACING_STEP;
}

/** Only the newest picture of a video is decoded. */
export function videoCost(size: Size): number {
  return area(size) * PER_VIDEO_PIXEL;
}
