import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeFrame } from '../../../src/adapters/codec/decode.ts';
import { encodeFrame } from '../../../src/adapters/codec/encode.ts';
import { createChainState } from '../../../src/domain/codec/chain-state.ts';
import { COLOURS } from '../../../src/domain/codec/dictionary.ts';
import { createSharedBitmap, crop } from '../../../src/domain/pixels/bitmap.ts';
import { whole } from '../../../src/domain/pixels/rect.ts';
import { Recording } from './recording.js';
import { clone, dither, noise, page, photo, plain, rgb, show, writeLetter } from './scenery.js';
import { record, sizes, stories } from './stories.js';

const SIZE = { width: 480, height: 320 };

function expectExact(arbitrary, numRuns) {
  const isExact = async (story) => {
    expect(await (await record(story)).inexactFrames()).toEqual([]);
  };
  return fc.assert(fc.asyncProperty(arbitrary, isExact), { seed: 20261225, numRuns });
}

describe('through random edits, scrolls, returns, video and resizes', () => {
  it('every frame of a tiny screen comes back', () => expectExact(stories(sizes(20, 20), 10), 150));

  it('every frame of a screen of any odd size comes back', () =>
    expectExact(stories(sizes(420, 300), 12), 50));

  it('every frame of a very wide or very tall screen comes back', () => {
    const extremes = [
      { width: 17_001, height: 35 },
      { width: 3, height: 16_500 },
      { width: 65_500, height: 1 },
    ];
    return expectExact(stories(fc.constantFrom(...extremes), 4), 4);
  });

  it('every frame of an ultrawide monitor comes back', () =>
    expectExact(stories(fc.constant({ width: 3440, height: 1440 }), 2), 1));
});

describe('at its limits', () => {
  it('a single pixel comes back', async () => {
    const recording = new Recording();
    for (const seed of [1, 2, 2]) await recording.add(noise({ width: 1, height: 1 }, seed));
    expect(await recording.inexactFrames()).toEqual([]);
  });

  it('a screen with more detail than the dictionary holds comes back', async () => {
    const size = { width: 640, height: 480 };
    const recording = new Recording();
    for (const screen of [page(size, 1), dither(size, 1), dither(size, 2), page(size, 1)])
      await recording.add(screen);
    expect(await recording.inexactFrames()).toEqual([]);
  });

  it('icons with more colours than two bytes can number come back', async () => {
    const screen = plain({ width: 900, height: 700 }, rgb(255, 255, 255));
    const icon = (number) => ({
      x: (number % 12) * 70,
      y: Math.floor(number / 12) * 70,
      width: 40,
      height: 40,
    });
    for (let number = 0; number < 60; number++) show(screen, icon(number), noise(icon(number), number));
    const recording = new Recording();
    await recording.add(screen);
    expect(recording.state.dictionary.counts[COLOURS]).toBeGreaterThan(2 ** 16);
    // The same colours as the last icon, in other columns.
    show(screen, icon(70), noise({ width: 39, height: 40 }, 59));
    expect((await recording.add(screen)).startsChain).toBe(false);
    expect(await recording.inexactFrames()).toEqual([]);
  });

  it('thousands of scattered changes come back', async () => {
    const screen = page(SIZE, 1);
    const recording = new Recording();
    await recording.add(screen);
    const changed = [];
    for (let at = 0; at < SIZE.width * SIZE.height; at += 67) {
      screen.data[at * 4] ^= 1;
      changed.push({ x: at % SIZE.width, y: Math.floor(at / SIZE.width), width: 1, height: 1 });
    }
    await recording.add(screen, { changed });
    expect(await recording.inexactFrames()).toEqual([]);
  });

  it('a crosshair, which cuts the frame into ever more pieces, ends its chain before that gets slow', async () => {
    const picture = photo(SIZE, 1);
    const screen = clone(picture);
    const state = createChainState(SIZE);
    let chain = [];
    let longest = 0;
    for (let step = 0; step < 300; step++) {
      show(screen, whole(SIZE), picture);
      show(screen, { x: (step * 37) % 480, y: 0, width: 1, height: 320 }, plain(SIZE, rgb(0, 0, 0)));
      show(screen, { x: 0, y: (step * 23) % 320, width: 480, height: 1 }, plain(SIZE, rgb(0, 0, 0)));
      const { record: bytes, startsChain } = await encodeFrame({
        state,
        bitmap: screen,
        changed: [whole(SIZE)],
        video: [],
      });
      chain = startsChain ? [bytes] : [...chain, bytes];
      longest = Math.max(longest, chain.length);
    }
    expect(longest).toBeGreaterThan(5);
    expect(longest).toBeLessThan(150);
    expect(Buffer.from((await decodeFrame(chain)).data).equals(screen.data)).toBe(true);
  });

  it('a size that cannot be stored is refused', () => {
    for (const size of [
      { width: 0, height: 5 },
      { width: 70_000, height: 5 },
      { width: 20_000, height: 20_000 },
    ]) {
      expect(() => createChainState(size)).toThrow(RangeError);
    }
  });
});

