/** Made-up screens: seeded text, photos and noise, built from the same parts as real ones. */
import { createBitmap, crop, paste, pixelWords } from '../../../src/domain/pixels/bitmap.ts';
import { intersect, whole } from '../../../src/domain/pixels/rect.ts';

export const LINE_HEIGHT = 18;
const GLYPH_HEIGHT = 13;

/** Gives whole numbers below its argument. */
export function seeded(seed) {
  let state = (Math.imul(seed, 0x9e3779b1) ^ 0x5bd1e995) | 1;
  return (below) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * below);
  };
}

export const rgb = (red, green, blue) => (0xff << 24) | (blue << 16) | (green << 8) | red;

export function plain(size, colour) {
  const bitmap = createBitmap(size);
  pixelWords(bitmap).fill(colour);
  return bitmap;
}

function generate(size, colourAt) {
  const bitmap = createBitmap(size);
  const words = pixelWords(bitmap);
  for (let y = 0, at = 0; y < size.height; y++) {
    for (let x = 0; x < size.width; x++) words[at++] = colourAt(x, y);
  }
  return bitmap;
}

export function noise(size, seed) {
  const random = seeded(seed);
  return generate(size, () => rgb(random(256), random(256), random(256)));
}

/** Two colours at random: flat enough to pass for text, with no shape twice. */
export function dither(size, seed) {
  const random = seeded(seed);
  return generate(size, () => (random(2) ? rgb(0, 0, 0) : rgb(255, 255, 255)));
}

export function photo(size, seed) {
  const random = seeded(seed);
  const wave = (at, period) => Math.round(120 + 100 * Math.sin(at / period + seed)) + random(6);
  return generate(size, (x, y) => rgb(wave(x, 37), wave(y, 23), wave(x + y, 51)));
}

export function gradient(size, seed) {
  const random = seeded(seed);
  const [across, down] = [random(3), random(3)];
  return generate(size, (x, y) => rgb((x * across + y * down) & 255, (y * down) & 255, 90));
}

const FONT = Array.from({ length: 30 }, (_, letter) => {
  const random = seeded(letter + 1000);
  const top = random(3) * 2;
  const bottom = random(5) === 0 ? GLYPH_HEIGHT : 10;
  const ink = (row) => (row >= top && row < bottom && random(5) < 3 ? 1 + random(4) : 0);
  return Array.from({ length: 3 + random(6) }, () =>
    Array.from({ length: GLYPH_HEIGHT }, (_, row) => ink(row)),
  );
});

/** Darkens the pixels under one letter, and gives its width. */
export function writeLetter(bitmap, letter, left, top) {
  const words = pixelWords(bitmap);
  const glyph = FONT[letter % FONT.length];
  for (const [column, levels] of glyph.entries()) {
    for (let row = 0; row < GLYPH_HEIGHT; row++) {
      const [x, y, level] = [left + column, top + row, levels[row]];
      if (level === 0 || x >= bitmap.width || y >= bitmap.height) continue;
      words[y * bitmap.width + x] = rgb(200 - level * 45, 190 - level * 45, 210 - level * 45);
    }
  }
  return glyph.length;
}

/** Lines of random words. Some letters touch, as they do in real text. */
export function page(size, seed, background = rgb(255, 255, 255)) {
  const bitmap = plain(size, background);
  const random = seeded(seed);
  for (let y = 2; y < size.height; y += LINE_HEIGHT) {
    const end = size.width - 12 - random(size.width / 4);
    for (let x = 4; x < end; x += random(5) === 0 ? 5 : Math.min(1, random(8))) {
      x += writeLetter(bitmap, random(FONT.length), x, y);
    }
  }
  return bitmap;
}

export function clone(bitmap) {
  return crop(bitmap, whole(bitmap));
}

/** Shows `content` in `pane`, scrolled by `left` and `top`. Whatever falls outside either is left out. */
export function show(screen, pane, content, left = 0, top = 0) {
  const placed = { x: pane.x - left, y: pane.y - top, width: content.width, height: content.height };
  const inPane = intersect(placed, pane);
  const visible = inPane && intersect(inPane, whole(screen));
  if (!visible) return;
  const patch = crop(content, { ...visible, x: visible.x - placed.x, y: visible.y - placed.y });
  paste(screen, { ...patch, x: visible.x, y: visible.y });
}
