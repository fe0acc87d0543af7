import { APPS, DAY_MS, dayStart } from './build.js';
import { VOCABULARY, wordAt } from './words.js';

/** Each kind of question, as a function from a random source and a history to a route and its arguments. */
export function questionsOf(random, history) {
  /** Evenly by order of magnitude. */
  const word = (from, to) => wordAt(Math.floor(from * (to / from) ** random()));
  const app = () => APPS[Math.floor(random() * APPS.length)];
  const day = () => {
    const start = dayStart(Math.floor(random() * history.days), history) - DAY_MS / 3;
    return {
      start_time: new Date(start).toISOString(),
      end_time: new Date(start + DAY_MS - 1).toISOString(),
    };
  };
  return {
    'Rare word': () => ['/search', { q: word(VOCABULARY / 10, VOCABULARY) }],
    'Common word': () => ['/search', { q: word(1, 100) }],
    'Two words': () => ['/search', { q: `${word(1, 10_000)} ${word(1, 10_000)}` }],
    'Word and app': () => ['/search', { q: word(1, 10_000), app_name: app() }],
    'Word and day': () => ['/search', { q: word(1, 10_000), ...day() }],
    "A day's summary": () => ['/activity-summary', day()],
  };
}
