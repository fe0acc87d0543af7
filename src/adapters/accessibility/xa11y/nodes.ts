import { STATES, type State } from '../../../domain/elements/tree.ts';
import { intersect, type Rect } from '../../../domain/pixels/rect.ts';
import type { Allowance, Branch } from '../branch.ts';
import type { Placing } from '../placing.ts';
import type { Element } from './library.ts';

/** Where xa11y's name is not ARIA's with underscores. */
const ROLES = new Map(
  Object.entries({
    radio_button: 'radio',
    text_field: 'textbox',
    text_area: 'textbox',
    static_text: 'text',
    tab_group: 'tablist',
    table_row: 'row',
    table_cell: 'cell',
    image: 'img',
    web_area: 'document',
    group: 'generic',
    split_group: 'generic',
    unknown: 'generic',
  }),
);

/** macOS and Linux name a password field in the native role. Windows gives no such thing, so there it is unknown. */
function isPassword({ raw }: Element): boolean | undefined {
  const roles = [raw.ax_role, raw.ax_subrole, raw.atspi_role].filter((role) => typeof role === 'string');
  return roles.length > 0 ? roles.some((role) => /secure|password/i.test(role)) : undefined;
}

/** Whether its value and its children must be left alone. */
export function mayHoldPassword(element: Element): boolean {
  return isPassword(element) ?? element.role === 'text_field';
}

function holds(element: Element, state: State): boolean {
  if (state === 'password') return isPassword(element) === true;
  if (state === 'disabled') return !element.enabled;
  if (state === 'checked') return element.checked === 'on';
  if (state === 'mixed') return element.checked === 'mixed';
  if (state === 'collapsed') return element.expanded === false;
  return state !== 'pressed' && element[state] === true;
}

export function nodeOf(element: Element, view: Rect, place: Placing, allowance: Allowance): Branch['node'] {
  const { bounds, raw, editable } = element;
  const role = ROLES.get(element.role) ?? element.role.replaceAll('_', '');
  const value = mayHoldPassword(element) ? null : element.value;
  const given = {
    // On Linux it is a path on the bus, which differs in the next run.
    automation_id: raw.atspi_role === undefined ? element.stableId : null,
    class_name: raw.class_name,
    subrole: raw.ax_subrole,
    help_text: element.description,
    value: role === 'textbox' || role === 'combobox' || editable ? value : null,
  };
  return {
    role,
    // macOS has a label's words as its value.
    text: allowance.text(element.name || (role === 'text' && value) || ''),
    box: bounds ? place(bounds) : undefined,
    onScreen: element.visible && (!bounds || intersect(bounds, view) !== undefined),
    states: STATES.filter((state) => holds(element, state)),
    properties: Object.fromEntries(
      Object.entries(given).flatMap(([name, text]) =>
        text && typeof text === 'string' ? [[name, allowance.text(text)]] : [],
      ),
    ),
  };
}
