/**
 * How far apart two pixels are, from 0 to 255. Green counts double: it carries most of the brightness, and
 * under subpixel antialiasing it is the sample in the middle of the pixel.
 */
export function contrast(a: number, b: number): number {
  const red = Math.abs((a & 255) - (b & 255));
  const green = Math.abs(((a >> 8) & 255) - ((b >> 8) & 255));
  const blue = Math.abs(((a >> 16) & 255) - ((b >> 16) & 255));
  return (red + 2 * green + blue) >> 2;
}
