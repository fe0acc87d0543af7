import { type Branch, first, hasRole, outermost, type Test, under } from './branch.ts';
import { CHATS, type PostHint } from './hints.ts';
import { classesOf, marked } from './mark.ts';
import type { Page } from './page.ts';
import { hintedPost, isTime, plainPost } from './post.ts';
import type { ParsedRecord } from './record.ts';

/** What a program's log has where a chat has a name. */
const LEVEL = /^(trace|debug|info|notice|warn|warning|error|fatal)\b/i;

const isItem = hasRole('article', 'listitem');
const isComposer: Test = ({ role, text, states, properties }) =>
  role === 'textbox' &&
  !states.includes('password') &&
  !/search|filter|find/i.test(`${text} ${properties.placeholder}`);
const isReply: Test = ({ role, text }) => role === 'button' && /^reply\b/i.test(text);

/** A message whose author is scrolled away is kept without one, since its id will join it to a sighting that has. */
function hintedMessages({ root, title }: Page, hint: PostHint): ParsedRecord[] {
  const isMessage = marked(hint.item);
  // List by list, so that a thread beside the channel inherits no author from it.
  return [root, ...under(root, isMessage)].flatMap((list) => {
    let actor: string | undefined;
    return (isMessage(list) ? [] : list.children.filter(isMessage)).flatMap((item) => {
      const { author, text, partial } = hintedPost(item, hint);
      actor = author ?? actor;
      // The id's start names the list, and a message may show in both a channel and a thread.
      const identity = item.properties.automation_id?.split(/[-_]/).at(-1) ?? '';
      return text === '' ? [] : { kind: 'message', identity, title, text, actor, partial };
    });
  });
}

/** Its articles or list items, or else its children. A list inside one message is not the list of messages. */
function itemsOf(stream: Branch): readonly Branch[] {
  const items = outermost(stream, isItem);
  return items.some((item) => first(item, isTime)) ? items : stream.children;
}

/** A notice or a day's divider is built differently from the messages around it. */
function buildOf(item: Branch): string {
  return [item.role, item.properties.subrole, classesOf(item)[0]].join(' ');
}

/** With no id to go by, a message is its author and words, so it is kept only when both are there in full. */
function plainMessages(page: Page, items: readonly Branch[], title: string): ParsedRecord[] {
  let last: { actor: string; build: string } | undefined;
  return items.flatMap((item) => {
    const post = plainPost(item);
    if (!post || post.text === '' || LEVEL.test(post.author ?? '')) last = undefined;
    else if (post.author !== undefined) last = { actor: post.author, build: buildOf(item) };
    if (!post || post.partial || last?.build !== buildOf(item)) return [];
    const identity = [page.url ?? page.title, last.actor, post.text].join('\n');
    return { kind: 'message', identity, title, text: post.text, actor: last.actor };
  });
}

/** A log or a feed is a conversation only if one can answer: in a field after it, or with a button in each item. */
export function messagesIn(page: Page): ParsedRecord[] {
  const hinted = Object.values(CHATS).flatMap((hint) => hintedMessages(page, hint));
  if (hinted.length > 0) return hinted;
  const isStream = hasRole('log', 'feed');
  const composer = outermost(page.root, isComposer, isStream).at(-1);
  return outermost(page.root, isStream).flatMap((stream) => {
    const isChat = stream.role === 'log' && composer !== undefined && composer.index > stream.index;
    const items = itemsOf(stream).filter((item) => isChat || first(item, isReply));
    return plainMessages(page, items, stream.text || page.title);
  });
}
