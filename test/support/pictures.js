import sharp from 'sharp';
import { TextReader } from '../../src/adapters/text/reader.ts';

export async function toBitmap(image) {
  const { data, info } = await sharp(image).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: new Uint8Array(data) };
}

export async function sizeOf(image) {
  const { width, height, format } = await sharp(image).metadata();
  return { width, height, format };
}

/** What an encoded picture shows, read by a reader that has seen nothing before. */
export async function textIn(image) {
  const reader = new TextReader();
  const lines = await reader.read({ bitmap: await toBitmap(image) });
  await reader.rest();
  return lines.map(({ text }) => text).join('\n');
}
