import type { Identity, Surface, Survey } from '../screen/survey.ts';

/** Two rows of buttons at twice the usual scale. A see-through panel that is thicker lies mostly over other things. */
const THICKEST_BAR = 96;

/** The windows that a dialog or a menu may belong to. */
export function ownersOf({ id, ownerId, program }: Identity, { surfaces, hidden }: Survey): Identity[] {
  if (ownerId === undefined) return [];
  const named = [...surfaces, ...hidden].find((other) => other.id === ownerId && other.id !== id);
  if (named) return [named];
  return surfaces.filter((other) => other.program === program && other.role !== 'popup' && other.id !== id);
}

function mayListTitles({ role, box, solid }: Surface): boolean {
  return role === 'panel' && (solid.length > 0 || Math.min(box.width, box.height) <= THICKEST_BAR);
}

/** These windows, the task bars that may show their titles, and the dialogs and menus of all those. */
export function withKin(ids: Iterable<number>, survey: Survey): Set<number> {
  const { surfaces, hidden } = survey;
  const found = new Set(ids);
  if (found.size === 0) return found;
  const listed = [...surfaces.filter(({ role }) => role === 'window'), ...hidden];
  if (listed.some(({ id, title }) => found.has(id) && title !== '')) {
    for (const { id } of surfaces.filter(mayListTitles)) found.add(id);
  }
  for (let size = 0; size < found.size; ) {
    size = found.size;
    for (const surface of surfaces) {
      if (ownersOf(surface, survey).some(({ id }) => found.has(id))) found.add(surface.id);
    }
  }
  return found;
}
