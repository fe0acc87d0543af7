const HAN_RUN = /\p{Script=Han}+/gu;
/** Chinese has no spaces, so its characters and its punctuation also end a Latin word. */
const WORD_BREAK = /[\s\p{Script=Han}\u3000-\u303f，：；！？（）]+/u;
const PUNCTUATION_AT_ENDS = /^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu;

/** The words of a text as they are compared: case-folded, with straight quotes and bare ends. */
export function wordsOf(text) {
  return text
    .split(WORD_BREAK)
    .map((word) => word.normalize('NFKC').toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"'))
    .map((word) => word.replace(PUNCTUATION_AT_ENDS, ''))
    .filter(Boolean);
}

/** Every two adjacent Chinese characters of a text. */
export function chinesePairsOf(text) {
  return (text.match(HAN_RUN) ?? []).flatMap((run) => {
    const characters = [...run];
    return characters.slice(1).map((second, index) => characters[index] + second);
  });
}

function tally(wanted, offered) {
  const unused = new Map();
  for (const item of offered) unused.set(item, (unused.get(item) ?? 0) + 1);
  const missed = [];
  for (const item of wanted) {
    const left = unused.get(item) ?? 0;
    if (left > 0) unused.set(item, left - 1);
    else missed.push(item);
  }
  return { found: wanted.length - missed.length, total: wanted.length, missed };
}

/**
 * How much of a screen's true text a reading holds. A word that is on the screen three times must be
 * read three times. Extra text costs nothing, as the truth leaves out title bars and half-hidden words.
 */
export function scoreText(truth, reading) {
  // Some readers put a space after every Chinese character, which a search by substring would forgive.
  const unspaced = reading.replace(/(?<=\p{Script=Han}) +(?=\p{Script=Han})/gu, '');
  return {
    words: tally(wordsOf(truth), wordsOf(reading)),
    chinese: tally(chinesePairsOf(truth), chinesePairsOf(unspaced)),
  };
}

/** Adds up the results of `scoreText`. A share is null where there was nothing to find. */
export function totalScore(scores) {
  const sum = (script) => {
    const found = scores.reduce((count, score) => count + score[script].found, 0);
    const total = scores.reduce((count, score) => count + score[script].total, 0);
    return { found, total, share: total > 0 ? found / total : null };
  };
  return { words: sum('words'), chinese: sum('chinese') };
}
