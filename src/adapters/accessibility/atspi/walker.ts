import type { NodeProperties, Tree } from '../../../domain/elements/tree.ts';
import type { Target } from '../../../domain/elements/walk.ts';
import { intersect, type Rect } from '../../../domain/pixels/rect.ts';
import { Allowance, type Branch, flatten } from '../branch.ts';
import { type Placing, placingOf } from '../placing.ts';
import { Turns } from '../turns.ts';
import { extentsOf, nameOf, stateOf } from './accessible.ts';
import { asRecord, asText, optional } from './answers.ts';
import type { Bus, Ref } from './bus.ts';
import { childrenInView } from './children.ts';
import { fieldText } from './field-text.ts';
import { addressOf } from './pages.ts';
import { DOCUMENT_WEB, TERMINAL } from './roles.ts';
import { has, type StateSet, statesOf } from './states.ts';
import { readTraits, type TraitCache, type Traits } from './traits.ts';

/** Nodes being read at once. More would only queue in the application, ahead of the user's own input. */
const AT_ONCE = 24;
const FIELDS = /^(textbox|searchbox|combobox|spinbutton)$/;
/** Off the screen, only these are worth a call for their name. */
const NAMED = /^(text|heading|link|button|checkbox|radio|tab|option|treeitem|img|cell|textbox|combobox)$/;

interface Visit {
  readonly node: Branch['node'];
  readonly children: readonly Ref[];
  readonly space: Space;
}

/** Where a node can show, in its toolkit's units, and how those become pixels. */
interface Space {
  readonly view: Rect;
  readonly place: Placing;
}

/** Chromium measures its own window in scaled units, and the pages in it, which have this tag, in pixels. */
const PAGE_IN_PIXELS = '#document';

function present(properties: NodeProperties): NodeProperties {
  return Object.fromEntries(Object.entries(properties).filter(([, value]) => value));
}

/** One walk of one window. It descends only what is showing. */
export class Walker {
  readonly #bus: Bus;
  readonly #traits: TraitCache;
  readonly #window: Target;
  readonly #allowance: Allowance;
  readonly #turns = new Turns(AT_ONCE);
  readonly #seen = new Set<string>();

  constructor(bus: Bus, traits: TraitCache, window: Target, budgetMs: number) {
    this.#bus = bus;
    this.#traits = traits;
    this.#window = window;
    this.#allowance = new Allowance(budgetMs);
  }

  async walk(root: Ref, view: Rect): Promise<Tree | undefined> {
    const branch = await this.#branch(root, { view, place: placingOf(view, this.#window) });
    return branch && flatten(branch, this.#allowance);
  }

  async #branch(ref: Ref, space: Space): Promise<Branch | undefined> {
    if (this.#seen.has(ref.join())) return undefined;
    this.#seen.add(ref.join());
    const visit = await this.#turns.run(async () =>
      this.#allowance.take() ? this.#visit(ref, space) : undefined,
    );
    if (!visit) return undefined;
    const children = await Promise.all(visit.children.map((child) => this.#branch(child, visit.space)));
    return { node: visit.node, children: children.filter((child) => child !== undefined) };
  }

  async #visit(ref: Ref, outer: Space): Promise<Visit | undefined> {
    const bus = this.#bus;
    const state = await stateOf(bus, ref);
    if (!has(state, 'visible') && !has(state, 'showing')) return undefined;
    const known = await this.#traits.of(ref);
    if (!has(state, 'showing')) return this.#note(ref, known, state, outer);
    const isField = FIELDS.test(known.role) || (has(state, 'editable') && has(state, 'focusable'));
    // A field may have become a password field since.
    const traits = isField ? await readTraits(bus, ref) : known;
    const [basics, extents] = await Promise.all([this.#basics(ref, traits), extentsOf(bus, ref)]);
    const { bounds } = this.#window;
    const { view, place } =
      traits.properties.subrole === PAGE_IN_PIXELS
        ? { view: bounds, place: placingOf(bounds, this.#window) }
        : outer;
    const inView = extents && intersect(extents, view);
    const isClosed = traits.isPassword || traits.nativeRole === TERMINAL;
    const [value, url] = await Promise.all([
      isField && !isClosed ? this.#value(ref, inView) : undefined,
      this.#url(ref, traits),
    ]);
    const inner = traits.nativeRole === DOCUMENT_WEB ? (inView ?? view) : view;
    // What is inside a plain field only repeats its value.
    const count = isClosed || traits.properties.subrole === 'input' ? 0 : basics.count;
    const children = await childrenInView(bus, ref, count, inner);
    this.#allowance.truncated ||= children.length < count;
    const node = {
      role: traits.role,
      text: this.#allowance.text(basics.name),
      box: extents && place(extents),
      onScreen: !extents || inView !== undefined,
      states: statesOf(state, traits.isPassword),
      properties: this.#fitted({
        automation_id: basics.id,
        ...present(traits.properties),
        help_text: basics.help,
        value,
        url,
      }),
    };
    return { node, children, space: { view: inner, place } };
  }

  async #note(ref: Ref, traits: Traits, state: StateSet, space: Space): Promise<Visit | undefined> {
    if (!NAMED.test(traits.role)) return undefined;
    const node = {
      role: traits.role,
      text: this.#allowance.text(await nameOf(this.#bus, ref)),
      onScreen: false,
      states: statesOf(state, traits.isPassword),
      properties: this.#fitted(traits.properties),
    };
    return { node, children: [], space };
  }

  async #basics(
    ref: Ref,
    { role }: Traits,
  ): Promise<{ name: string; count: number; help?: string; id?: string }> {
    if (role === 'text') return { name: await nameOf(this.#bus, ref), count: 0 };
    const all = asRecord(await optional(this.#bus.get(ref, 'Accessible')));
    const id = asText(all.AccessibleId);
    return {
      name: asText(all.Name),
      count: Number(all.ChildCount ?? 0),
      help: asText(all.Description),
      // A bare number is a serial, and differs in the next run.
      id: /^-?\d+$/.test(id) ? undefined : id,
    };
  }

  async #value(ref: Ref, inView: Rect | undefined): Promise<string> {
    const { text, isCut } = await fieldText(this.#bus, ref, inView);
    this.#allowance.truncated ||= isCut;
    return text;
  }

  async #url(ref: Ref, { role, nativeRole }: Traits): Promise<string | undefined> {
    if (nativeRole === DOCUMENT_WEB) return addressOf(this.#bus, ref);
    if (role !== 'link') return undefined;
    return asText(await optional(this.#bus.call(ref, 'Hyperlink.GetURI', 'i', 0)));
  }

  #fitted(properties: NodeProperties): NodeProperties {
    return present(
      Object.fromEntries(
        Object.entries(properties).map(([name, text]) => [name, this.#allowance.text(text ?? '')]),
      ),
    );
  }
}
