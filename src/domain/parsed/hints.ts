import type { Mark } from './mark.ts';

// Chromium leaves out of its tree a <span> with no role or id, and a <div> with neither that only holds other
// blocks. So many of the classes that a script would look for are of no use here.

/** Something that one person wrote: a message, a comment or a mail. */
export interface PostHint {
  readonly item: readonly Mark[];
  readonly author: readonly Mark[];
  readonly body: readonly Mark[];
  /** Parts that are not the author's words, such as the message that is replied to. */
  readonly aside?: readonly Mark[];
}

/** An item's id is the application's own for that message, and lasts. */
export const CHATS: Readonly<Record<string, PostHint>> = {
  slack: {
    item: [{ class: 'c-virtual_list__item', id: /\d{10}\.\d{6}$/ }],
    author: [{ class: 'c-message__sender_button' }],
    body: [{ class: /^p-rich_text_(block|section|list)$/ }, { class: /^c-mrkdwn__(pre|quote)$/ }],
  },
  discord: {
    item: [{ id: /^chat-messages-\d/ }],
    author: [{ id: /^message-username-\d/ }, { role: 'button', class: /^username[-_]/ }],
    body: [{ id: /^message-content-\d/ }],
    aside: [{ id: /^message-reply-context-/ }, { class: /^replied(Message|Text)/ }, { tag: 'time' }],
  },
};

export interface ReviewHint extends PostHint {
  /** Names the file of the comments that follow it. */
  readonly file: readonly Mark[];
}

/** What Markdown is rendered as. The <div> around it is not in the tree. */
const MARKDOWN: readonly Mark[] = ['p', 'ul', 'ol', 'pre', 'blockquote'].map((tag) => ({ tag }));

/** As in a chat, an item's id lasts. */
export const REVIEWS: Readonly<Record<string, ReviewHint>> = {
  github: {
    file: [{ class: 'Link--primary', url: /#diff-/ }],
    item: [{ id: /^(discussion_)?r\d+$/ }],
    author: [{ role: 'link', class: 'author' }],
    body: MARKDOWN,
  },
  gitea: {
    file: [{ class: 'file-link' }, { class: 'file-comment' }],
    item: [{ class: 'comment', without: 'timeline-item', id: /^issuecomment-\d+$/ }],
    author: [{ role: 'link' }],
    body: MARKDOWN,
  },
};

export interface MailHint {
  readonly row: readonly Mark[];
  readonly rowSender: readonly Mark[];
  readonly rowSubject: readonly Mark[];
  /** Holds the subject and then the first words of the mail. */
  readonly rowSummary: readonly Mark[];
  /** Over all the mails of a conversation. */
  readonly subject: readonly Mark[];
  readonly opened: PostHint;
}

export const MAILBOXES: Readonly<Record<string, MailHint>> = {
  gmail: {
    row: [{ tag: 'tr', class: 'zA' }],
    rowSender: [{ class: 'yW' }],
    rowSubject: [{ class: 'y6' }],
    rowSummary: [{ role: 'link', class: 'xS' }],
    subject: [{ role: 'heading', class: 'hP' }],
    opened: {
      item: [{ role: 'listitem' }],
      author: [{ role: 'heading', class: 'iw' }],
      body: [{ class: 'a3s' }],
      aside: [{ class: 'gmail_quote' }],
    },
  },
};

export interface TaskHint {
  readonly item: readonly Mark[];
  /** By default, all the item's words. */
  readonly words?: readonly Mark[];
}

export const TASK_LISTS: Readonly<Record<string, TaskHint>> = {
  markdown: { item: [{ class: 'task-list-item' }] },
  todoist: { item: [{ class: 'task_list_item' }], words: [{ class: 'task_content' }] },
};
