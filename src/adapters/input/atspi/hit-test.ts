import { setTimeout as sleep } from 'node:timers/promises';
import type { Control, Point } from '../../../domain/input/act.ts';
import { intersect, type Rect, shift } from '../../../domain/pixels/rect.ts';
import type { DesktopWindow } from '../../../domain/screen/layout.ts';
import { extentsOf, nameOf, SCREEN_COORDINATES } from '../../accessibility/atspi/accessible.ts';
import { asRef, optional } from '../../accessibility/atspi/answers.ts';
import type { Bus, Ref } from '../../accessibility/atspi/bus.ts';
import { readTraits } from '../../accessibility/atspi/traits.ts';
import { placingOf } from '../../accessibility/placing.ts';
import { parentOf } from './fields.ts';

/** Deeper than real windows, and an end to one whose children lead in a circle. */
const DEEPEST = 40;
/** A button's word or icon lies in a span or two. */
const MOST_WRAPPERS = 3;
/** Chromium's first answer may be the whole page, while it asks the page's own process. */
const SECOND_LOOK_MS = 120;
const CONTROLS =
  /^(button|link|checkbox|radio|switch|tab|menuitem.*|option|treeitem|textbox|searchbox|combobox|spinbutton|slider)$/;

async function deepestAt(bus: Bus, root: Ref, { x, y }: Point): Promise<Ref> {
  let ref = root;
  for (let depth = 0; depth < DEEPEST; depth++) {
    const child = asRef(
      await optional(bus.call(ref, 'Component.GetAccessibleAtPoint', 'iiu', x, y, SCREEN_COORDINATES)),
    );
    if (!child || child.join() === ref.join()) break;
    ref = child;
  }
  return ref;
}

/** The control that this is a part of, so that a field's contents are never taken for a name. */
async function controlAround(bus: Bus, leaf: Ref): Promise<Ref> {
  let ref: Ref | undefined = leaf;
  for (let level = 0; ref && level <= MOST_WRAPPERS; level++) {
    if (CONTROLS.test((await readTraits(bus, ref)).role)) return ref;
    ref = await parentOf(bus, ref);
  }
  return leaf;
}

/** The outermost page that this is in. Chromium measures that in pixels, and its own window in scaled units. */
async function pageAround(bus: Bus, leaf: Ref): Promise<Ref | undefined> {
  let page: Ref | undefined;
  let ref: Ref | undefined = leaf;
  for (let level = 0; ref && level < DEEPEST; level++) {
    if ((await readTraits(bus, ref)).properties.subrole === '#document') page = ref;
    ref = await parentOf(bus, ref);
  }
  return page;
}

/** What is under the pointer in a window, whose own accessible object is `root`. */
export async function hitTest(
  bus: Bus,
  root: Ref,
  window: DesktopWindow,
  point: Point,
): Promise<{ ref: Ref; control: Control } | undefined> {
  const rootBox = await extentsOf(bus, root);
  if (!rootBox) return undefined;
  const place = placingOf(rootBox, { ...window, scale: 1 });
  const onDesktop = (box: Rect): Rect => shift(place(box), window.frame.x, window.frame.y);
  const real = onDesktop(rootBox);
  const scale = real.width / rootBox.width;
  const inItsUnits = {
    x: Math.round(rootBox.x + (point.x - real.x) / scale),
    y: Math.round(rootBox.y + (point.y - real.y) / scale),
  };
  const leaf = await deepestAt(bus, root, inItsUnits);
  if (leaf === root) return undefined;
  const page = scale === 1 ? undefined : await pageAround(bus, leaf);
  let found = page ? await deepestAt(bus, page, point) : leaf;
  if ((await readTraits(bus, found)).role === 'document') {
    await sleep(SECOND_LOOK_MS);
    found = await deepestAt(bus, found, page ? point : inItsUnits);
  }
  const ref = await controlAround(bus, found);
  const [{ role, properties }, name, box] = await Promise.all([
    readTraits(bus, ref),
    nameOf(bus, ref),
    extentsOf(bus, ref),
  ]);
  const placed = box && (page ? box : onDesktop(box));
  // Chromium may answer with a guess while it looks for the real element.
  if (!placed || !intersect(placed, { x: point.x, y: point.y, width: 1, height: 1 })) return undefined;
  return { ref, control: { role, name, automationId: properties.automation_id, box: placed } };
}
