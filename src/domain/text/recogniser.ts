/** The height that the model's input must have. */
export const SHEET_HEIGHT = 48;

/** A row of text for the model: row after row, from -1 for ink to 1 for paper. */
export interface Sheet {
  readonly values: Float32Array;
  readonly width: number;
}

/** The likeliest symbol at one step along a sheet. The blank of CTC has no text. */
export interface Step {
  readonly text: string;
  readonly likelihood: number;
}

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
  steps.forEach(({ text, likelihood }, at) => {
    if (text !== steps[at - 1]?.text) {
      first = at;
      confidence = 0;
    }
    confidence = Math.max(confidence, likelihood);
    if (text !== '' && text !== steps[at + 1]?.text)
      guesses.push({ text, x: ((first + at + 1) / 2) * stepWidth, confidence });
  });
  return guesses;
}
