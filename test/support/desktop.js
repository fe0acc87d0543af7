import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { VirtualDesktop } from '../../src/adapters/virtual-desktop/desktop.ts';
import { eventually } from './eventually.js';

/** A desktop that is stopped after the test. */
export async function startDesktop(options) {
  const desktop = await VirtualDesktop.start(options);
  onTestFinished(() => desktop.stop());
  return desktop;
}

export function type(desktop, text) {
  return desktop.xdotool('type', '--delay', '20', text);
}

/** Types a command whose output alone has the text, and which leaves nothing else in the terminal. */
export function showInTerminal(desktop, text) {
  const file = join(desktop.home, 'shown');
  writeFileSync(file, `\x1b[H\x1b[2J${text}\n`);
  return type(desktop, 'cat shown\n');
}

let pages = 0;

/** Opens a page in a real Chromium window with no toolbar, and gives the window's id. */
export async function openPage(desktop, title, body, { size = '900,600', scale = 1 } = {}) {
  const name = join(desktop.home, `page-${pages++}`);
  writeFileSync(`${name}.html`, `<!doctype html><meta charset="utf-8"><title>${title}</title>${body}`);
  await desktop.launch('chromium', [
    ...(process.getuid() === 0 ? ['--no-sandbox', '--test-type'] : []),
    ...['--no-first-run', '--disable-gpu', '--disable-background-networking', '--disable-component-update'],
    ...['--disable-sync', '--disable-features=Translate', '--autoplay-policy=no-user-gesture-required'],
    ...[`--user-data-dir=${name}`, `--window-size=${size}`, '--window-position=20,20'],
    ...[`--force-device-scale-factor=${scale}`, `--app=file://${name}.html`],
  ]);
  return desktop.focus(`^${title}$`);
}

/** Puts a window somewhere until it stays, as the window manager moves windows when monitors come and go. */
export function place(desktop, id, x, y) {
  return eventually(async () => {
    await desktop.xdotool('windowmove', String(id), String(x), String(y));
    await desktop.run('sleep', '0.5');
    const left = Number(
      /X=(-?\d+)/.exec(await desktop.xdotool('getwindowgeometry', '--shell', String(id)))[1],
    );
    expect(Math.abs(left - x)).toBeLessThan(10);
  });
}
