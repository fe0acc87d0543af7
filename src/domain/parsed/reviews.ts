import { type Branch, first, hasRole, outermost, type Test } from './branch.ts';
import { REVIEWS, type ReviewHint } from './hints.ts';
import { marked } from './mark.ts';
import { addressOf, type Page } from './page.ts';
import { hintedPost, plainPost } from './post.ts';
import type { ParsedRecord } from './record.ts';
import { lineUnder } from './words.ts';

/** A comment's id is unique on its server, and the same under a pull request's conversation and its files. */
function hintedComments({ root, url = '' }: Page, hint: ReviewHint): ParsedRecord[] {
  const [isComment, isFileName, server] = [marked(hint.item), marked(hint.file), url.split('/')[2]];
  let title: string | undefined;
  return outermost(root, (branch) => isComment(branch) || isFileName(branch)).flatMap((branch) => {
    if (!isComment(branch)) {
      // A name that is scrolled away has no words, as it may not be the last before the view.
      title = lineUnder(branch) || undefined;
      return [];
    }
    const { author, text, partial } = hintedPost(branch, hint);
    // Without its author's link, an id such as "r12" is too little to go by.
    if (text === '' || author === undefined) return [];
    const identity = `${server} ${branch.properties.automation_id?.replace(/\D/g, '')}`;
    return { kind: 'code_review', identity, title, text, actor: author, partial };
  });
}

/** With a folder, since "example.com" and "Node.js" name regions too. */
const isFile: Test = ({ role, text }) =>
  (role === 'region' || role === 'group') &&
  text.includes('/') &&
  /^[\w./-]+$/.test(text) &&
  /\.\w+$/.test(text);

/** A region that is named after a file, with a table of its lines and articles about them. */
function plainComments(page: Page, file: Branch): ParsedRecord[] {
  if (!first(file, hasRole('table', 'grid'))) return [];
  return outermost(file, hasRole('article')).flatMap((item) => {
    const post = plainPost(item);
    if (post?.author === undefined || post.partial || post.text === '') return [];
    const identity = [addressOf(page), file.text, post.author, post.text].join('\n');
    return { kind: 'code_review', identity, title: file.text, text: post.text, actor: post.author };
  });
}

export function reviewsIn(page: Page): ParsedRecord[] {
  const hinted = Object.values(REVIEWS).flatMap((hint) => hintedComments(page, hint));
  if (hinted.length > 0) return hinted;
  return outermost(page.root, isFile).flatMap((file) => plainComments(page, file));
}
