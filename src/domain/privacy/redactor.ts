import type { Rect } from '../pixels/rect.ts';
import type { TextLine } from '../text/line.ts';
import { type Finding, without } from './finding.ts';
import { type Redacted, redactLines } from './redact-lines.ts';
import { Recollection } from './secrets/recollection.ts';
import { Typing } from './secrets/typing.ts';
import { findSecrets } from './secrets.ts';

/** Removes secrets by their shape, and by what it has seen before in any stream. Its memory is bounded. */
export class Redactor {
  readonly #known = new Recollection();
  readonly #typing = new Typing();

  text(text: string): string {
    return without(text, this.#find(text));
  }

  /** `stream` names a picture that is read again and again, in which typing can be seen. */
  screen(lines: readonly TextLine[], panes: readonly Rect[], stream?: string): Redacted {
    return redactLines(lines, panes, (text) => [...this.#find(text), ...this.#typing.find(text, stream)]);
  }

  #find(text: string): Finding[] {
    const found = findSecrets(text);
    for (const { core, end } of found) if (core !== undefined) this.#known.learn(text.slice(core, end));
    return [...found, ...this.#known.find(text)];
  }
}
