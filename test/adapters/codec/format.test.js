import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeFrame } from '../../../src/adapters/codec/decode.ts';
import { crop, paste } from '../../../src/domain/pixels/bitmap.ts';
import { decodeBySpecification } from './reference-decoder.js';
import { photo, plain } from './scenery.js';
import { record, sizes, stories } from './stories.js';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

// Users have chains like this one on their disks. Never regenerate it: a new format gets a file of its own.
describe('a committed chain of format 1', () => {
  const { frames, video } = JSON.parse(readFileSync(new URL('format-1.json', import.meta.url), 'utf8'));
  const records = frames.map((frame) => Buffer.from(frame.record, 'base64'));
  const exact = frames.slice(0, -1).map((frame) => frame.sha256);

  it('decodes to its known hashes', async () => {
    const decoded = await Promise.all(exact.map((_, frame) => decodeFrame(records.slice(0, frame + 1))));
    expect(decoded.map(({ data }) => sha256(data))).toEqual(exact);
  });

  // JPEG decoders may round differently, so the last frame's hash was taken with its video blanked.
  it('decodes its video closely, and all around it exactly', async () => {
    const bitmap = await decodeFrame(records);
    const shown = photo(video, 2).data;
    const error = crop(bitmap, video).data.reduce((sum, byte, at) => sum + Math.abs(byte - shown[at]), 0);
    expect(error / shown.length).toBeLessThan(4);
    paste(bitmap, { ...plain(video, 0), ...video });
    expect(sha256(bitmap.data)).toBe(frames.at(-1).sha256);
  });

  it('gives the same hashes by the specification', () => {
    expect(decodeBySpecification(records.slice(0, -1)).map(sha256)).toEqual(exact);
  });
});

it('what the encoder writes can be read from the specification alone', async () => {
  const agrees = async (story) => {
    const { frames } = await record(story);
    const { chain, bitmap } = frames.findLast(({ video }) => video.length === 0);
    expect(sha256(decodeBySpecification(chain).at(-1))).toBe(sha256(bitmap.data));
  };
  await fc.assert(fc.asyncProperty(stories(sizes(260, 200), 8), agrees), { seed: 20261225, numRuns: 25 });
});
