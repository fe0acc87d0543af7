import type { NodeProperties } from '../../../domain/elements/tree.ts';
import { attributesOf, roleOf } from './accessible.ts';
import { asText } from './answers.ts';
import type { Bus, Ref } from './bus.ts';
import { PASSWORD_TEXT, roleName } from './roles.ts';

/** What seldom changes about a node. */
export interface Traits {
  readonly nativeRole: number;
  readonly role: string;
  readonly isPassword: boolean;
  readonly properties: NodeProperties;
}

/** A few windows' worth. */
const MOST_KEPT = 10_000;
/** A page may change a node's class, which this bounds the age of. */
const KEEP_MS = 30_000;

export async function readTraits(bus: Bus, ref: Ref): Promise<Traits> {
  const nativeRole = await roleOf(bus, ref);
  const attributes = await attributesOf(bus, ref);
  const given = (name: string): string | undefined => asText(attributes[name]) || undefined;
  const role = roleName(nativeRole, given('xml-roles'));
  return {
    nativeRole,
    // Chromium gives <time>, <em>, <strong> and <code> the role of text, but their words are in their children.
    role: role === 'text' && given('tag') ? 'generic' : role,
    isPassword: nativeRole === PASSWORD_TEXT || given('text-input-type') === 'password',
    properties: {
      automation_id: given('id'),
      // Outside a page, Chromium gives the C++ class of every box in its own window.
      class_name: given('tag') && given('class'),
      subrole: given('tag'),
      placeholder: given('placeholder') ?? given('placeholder-text'),
      role_description: given('roledescription'),
      accelerator_key: given('keyshortcuts'),
    },
  };
}

/** Spares two of a node's calls in each walk after the first. Toolkits give no path to a second object. */
export class TraitCache {
  readonly #bus: Bus;
  readonly #known = new Map<string, { readonly traits: Traits; readonly at: number }>();

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  async of(ref: Ref): Promise<Traits> {
    const [key, now] = [ref.join(), performance.now()];
    const known = this.#known.get(key);
    if (known && now - known.at < KEEP_MS) return known.traits;
    const traits = await readTraits(this.#bus, ref);
    if (this.#known.size >= MOST_KEPT) this.#known.clear();
    this.#known.set(key, { traits, at: now });
    return traits;
  }
}
