import { elementsOf } from '../../domain/elements/from-tree.ts';
import { MOST_NODES } from '../../domain/elements/tree.ts';
import { automationLines } from '../../domain/elements/views.ts';
import type { Refusal } from '../../domain/elements/walk.ts';
import { Fault } from '../../domain/fault.ts';
import { intersect, type Rect, whole } from '../../domain/pixels/rect.ts';
import { cleanTree } from '../../domain/privacy/clean-tree.ts';
import type { Call } from '../../domain/request.ts';
import { type PlacedWindow, paneAt } from '../../domain/screen/layout.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import type { WindowControls } from '../protocols.ts';
import type { Sight } from './sight.ts';

/** Some 10,000 tokens. A smaller region or one window gives the rest. */
const MOST_LINES = 300;
const LONGEST_LINE_TEXT = 200;
const REASONS: Record<Refusal, string> = {
  absent: 'it exposes none. `afterimage doctor` says how to change that',
  hung: 'its application does not answer',
  changed: 'it changed during the call. Try again',
};

function onDesktop({ frame, origin, scale }: PlacedWindow, { x, y, width, height }: Rect): number[] {
  const corner = [frame.x + (x - origin.x) / scale, frame.y + (y - origin.y) / scale];
  return [...corner, width / scale, height / scale].map(Math.round);
}

function shortened(text: string): string {
  return text.length > LONGEST_LINE_TEXT ? `${text.slice(0, LONGEST_LINE_TEXT)}…` : text;
}

/** The controls that show in a picture, by window from the front. Nothing of them is kept. */
export async function controlsIn(
  { accessibility, gate }: Directory,
  sight: Sight,
  call: Call,
): Promise<WindowControls[]> {
  const obstacle = await ask(accessibility, 'obstacle', undefined);
  if (obstacle)
    throw new Fault('unavailable', `Controls cannot be read, as ${obstacle}. Leave out controls.`);
  const { shot, area } = sight.around ?? { shot: sight, area: whole(sight.bitmap) };
  const windows = shot.windows.filter(({ id }) => sight.panes.some(({ windowId }) => windowId === id));
  const walks = await Promise.all(windows.map((window) => ask(accessibility, 'walk', window, call)));
  const clean = await ask(gate, 'cleaner', undefined);
  let count = 0;
  return windows.map((window, index): WindowControls => {
    const { app, title, id, origin } = window;
    const walk = walks[index] ?? 'absent';
    if (typeof walk === 'string') return { app, title, lines: [], problem: REASONS[walk] };
    const showing = elementsOf({ tree: cleanTree(walk.tree, clean), origin }, index * MOST_NODES)
      .filter(({ box, onScreen, role }) => {
        const part = box && intersect(box, area);
        return onScreen && role !== 'text' && part && paneAt(shot.panes, part)?.windowId === id;
      })
      .map(({ text, properties: { value, ...rest }, ...element }) => ({
        ...element,
        text: shortened(text),
        properties: { ...rest, value: value && shortened(value) },
      }));
    const room = Math.max(0, MOST_LINES - count);
    const lines = automationLines(
      showing,
      (box) => onDesktop(window, box),
      () => ++count,
    );
    const isCut = walk.tree.truncated || lines.length > room;
    return {
      app,
      title,
      lines: lines.slice(0, room),
      problem: isCut ? 'the list was cut at its limit' : undefined,
    };
  });
}
