import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';

export async function decodePicture(source) {
  const { data, info } = await sharp(source).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data: new Uint8Array(data) };
}

const fontSettings = (lcd) => `<fontconfig><include>/etc/fonts/fonts.conf</include><match target="font">
  <edit name="rgba" mode="assign"><const>${lcd ? 'rgb' : 'none'}</const></edit></match></fontconfig>`;

/**
 * A page as Chromium draws it. `lcd` turns on subpixel antialiasing, and `fractional` places glyphs between
 * pixels, as macOS and GTK 4 do.
 */
export async function renderPage(html, options = {}) {
  const { width = 1000, height = 700, scale = 1, lcd = false, fractional = false } = options;
  const folder = await mkdtemp(join(tmpdir(), 'afterimage-page-'));
  try {
    await writeFile(join(folder, 'page.html'), `<!doctype html><meta charset="utf-8">${html}`);
    await writeFile(join(folder, 'fonts.conf'), fontSettings(lcd));
    const flags = [
      '--headless',
      '--disable-gpu',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--no-first-run',
      '--hide-scrollbars',
      `--user-data-dir=${join(folder, 'profile')}`,
      `--window-size=${width},${height}`,
      `--force-device-scale-factor=${scale}`,
      `--screenshot=${join(folder, 'page.png')}`,
      lcd ? '--enable-lcd-text' : '--disable-lcd-text',
      `--${fractional ? 'enable' : 'disable'}-font-subpixel-positioning`,
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ];
    const env = { PATH: process.env.PATH, HOME: folder, FONTCONFIG_FILE: join(folder, 'fonts.conf') };
    await promisify(execFile)('chromium', [...flags, `file://${join(folder, 'page.html')}`], { env });
    return await decodePicture(join(folder, 'page.png'));
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
