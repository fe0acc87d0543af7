// The words of a chart and the room that they take. No font is measured, so every machine draws the same picture.

/** Labels are 11 px monospace, and no common monospace face is wider than 0.61 em. */
export const LETTER_WIDTH = 6.7;
export const LINE_HEIGHT = 15;
/** Names are 13 px bold in the system's face. This fits DejaVu Sans, the widest. */
const NAME_LETTER_WIDTH = 8.6;
const WIDEST_LABEL = 17 * LETTER_WIDTH;

export const nameWidth = (name) => name.length * NAME_LETTER_WIDTH;

/** A phrase is runs of text, each with its kind, and the number of the transition that it stands for. */
export function phraseOf({ number, event, name, guard, onward }) {
  const runs = [[name === event ? 'event' : 'keyword', name]];
  if (guard) runs.push(['guard', ` [${guard}]`]);
  if (onward) runs.push(['guard', ` → ${onward}`]);
  return { number, runs };
}

export const phraseWidth = ({ runs }) => runs.reduce((sum, [, text]) => sum + text.length, 0) * LETTER_WIDTH;

/** A transition's label on an arrow. Width is scarcer than height, so a long one has its guard on a second line. */
export function labelOf(transition) {
  const phrase = phraseOf(transition);
  const [first, ...rest] = phrase.runs;
  if (rest.length === 0 || phraseWidth(phrase) <= WIDEST_LABEL) return [phrase];
  return [[first], rest].map((runs) => ({ ...phrase, runs }));
}

export const blockSize = (phrases) => ({
  width: Math.max(0, ...phrases.map(phraseWidth)),
  height: phrases.length * LINE_HEIGHT,
});

/** Sets phrases in lines no wider than `width`, each line after a keyword's indent. Gives each its offset. */
export function flow(groups, width) {
  const gap = 2 * LETTER_WIDTH;
  const indent = Math.max(0, ...groups.map(({ keyword }) => keyword.length + 1)) * LETTER_WIDTH;
  const placed = [];
  let y = 0;
  for (const { keyword, phrases } of groups) {
    placed.push({ runs: [['lead', keyword]], x: 0, y });
    let x = indent;
    for (const phrase of phrases) {
      if (x > indent && x + phraseWidth(phrase) > width) [x, y] = [indent, y + LINE_HEIGHT];
      placed.push({ ...phrase, x, y });
      x += phraseWidth(phrase) + gap;
    }
    y += LINE_HEIGHT;
  }
  return { placed, width: Math.max(0, ...placed.map((one) => one.x + phraseWidth(one))), height: y };
}
