import { join } from 'node:path';
import sharp from 'sharp';
import { timedRun } from '../measures/timed-run.js';

const [WIDTH, HEIGHT] = [2560, 1080];

/** Fractal noise, lit from the side, has detail at every scale, as a photograph of hills has. */
const LANDSCAPE = `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH / 2}" height="${HEIGHT / 2}">
  <filter id="hills" x="0" y="0" width="1" height="1">
    <feTurbulence type="fractalNoise" baseFrequency="0.007" numOctaves="7" seed="11" result="height"/>
    <feDiffuseLighting surfaceScale="28" result="light"><feDistantLight azimuth="235" elevation="38"/></feDiffuseLighting>
    <feColorMatrix in="height" values="1.2 0 0 0 -0.15  0.6 0.4 0 0 0  0 0 0.9 0 -0.2  0 0 0 0 1"/>
    <feBlend in2="light" mode="multiply"/>
  </filter>
  <rect width="100%" height="100%" filter="url(#hills)"/>
</svg>`;

/** Makes a flight over a landscape, with sensor grain, in which every pixel changes in every frame. */
export async function makeVideo(folder) {
  const [still, file] = ['landscape.png', 'flight.mp4'];
  await sharp(Buffer.from(LANDSCAPE))
    .resize(WIDTH, HEIGHT)
    .png({ compressionLevel: 1 })
    .toFile(join(folder, still));
  const filters = [
    'loop=-1:1',
    "crop=1280:720:x='n*5.3':y='180+150*sin(n/45)'",
    'format=yuv420p',
    'noise=alls=5:allf=t',
  ];
  const input = ['-framerate', '24', '-i', still, '-vf', filters.join(','), '-frames:v', '240'];
  const encoding = ['-c:v', 'libx264', '-preset', 'ultrafast', '-crf', '25'];
  await timedRun(['ffmpeg', '-v', 'error', ...input, ...encoding, file], { cwd: folder });
  return file;
}
