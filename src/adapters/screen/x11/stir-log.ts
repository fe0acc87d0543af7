import type { XEvent } from 'x11';
import { enclose, type Rect } from '../../../domain/pixels/rect.ts';
import type { Move, Retitling, Stirs } from '../../../domain/screen/survey.ts';
import type { Connection } from './connection.ts';
import { titleOf } from './windows.ts';

/** More titles than this between two looks are a spinner or a clock. The rest count as missed. */
const MAX_TITLES = 16;
/** With nobody asking, the oldest news is dropped past this many windows. It is long out of date by then. */
const MAX_WINDOWS = 512;

function note<T>(log: Map<number, T>, id: number, entry: T): void {
  log.delete(id);
  log.set(id, entry);
  const [oldest = id] = log.keys();
  if (log.size > MAX_WINDOWS) log.delete(oldest);
}

function boxOf({ x = 0, y = 0, width = 0, height = 0, borderWidth = 0 }: XEvent): Rect {
  return { x, y, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
}

/** Notes what the server tells of windows, so that one that was there only between two surveys is not missed. */
export class StirLog {
  readonly #x: Connection;
  /** Where each child of the root is, as far as events have told. */
  readonly #boxes = new Map<number, Rect>();
  readonly #moves = new Map<number, Move>();
  readonly #retitlings = new Map<number, Retitling>();
  /** The titles being read, by window and property. */
  readonly #reading = new Map<string, Promise<void>>();
  readonly #overtaken = new Set<string>();

  constructor(x: Connection, titleAtoms: readonly number[]) {
    this.#x = x;
    x.onEvent((event) => {
      const { name, wid = 0, wid1 = 0, atom = 0 } = event;
      if (name === 'PropertyNotify' && titleAtoms.includes(atom)) this.#retitled(wid, `${wid} ${atom}`);
      else if (name === 'CreateNotify') this.#boxes.set(wid, boxOf(event));
      else if (name === 'DestroyNotify' || name === 'ReparentNotify') this.#boxes.delete(wid);
      else if (name === 'ConfigureNotify' && wid === x.root) this.#moved(wid1, boxOf(event));
      else if (event.event !== x.root) return;
      else if (name === 'MapNotify' || name === 'CirculateNotify') this.#moved(wid);
      else if (name === 'UnmapNotify') this.#moved(wid, undefined, performance.now());
    });
  }

  async drain(): Promise<Stirs> {
    await Promise.all(this.#reading.values());
    const stirs = { moves: [...this.#moves.values()], retitlings: [...this.#retitlings.values()] };
    this.#moves.clear();
    this.#retitlings.clear();
    return stirs;
  }

  #moved(outerId: number, to?: Rect, leftAt?: number): void {
    const earlier = this.#moves.get(outerId);
    const places = [earlier?.box, this.#boxes.get(outerId), to].filter((place) => place !== undefined);
    if (to) this.#boxes.set(outerId, to);
    const box = places.length > 0 ? places.reduce(enclose) : undefined;
    note(this.#moves, outerId, { outerId, at: performance.now(), box, leftAt: leftAt ?? earlier?.leftAt });
  }

  /** Events and replies come in order, so a change that is told before our reply replaced a title that nobody read. */
  #retitled(id: number, key: string): void {
    if (this.#reading.has(key)) {
      this.#overtaken.add(key);
      this.#noteTitle(id, undefined);
      return;
    }
    const reading = titleOf(this.#x, id)
      .then((title) => this.#noteTitle(id, title))
      // The window has closed, or the server has gone, which the next request will say.
      .catch(() => {})
      .then(() => {
        this.#reading.delete(key);
        if (this.#overtaken.delete(key)) this.#retitled(id, key);
      });
    this.#reading.set(key, reading);
  }

  #noteTitle(id: number, title: string | undefined): void {
    const at = performance.now();
    const { titles = [], missedAt } = this.#retitlings.get(id) ?? {};
    const all = title === undefined || titles.includes(title) ? titles : [...titles, title];
    const isMissed = title === undefined || all.length > MAX_TITLES;
    note(this.#retitlings, id, {
      id,
      at,
      titles: all.slice(0, MAX_TITLES),
      missedAt: isMissed ? at : missedAt,
    });
  }
}
