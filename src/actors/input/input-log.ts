import type { Heard } from '../../domain/input/act.ts';
import { Gathering } from '../../domain/input/gathering.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';

/** Gathers acts, and takes the events through the gate to the store, one batch at a time. */
export class InputLog {
  readonly #actors: Directory;
  readonly #onLost: (count: number) => void;
  #gathering = new Gathering();
  #last: Promise<unknown> = Promise.resolve();

  constructor(actors: Directory, onLost: (count: number) => void) {
    this.#actors = actors;
    this.#onLost = onLost;
  }

  get isPending(): boolean {
    return this.#gathering.isPending;
  }

  /** Takes these in, and stores whatever is due. */
  add({ acts, until }: Heard): Promise<void> {
    for (const act of acts) this.#gathering.add(act);
    return this.#store(this.#gathering, until);
  }

  /** Never fails. What cannot be stored is dropped, as it must not turn up after a forget. */
  flush(): Promise<void> {
    const gathering = this.#gathering;
    this.#gathering = new Gathering();
    return this.#store(gathering, Number.POSITIVE_INFINITY).catch(() => {});
  }

  #store(gathering: Gathering, now: number): Promise<void> {
    const { gate, storeWriter } = this.#actors;
    const stored = this.#last.then(async () => {
      if (!gathering.isPending) return;
      const [clean, rules] = await Promise.all([
        ask(gate, 'cleaner', undefined),
        ask(gate, 'rules', undefined),
      ]);
      const events = gathering.due(now, clean, rules.redactSecrets);
      if (events.length === 0) return;
      await ask(storeWriter, 'addInputs', events).catch((error: unknown) => {
        this.#onLost(events.length);
        throw error;
      });
    });
    this.#last = stored.catch(() => {});
    return stored;
  }
}
