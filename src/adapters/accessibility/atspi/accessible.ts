import type { Rect } from '../../../domain/pixels/rect.ts';
import { asNumbers, asRecord, asRect, asRefs, asText, optional } from './answers.ts';
import type { Bus, Ref } from './bus.ts';
import type { StateSet } from './states.ts';

export const SCREEN_COORDINATES = 0;

/** One call each. An object that has gone gives empty answers, and only an application that hangs throws. */

export async function roleOf(bus: Bus, ref: Ref): Promise<number> {
  return Number((await optional(bus.call(ref, 'Accessible.GetRole'))) ?? 0);
}

export async function nameOf(bus: Bus, ref: Ref): Promise<string> {
  return asText(await optional(bus.get(ref, 'Accessible.Name')));
}

export async function stateOf(bus: Bus, ref: Ref): Promise<StateSet> {
  return asNumbers(await optional(bus.call(ref, 'Accessible.GetState')));
}

export async function childrenOf(bus: Bus, ref: Ref): Promise<Ref[]> {
  return asRefs(await optional(bus.call(ref, 'Accessible.GetChildren')));
}

export async function attributesOf(bus: Bus, ref: Ref): Promise<Readonly<Record<string, unknown>>> {
  return asRecord(await optional(bus.call(ref, 'Accessible.GetAttributes')));
}

/** In the toolkit's own units, which `Placing` turns into pixels. */
export async function extentsOf(bus: Bus, ref: Ref): Promise<Rect | undefined> {
  return asRect(await optional(bus.call(ref, 'Component.GetExtents', 'u', SCREEN_COORDINATES)));
}
