import { closeSync, constants, existsSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../until.js';

/** Media Copy: xterm sends its screen to the printer command, and draws nothing. */
const PRINT_SCREEN = '\x1b[i';
/** xterm's default margin, in pixels. */
const BORDER = 2;
/** Ample for the small commands that the scenes run. */
const COMMAND_MS = 150;

/** An xterm with a shell. */
export class TerminalWindow {
  id;
  #name;
  #grid;
  #device;
  #printout;

  static async open(desktop, { name, folder, columns, rows, x, y, font, size, background, foreground }) {
    const window = new TerminalWindow();
    window.#name = name;
    window.#grid = { columns, rows };
    window.#printout = join(desktop.home, `${name}.printout`);
    const ttyFile = join(desktop.home, `${name}.tty`);
    const resources = [
      `printerCommand: cat > ${window.#printout}.part && mv ${window.#printout}.part ${window.#printout}`,
      'printerAutoClose: true',
      'printAttributes: 0',
    ];
    const look = ['-fa', font, '-fs', `${size}`, '-bg', background, '-fg', foreground];
    await desktop.launch('xterm', [
      ...['-T', 'Terminal', '-geometry', `${columns}x${rows}+${x}+${y}`, ...look],
      ...resources.flatMap((resource) => ['-xrm', `XTerm*${resource}`]),
      ...['-e', 'sh', '-c', 'tty > "$0"; cd "$1"; PS1="\\W \\$ " exec bash --norc', ttyFile, folder],
    ]);
    window.#device = await until(
      'a shell',
      () => existsSync(ttyFile) && readFileSync(ttyFile, 'utf8').trim(),
    );
    window.id = await desktop.focus('^Terminal$');
    return window;
  }

  has(name) {
    return name === this.#name;
  }

  async show() {}

  settle() {
    return sleep(COMMAND_MS);
  }

  /** The words in the window, in the screen's pixels, given the window's place there. */
  async content(area) {
    rmSync(this.#printout, { force: true });
    const device = openSync(this.#device, constants.O_WRONLY | constants.O_NOCTTY);
    writeSync(device, PRINT_SCREEN);
    closeSync(device);
    await until("the terminal's text", () => existsSync(this.#printout), { everyMs: 5 });
    const width = (area.width - 2 * BORDER) / this.#grid.columns;
    const height = (area.height - 2 * BORDER) / this.#grid.rows;
    const lines = readFileSync(this.#printout, 'utf8').split('\n').slice(0, this.#grid.rows);
    const words = lines.flatMap((line, row) =>
      [...line.matchAll(/\S+/g)].map(({ 0: text, index }) => ({
        text,
        x: area.x + BORDER + index * width,
        y: area.y + BORDER + row * height,
        width: text.length * width,
        height,
      })),
    );
    return { words, videos: [] };
  }
}
