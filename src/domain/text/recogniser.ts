/** The height that the model's input must have. */
export const SHEET_HEIGHT = 48;

/** A row of text for the model: row after row, from -1 for ink to 1 for paper. */
export interface Sheet {
  readonly values: Float32Array;
  readonly width: number;
}

/** For each step along a sheet, how likely each symbol is. Symbol 0 is the blank of CTC. */
export interface Likelihoods {
  readonly values: Float32Array;
  readonly symbols: readonly string[];
}

/** A line recognition model, whatever runs it. */
export interface Recogniser {
  recognise(sheet: Sheet): Promise<Likelihoods>;
  /** Frees the model. The next `recognise` loads it again. */
  release(): Promise<void>;
}

/** A character that the model saw, and about where its middle is. */
export interface Guess {
  readonly text: string;
  readonly x: number;
  readonly confidence: number;
}

/** The likeliest symbol at each step, with repeats and blanks dropped. Spaces are kept. */
export function decode({ values, symbols }: Likelihoods, sheetWidth: number): Guess[] {
  const steps = values.length / symbols.length;
  const stepWidth = sheetWidth / steps;
  const guesses: Guess[] = [];
  let before = 0;
  let firstStep = 0;
  let confidence = 0;
  for (let step = 0; step < steps; step++) {
    const start = step * symbols.length;
    let best = 0;
    let most = values[start] ?? 0;
    // Likelihoods add up to one, so nothing can beat one that is over a half.
    for (let symbol = symbols.length - 1; symbol > 0 && most <= 0.5; symbol--) {
      const likelihood = values[start + symbol] ?? 0;
      if (likelihood <= most) continue;
      most = likelihood;
      best = symbol;
    }
    if (best !== 0) {
      if (best === before) guesses.pop();
      else {
        firstStep = step;
        confidence = 0;
      }
      confidence = Math.max(confidence, most);
      guesses.push({ text: symbols[best] ?? '', x: ((firstStep + step + 1) / 2) * stepWidth, confidence });
    }
    before = best;
  }
  return guesses;
}
