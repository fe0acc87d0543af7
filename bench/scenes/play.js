import { join } from 'node:path';
import sharp from 'sharp';
import { progress } from '../progress.js';

/** With the screenshot and the reading of the truth, a settled screen stays up for about 1.2 s. */
const HOLD_MS = 1050;

/** Acts out a scene, and describes each settled screen. With a `folder`, it saves their pictures there. */
export async function play({ stage, steps }, folder) {
  const screens = [];
  for (const [index, { kind, act }] of steps.entries()) {
    progress(`screen ${index + 1} of ${steps.length}`);
    await act(stage);
    await stage.hold(HOLD_MS);
    const at = new Date().toISOString();
    const file = `${`${index + 1}`.padStart(3, '0')}.png`;
    const [truth] = await Promise.all([stage.truth(), folder && save(stage, join(folder, file))]);
    screens.push({ file, kind, at, ...truth });
  }
  return screens;
}

async function save(stage, path) {
  const { data, width, height } = await stage.screenshot();
  // The lightest compression, to take as little as possible from the cores that the daemon runs on.
  await sharp(data, { raw: { width, height, channels: 3 } })
    .png({ compressionLevel: 1 })
    .toFile(path);
}
