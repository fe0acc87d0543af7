import type { Control, Deletion, Insertion, Point } from '../../../domain/input/act.ts';
import type { DesktopWindow } from '../../../domain/screen/layout.ts';
import { attributesOf, stateOf } from '../../accessibility/atspi/accessible.ts';
import { asRefs, asText, optional } from '../../accessibility/atspi/answers.ts';
import { Bus, type BusEvent, type Ref } from '../../accessibility/atspi/bus.ts';
import { findWindow } from '../../accessibility/atspi/find-window.ts';
import { pageAddress } from '../../accessibility/atspi/pages.ts';
import { has } from '../../accessibility/atspi/states.ts';
import type { Informant } from '../../screen/device.ts';
import { BrowserWatch } from '../../screen/linux/browser-watch.ts';
import type { Controls, ReadEdit } from '../device.ts';
import { Fields } from './fields.ts';
import { hitTest } from './hit-test.ts';

const EVENTS = ['object:state-changed:focused', 'object:property-change:accessible-role'];
/** The keys that caused an event come over another socket, and must be heard before it. */
const KEYS_FIRST_MS = 50;
/** On either side of an insertion: more than any key with its label, or a few rows of a private key. */
const CONTEXT = 400;
/** No burst of keys writes more. */
const LONGEST_INSERTION = 256;
/** What stands for a hidden character, or for a child of a page's editor. */
const PLACEHOLDERS = /^[•●\ufffc]+$/;
const [MATCH_ALL, IN_TREE_ORDER, FOCUSED_BIT] = [1, 1, 1 << 12];
const HAS_FOCUS = [[FOCUSED_BIT, 0], MATCH_ALL, [], MATCH_ALL, [], MATCH_ALL, [], MATCH_ALL, false];
/** A browser gives the state to its own view of the page, as well as to the field in it. */
const MOST_FOCUSED = 3;

/** Linux's accessibility, as far as input needs it. */
export class AtspiControls implements Controls {
  readonly #bus: Bus;
  readonly #fields: Fields;
  #focus: Ref | undefined;
  #entered: Promise<unknown> = Promise.resolve();
  #onEdit: (read: ReadEdit) => void = () => {};

  private constructor(bus: Bus) {
    this.#bus = bus;
    this.#fields = new Fields(bus);
  }

  static async open(env: NodeJS.ProcessEnv, withText: boolean, onLost: () => void): Promise<AtspiControls> {
    const bus = await Bus.open(env);
    const controls = new AtspiControls(bus);
    await bus.listen([...EVENTS, ...(withText ? ['object:text-changed'] : [])], (event) =>
      // An immediate runs only after the sockets have been read once more, however late the timer was.
      setTimeout(() => setImmediate(() => controls.#hear(event)), KEYS_FIRST_MS),
    );
    bus.lost.addEventListener('abort', onLost);
    return controls;
  }

  onEdit(listener: (read: ReadEdit) => void): void {
    this.#onEdit = listener;
  }

  informant(onChange: () => void): Informant {
    return new BrowserWatch(onChange);
  }

  enter(window: DesktopWindow): void {
    this.#entered = this.#findFocus(window).catch(() => {});
  }

  async addressOf(window: DesktopWindow): Promise<string | undefined> {
    return this.#inWindow(window, (root) => pageAddress(this.#bus, root)).catch(() => undefined);
  }

  async at(window: DesktopWindow, point: Point): Promise<Control | undefined> {
    const hit = await this.#inWindow(window, (root) => hitTest(this.#bus, root, window, point)).catch(
      () => undefined,
    );
    if (hit) this.#fields.noteNeighbours(hit.ref).catch(() => {});
    return hit?.control;
  }

  async isPasswordFocused(window: DesktopWindow): Promise<boolean> {
    const known = this.#focus;
    await this.#entered;
    const focus = known ?? this.#focus;
    if (!focus || !(await this.#isOf(focus, window))) return false;
    // An application that does not answer might have said yes.
    return this.#fields.kindOf(focus).then(
      ({ kind }) => kind === 'password',
      () => true,
    );
  }

  #hear(event: BusEvent): void {
    const { source, member, values } = event;
    if (member === 'PropertyChange') this.#fields.noteSwitched(source);
    else if (member === 'TextChanged') {
      const focus = this.#focus;
      if (focus?.[0] === source[0])
        this.#onEdit((window) => this.#read(event, focus, window).catch(() => undefined));
    } else if (values[0] === 1) {
      this.#focus = source;
      this.#fields.kindOf(source).catch(() => {});
    }
  }

  async #read(
    { source, detail, values }: BusEvent,
    focus: Ref,
    window: DesktopWindow,
  ): Promise<Insertion | Deletion | undefined> {
    const [offset, length, text] = [Number(values[0]), Number(values[1]), asText(values[2])];
    const isInsertion = detail.startsWith('insert');
    if (PLACEHOLDERS.test(text) || !(await this.#isOf(source, window))) return undefined;
    if (source[1] !== focus[1]) {
      // A page's editor has the focus, and the text changes in a paragraph of it.
      const state = await stateOf(this.#bus, source);
      if (!has(state, 'editable') || has(state, 'focusable')) return undefined;
    }
    const kind = await this.#fields.kindOf(focus);
    if (kind.kind !== 'ordinary') return undefined;
    const field = source.join();
    if (!isInsertion) return { kind: 'delete', field, offset, length };
    if (text === '' || text.length > LONGEST_INSERTION) return undefined;
    const part = async (from: number, to: number): Promise<string> =>
      from < to ? asText(await optional(this.#bus.call(source, 'Text.GetText', 'ii', from, to))) : '';
    const end = offset + [...text].length;
    const [before, after] = await Promise.all([
      part(Math.max(0, offset - CONTEXT), offset),
      part(end, end + CONTEXT),
    ]);
    return { kind: 'insert', field, element: kind.element, offset, text, before, after };
  }

  /** An application tells of its focus only when that moves, which may have been before anyone listened. */
  async #findFocus(window: DesktopWindow): Promise<void> {
    await this.#inWindow(window, async (root) => {
      // Chromium builds a page's tree only once it has been asked this.
      await attributesOf(this.#bus, root);
      const known = this.#focus;
      if (known && (await this.#isOf(known, window))) return;
      const query = ['(aiia{ss}iaiiasib)uib', HAS_FOCUS, IN_TREE_ORDER, MOST_FOCUSED, true] as const;
      const found = asRefs(await optional(this.#bus.call(root, 'Collection.GetMatches', ...query))).at(-1);
      if (!found || this.#focus !== known) return;
      this.#focus = found;
      await this.#fields.kindOf(found);
    });
  }

  async #isOf([name]: Ref, { pid }: DesktopWindow): Promise<boolean> {
    return (await this.#bus.pidOf(name)) === pid;
  }

  async #inWindow<T>(window: DesktopWindow, use: (root: Ref) => Promise<T>): Promise<T | undefined> {
    const found = await findWindow(this.#bus, { ...window, scale: 1 });
    return found && use(found.ref);
  }
}
