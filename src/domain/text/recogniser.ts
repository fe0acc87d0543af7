/** The model was trained on 48 rows. With the blank ones left out it reads as well, and a sixth cheaper. */
export const SHEET_HEIGHT = 40;

/** A row of text for the model: row after row, from -1 for ink to 1 for paper. */
export interface Sheet {
  readonly values: Float32Array;
  readonly width: number;
}

/** The few likeliest symbols at one step along a sheet, best first. The blank of CTC has no text. */
export type Step = readonly { readonly text: string; readonly likelihood: number }[];

/** A line recognition model, whatever runs it. */
export interface Recogniser {
  recognise(sheet: Sheet): Promise<Step[]>;
  /** Frees the model. The next `recognise` loads it again. */
  release(): Promise<void>;
}

/** A character that the model saw, and about where its middle is. */
export interface Guess {
  readonly text: string;
  readonly x: number;
  readonly confidence: number;
}

/** Drops repeats and blanks. Spaces are kept. */
export function decode(steps: readonly Step[], sheetWidth: number): Guess[] {
  const stepWidth = sheetWidth / steps.length;
  const guesses: Guess[] = [];
  let first = 0;
  let confidence = 0;
  const texts = steps.map(([best]) => best?.text ?? '');
  steps.forEach((step, at) => {
    const text = texts[at] ?? '';
    if (text === '') return;
    if (text !== texts[at - 1]) {
      first = at;
      confidence = 0;
    }
    confidence = Math.max(confidence, certainty(step, text));
    if (text !== texts[at + 1]) guesses.push({ text, x: ((first + at + 1) / 2) * stepWidth, confidence });
  });
  return guesses;
}

/**
 * How sure the model is of what a character is, given that one is there. Doubt about its case, about its
 * full-width form, between rings or between bare bars does not count, as measuring the ink settles those.
 */
function certainty(step: Step, text: string): number {
  const kin = kinOf(text);
  let agreeing = 0;
  let blank = 0;
  for (const other of step) {
    if (other.text.trim() === '') blank += other.likelihood;
    else if (kinOf(other.text) === kin) agreeing += other.likelihood;
  }
  return Math.min(1, agreeing / Math.max(0.5, 1 - blank));
}

function kinOf(text: string): string {
  const narrow = text.normalize('NFKC');
  if ('lI|'.includes(narrow)) return 'l';
  if (narrow === '0') return 'o';
  return 'COSUVWXZ'.includes(narrow) ? narrow.toLowerCase() : narrow;
}
