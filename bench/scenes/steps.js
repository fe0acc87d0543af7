// A step is what a person does between two settled screens.

/** Turns of the wheel, in notches of about 120 pixels, or keys such as 'Next' (Page Down). */
export const scroll = (...moves) =>
  moves.map((move) => ({
    kind: 'scroll',
    act: (stage) => (typeof move === 'number' ? stage.wheel(move) : stage.press(move)),
  }));

export const type = (...texts) => texts.map((text) => ({ kind: 'type', act: (stage) => stage.type(text) }));

export const switchTo = (name) => [{ kind: 'switch', act: (stage) => stage.switchTo(name) }];

/** Types a sentence and Enter in so many steps. */
export function typeSentence(sentence, steps) {
  const words = `${sentence}\n`.split(/(?<= )/);
  const edge = (step) => Math.round((step * words.length) / steps);
  return type(
    ...Array.from({ length: steps }, (_, step) => words.slice(edge(step), edge(step + 1)).join('')),
  );
}
