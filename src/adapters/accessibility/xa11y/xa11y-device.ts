import { setTimeout as sleep } from 'node:timers/promises';
import type { Glance, Refusal, Silence, Stirring, Target, Walk } from '../../../domain/elements/walk.ts';
import { Allowance, type Branch, flatten } from '../branch.ts';
import { chooseWindow } from '../choose-window.ts';
import type { AccessibilityDevice } from '../device.ts';
import { placingOf } from '../placing.ts';
import type { Element, Library, Subscription } from './library.ts';
import { mayHoldPassword, nodeOf } from './nodes.ts';

/** Its calls cannot be cancelled, only given up. One gives all of a node's children, so it can take long. */
const CALL_TIMEOUT_MS = 3000;
/** Applications that are listened to at once. Each costs a thread. */
const MOST_HEARD = 16;
const HUNG = Symbol('hung');

async function inTime<T>(call: Promise<T>): Promise<T> {
  const answer = await Promise.race([call, sleep(CALL_TIMEOUT_MS, HUNG, { ref: false })]);
  if (answer === HUNG) throw HUNG;
  return answer;
}

interface Heard {
  stirring: Stirring;
  subscription?: Subscription;
}

/** The accessibility of macOS and Windows. xa11y tells no page's address. */
export class Xa11yDevice implements AccessibilityDevice {
  readonly #library: Library;
  readonly #heard = new Map<number, Heard>();

  constructor(library: Library) {
    this.#library = library;
  }

  /** These platforms have no switch: an application builds its tree when it is first asked. */
  async enable(): Promise<void> {}

  glance(window: Target): Promise<Glance | Silence> {
    return this.#with(window, async ({ name }) => ({ name: name ?? '' }));
  }

  walk(window: Target, budgetMs: number): Promise<Walk | Refusal> {
    return this.#with(window, async (root) => {
      const [began, view, allowance] = [performance.now(), root.bounds, new Allowance(budgetMs)];
      if (!view) return 'absent';
      const place = placingOf(view, window);
      // One call at a time, so that an application that hangs holds only one of the library's threads.
      const descend = async (element: Element): Promise<Branch> => {
        const node = nodeOf(element, view, place, allowance);
        const isOpen = node.onScreen && node.role !== 'text' && !mayHoldPassword(element);
        const children: Branch[] = [];
        for (const child of isOpen ? await inTime(element.children().catch(() => [])) : []) {
          if (allowance.take()) children.push(await descend(child));
        }
        return { node, children };
      };
      const tree = flatten(await descend(root), allowance);
      return { name: root.name ?? '', tree, ms: performance.now() - began };
    });
  }

  async stirring(pid: number): Promise<Stirring> {
    const heard = this.#heard.get(pid) ?? this.#listen(pid);
    // Without its events, anything may have changed.
    return heard.subscription ? heard.stirring : { changedAt: Date.now(), typedAt: 0 };
  }

  close(): void {
    for (const { subscription } of this.#heard.values()) subscription?.close();
    this.#heard.clear();
  }

  #listen(pid: number): Heard {
    if (this.#heard.size >= MOST_HEARD) this.close();
    const heard: Heard = { stirring: { changedAt: 0, typedAt: 0 } };
    this.#heard.set(pid, heard);
    const subscribe = async (): Promise<void> => {
      const subscription = await (await this.#library.App.byPid(pid, { timeout: 0 })).subscribe();
      if (this.#heard.get(pid) !== heard) return subscription.close();
      heard.subscription = subscription;
      heard.stirring = { changedAt: Date.now(), typedAt: 0 };
      subscription.on('event', ({ type, target }) => {
        const isKey =
          (type === 'textChanged' || type === 'valueChanged') && target?.focused && target.editable;
        heard.stirring = { changedAt: Date.now(), typedAt: isKey ? Date.now() : heard.stirring.typedAt };
      });
    };
    subscribe().catch(() => this.#heard.delete(pid));
    return heard;
  }

  async #with<T>(window: Target, use: (root: Element) => Promise<T>): Promise<T | Silence> {
    if (window.pid === null) return 'absent';
    // An application that is not there and a permission that was not given both leave no windows.
    const listed = this.#library.App.byPid(window.pid, { timeout: 0 })
      .then((application) => application.windows())
      .catch((): Element[] => []);
    try {
      const candidates = (await inTime(listed)).map((root) => ({
        root,
        name: root.name ?? '',
        box: root.bounds ?? undefined,
      }));
      const found = chooseWindow(candidates, window);
      return found ? await use(found.root) : 'absent';
    } catch (error) {
      if (error === HUNG) return 'hung';
      throw error;
    }
  }
}
