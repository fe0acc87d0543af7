import { address, go } from '../address.ts';
import { addressOf, placeOf, type Search, type Target } from './place.ts';

/** The address is the timeline's only state, so each move is a change of it that keeps the rest. */

export function show(target: Target, kind?: 'jump' | 'step'): void {
  go(addressOf({ ...placeOf(address.value), target }), kind);
}

export function isSearching(search: Search): boolean {
  return Object.values(search).some((value) => value.trim() !== '');
}

/** Beginning or ending a search can be undone with the back button. Each letter in between cannot. */
export function amendSearch(change: Partial<Search>): void {
  const { target, search: before } = placeOf(address.value);
  const search = { ...before, ...change };
  go(addressOf({ target, search }), isSearching(before) === isSearching(search) ? 'step' : 'jump');
}
