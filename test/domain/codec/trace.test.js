import { expect, it } from 'vitest';
import { tracePieces } from '../../../src/domain/codec/trace.ts';
import { WorkLimit } from '../../../src/domain/codec/work-limit.ts';

const SIZE = { width: 100, height: 100 };
const rows = (y, height) => ({ x: 0, y, width: 100, height });
const photo = (rect) => ({ kind: 'photo', rect });
const trace = (...frames) => tracePieces(frames, SIZE, WorkLimit.forReading());

it('what was painted over is not needed', () => {
  const [top, bottom, cover] = [rows(0, 50), rows(50, 50), rows(0, 50)].map(photo);
  const visible = trace([top, bottom], [cover]);
  expect([top, bottom, cover].map((operation) => visible.has(operation))).toEqual([false, true, true]);
});

it('two scrolls add up to one move from the key frame', () => {
  const key = photo(rows(0, 100));
  const scroll = (frame) => [{ kind: 'copy', rect: rows(0, 90), frame, dx: 0, dy: 10 }, photo(rows(90, 10))];
  expect(trace([key], scroll(0), scroll(1)).get(key)).toEqual([{ rect: rows(20, 80), dx: 0, dy: -20 }]);
});

it('a copy from an older frame skips the frames in between', () => {
  const [key, between] = [photo(rows(0, 100)), photo(rows(0, 100))];
  const visible = trace([key], [between], [{ kind: 'copy', rect: rows(0, 100), frame: 0, dx: 0, dy: 0 }]);
  expect([visible.has(key), visible.has(between)]).toEqual([true, false]);
});
