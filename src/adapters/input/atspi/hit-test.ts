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
  const ref = await controlAround(bus, leaf);
  const [{ role, properties }, name, box] = await Promise.all([
    readTraits(bus, ref),
    nameOf(bus, ref),
    extentsOf(bus, ref),
  ]);
  // Chromium measures pages in pixels at any scale, and may answer with a guess while it looks for the real element.
  const placed =
    box &&
    [onDesktop(box), box].find((each) => intersect(each, { x: point.x, y: point.y, width: 1, height: 1 }));
  return placed && { ref, control: { role, name, automationId: properties.automation_id, box: placed } };
}
