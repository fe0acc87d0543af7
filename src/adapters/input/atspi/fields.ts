import type { Control } from '../../../domain/input/act.ts';
import { namesPassword } from '../../../domain/input/password-words.ts';
import { attributesOf, childrenOf, nameOf, stateOf } from '../../accessibility/atspi/accessible.ts';
import { asRef, asText, optional } from '../../accessibility/atspi/answers.ts';
import type { Bus, Ref } from '../../accessibility/atspi/bus.ts';
import { TERMINAL } from '../../accessibility/atspi/roles.ts';
import { has } from '../../accessibility/atspi/states.ts';
import { readTraits } from '../../accessibility/atspi/traits.ts';

/** `other` is all that is not known to be an ordinary field, such as a terminal, where a prompt may ask for anything. */
export type Field =
  { readonly kind: 'ordinary'; readonly element: Control } | { readonly kind: 'password' | 'other' };

/** Years of signing in, at a few bytes each. */
const MOST_REMEMBERED = 10_000;
/** A field and the button that reveals it are in a small box of their own. */
const MOST_NEIGHBOURS = 12;
/** The hidden field through which a terminal in a page, such as VS Code's, takes its keys. */
const WEB_TERMINAL = /xterm/;

export async function parentOf(bus: Bus, ref: Ref): Promise<Ref | undefined> {
  return asRef(await optional(bus.get(ref, 'Accessible.Parent')));
}

/** Tells password fields from others. One that has been switched to show its text looks like any other field. */
export class Fields {
  readonly #bus: Bus;
  /** By object, and by id, as a page may make the field anew. */
  readonly #passwords = new Set<string>();

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** Asked anew each time, since a field can change its kind. */
  async kindOf(ref: Ref): Promise<Field> {
    const bus = this.#bus;
    const [traits, state, name] = await Promise.all([
      readTraits(bus, ref),
      stateOf(bus, ref),
      nameOf(bus, ref),
    ]);
    const { automation_id: automationId, placeholder, class_name = '' } = traits.properties;
    const keys = [ref.join(), ...(automationId ? [`${ref[0]}#${automationId}`] : [])];
    if (traits.isPassword) this.#remember(keys);
    if (keys.some((key) => this.#passwords.has(key))) return { kind: 'password' };
    if (!has(state, 'editable') || traits.nativeRole === TERMINAL || WEB_TERMINAL.test(class_name))
      return { kind: 'other' };
    if (!has(state, 'multiLine')) {
      const { 'html-input-name': formName } = await attributesOf(bus, ref);
      if (namesPassword([name, automationId, placeholder, asText(formName)].join('\n')))
        return { kind: 'password' };
    }
    return {
      kind: 'ordinary',
      element: { role: traits.role, name: name || (placeholder ?? ''), automationId },
    };
  }

  /** Its role has changed, which that of an ordinary field never does. */
  noteSwitched(ref: Ref): void {
    this.#remember([ref.join()]);
  }

  /** For a control that is being pressed, which may be about to reveal a field beside it. */
  async noteNeighbours(ref: Ref): Promise<void> {
    const parent = await parentOf(this.#bus, ref);
    if (!parent) return;
    const count = Number(await optional(this.#bus.get(parent, 'Accessible.ChildCount')));
    if (count <= MOST_NEIGHBOURS)
      await Promise.all((await childrenOf(this.#bus, parent)).map((each) => this.kindOf(each)));
  }

  #remember(keys: readonly string[]): void {
    for (const key of keys) this.#passwords.add(key);
    for (const oldest of this.#passwords) {
      if (this.#passwords.size <= MOST_REMEMBERED) break;
      this.#passwords.delete(oldest);
    }
  }
}
