import { type Branch, first, outermost, type Test, under } from './branch.ts';
import type { PostHint } from './hints.ts';
import { marked } from './mark.ts';
import { couldBeName, personIn } from './person.ts';
import { lineUnder, wordsUnder } from './words.ts';

/** What one item of a chat, a review or a mail conversation says. */
export interface Post {
  /** Absent from a follow-up, and where it is scrolled away. */
  readonly author?: string;
  readonly text: string;
  readonly partial: boolean;
}

export const isTime: Test = ({ role, properties }) =>
  role === 'time' || properties.subrole === 'time' || properties.subrole === 'relative-time';
const isControl: Test = ({ role }) => ['button', 'toolbar', 'menu', 'textbox', 'checkbox'].includes(role);
const isPicture: Test = ({ role }) => role === 'img';

export function hintedPost(item: Branch, hint: PostHint): Post {
  const isAside = marked(hint.aside ?? []);
  const bodies = outermost(item, marked(hint.body), isAside);
  const start = bodies[0]?.index ?? Number.POSITIVE_INFINITY;
  const names = outermost(
    item,
    marked(hint.author),
    (branch) => isAside(branch) || branch.index >= start,
  ).map((name) => personIn(lineUnder(name, (branch) => isPicture(branch) || isTime(branch))));
  const text = bodies.map((body) => wordsUnder(body, isAside)).join('\n');
  return { author: names.find(Boolean), text: text.trim(), partial: !item.isWhole };
}

/**
 * Reads the one layout that needs no hint: a name, a time, and then the words. A follow-up has no name, and may have
 * no time. Gives nothing for any other order.
 */
export function plainPost(item: Branch): Post | undefined {
  const time = first(item, isTime);
  if (!time && first(item, ({ role }) => role === 'heading')) return undefined;
  const start = time?.index ?? item.index;
  const author = personIn(wordsUnder(item, (branch) => branch.index >= start || isPicture(branch)));
  const header = new Set(under(item).filter(({ index, children }) => index < start && children.length === 0));
  const text = wordsUnder(item, (branch) => header.has(branch) || branch === time || isControl(branch));
  if (time && author !== '' && (!couldBeName(author) || author.includes('\n'))) return undefined;
  return { author: (time && author) || undefined, text, partial: !item.isWhole };
}
