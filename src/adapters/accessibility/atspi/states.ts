import { STATES, type State } from '../../../domain/elements/tree.ts';

/** AtspiStateType's numbers. */
const BITS = {
  active: 1,
  busy: 3,
  checked: 4,
  defunct: 6,
  editable: 7,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  modal: 16,
  multiLine: 17,
  pressed: 20,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  mixed: 32,
  required: 33,
} as const;

/** The two words that `GetState` gives. */
export type StateSet = readonly number[];

export function has(set: StateSet, state: keyof typeof BITS): boolean {
  return (((set[BITS[state] >> 5] ?? 0) >>> (BITS[state] & 31)) & 1) === 1;
}

export function statesOf(set: StateSet, isPassword: boolean): State[] {
  return STATES.filter((state) => {
    if (state === 'password') return isPassword;
    if (state === 'disabled') return !has(set, 'sensitive');
    if (state === 'collapsed') return has(set, 'expandable') && !has(set, 'expanded');
    return has(set, state);
  });
}