describe('video', () => {
  const player = { x: 101, y: 53, width: 240, height: 160 };

  async function playing() {
    // Shared, as the daemon's frames are, since sharp reads this memory directly.
    const screen = createSharedBitmap(SIZE);
    show(screen, whole(SIZE), page(SIZE, 1));
    const recording = new Recording();
    for (const seed of [1, 2, 3]) {
      show(screen, player, photo(player, seed));
      await recording.add(screen, { video: [player] });
    }
    return { screen, recording };
  }

  it('is small, and close to what was shown', async () => {
    const { screen, recording } = await playing();
    const { record: bytes, chain } = recording.frames.at(-1);
    expect(bytes.length).toBeLessThan((player.width * player.height) / 8);
    const shown = crop(screen, player).data;
    const error = crop(await decodeFrame(chain), player).data.reduce(
      (sum, byte, at) => sum + Math.abs(byte - shown[at]),
      0,
    );
    expect(error / shown.length).toBeLessThan(4);
  });

  it('costs nothing while it is paused', async () => {
    const { screen, recording } = await playing();
    expect((await recording.add(screen, { video: [player] })).record.length).toBeLessThan(8);
  });

  it('becomes exact when it is no longer marked, though no pixel changed', async () => {
    const { screen, recording } = await playing();
    await recording.add(screen, { changed: [player] });
    expect(await recording.inexactFrames()).toEqual([]);
  });

  it('is not the source of pixels that scroll out of it', async () => {
    const { screen, recording } = await playing();
    show(screen, whole(screen), recording.frames.at(-1).bitmap, 0, 40);
    await recording.add(screen, { video: [player] });
    expect(await recording.inexactFrames()).toEqual([]);
  });
});

describe('the state', () => {
  it('can be posted to another thread for every frame', async () => {
    const screen = page(SIZE, 1);
    const state = createChainState(SIZE);
    const recording = new Recording();
    for (let letter = 0; letter < 4; letter++) {
      writeLetter(screen, letter, 440 + letter * 9, 20);
      recording.state = structuredClone(state);
      expect((await recording.add(screen)).startsChain).toBe(letter === 0);
    }
    expect(await recording.inexactFrames()).toEqual([]);
  });

  it('starts a new chain after a call that failed halfway', async () => {
    const recording = new Recording();
    await recording.add(page(SIZE, 1));
    const failing = encodeFrame({
      state: recording.state,
      bitmap: page(SIZE, 2),
      changed: [null],
      video: [],
    });
    await expect(failing).rejects.toThrow(TypeError);
    expect((await recording.add(page(SIZE, 2))).startsChain).toBe(true);
  });

  it('refuses a frame of another size', async () => {
    const request = {
      state: createChainState(SIZE),
      bitmap: page({ width: 9, height: 9 }, 1),
      changed: [],
      video: [],
    };
    await expect(encodeFrame(request)).rejects.toThrow(RangeError);
  });

  it('carries nothing into the next chain, so an erased frame leaves no trace there', async () => {
    const recording = new Recording();
    await recording.add(page(SIZE, 1));
    const screen = page(SIZE, 2);
    show(screen, { ...SIZE, x: 0, y: 40 }, photo(SIZE, 1));
    const second = await recording.add(screen);
    expect(second.startsChain).toBe(true);
    expect(second.record).toEqual((await new Recording().add(screen)).record);
  });
});
