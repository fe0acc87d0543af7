import { type Branch, first, hasRole, outermost, type Test } from './branch.ts';
import { addressOf, type Page } from './page.ts';
import type { ParsedRecord } from './record.ts';
import { wordsUnder } from './words.ts';

/** Characters in paragraphs, outside links. About three sentences, where a teaser or a form's help has one. */
const LEAST_PROSE = 300;

const [isLink, isHeading] = [hasRole('link'), hasRole('heading')];
const isAround = hasRole('navigation', 'complementary', 'contentinfo', 'form', 'toolbar', 'button', 'search');
const isField = hasRole('textbox', 'checkbox', 'radio', 'switch', 'combobox');
const isEditor: Test = ({ role, states }) => role === 'textbox' && states.includes('editable');

/** The largest field of a window that has a file open. The others are for finding and replacing. */
function editedFile({ root }: Page, path: string): ParsedRecord[] {
  const area = ({ box }: Branch): number => (box ? box.width * box.height : 0);
  const editor = outermost(root, isEditor).reduce<Branch | undefined>(
    (largest, each) => (largest && area(largest) >= area(each) ? largest : each),
    undefined,
  );
  const text = editor?.properties.value?.trim();
  return text ? [{ kind: 'document', identity: path, title: path.split(/[/\\]/).at(-1), text }] : [];
}

/** Headlines that lead to other pages, which a heading's link to itself does not. */
function countTeasers(page: Page, body: Branch): number {
  const leadsAway: Test = (branch) =>
    isLink(branch) && addressOf({ ...page, url: branch.properties.url ?? '' }) !== addressOf(page);
  return outermost(body, (branch) => isHeading(branch) || isLink(branch), isAround).filter((branch) =>
    isHeading(branch) ? first(branch, leadsAway) : leadsAway(branch) && first(branch, isHeading),
  ).length;
}

/** The page's only article, or its main part if it has none, when that is prose. */
function article(page: Page): ParsedRecord[] {
  const articles = outermost(page.root, hasRole('article'), (each) => isAround(each) || each.role === 'feed');
  const body = articles[0] ?? first(page.root, hasRole('main'));
  if (!body || articles.length > 1 || first(body, hasRole('feed', 'log'))) return [];
  if (countTeasers(page, body) > 1) return [];
  const prose = outermost(body, hasRole('paragraph'), isAround).map((each) => wordsUnder(each, isLink));
  // A page of settings explains each of its fields, while a manual may have a switch over a sample of code.
  const fields = outermost(body, isField, isAround).length;
  if (prose.join('').length < LEAST_PROSE * (1 + fields)) return [];
  const title = first(body, ({ properties }) => properties.subrole === 'h1')?.text || page.title;
  const text = wordsUnder(body, isAround);
  return [{ kind: 'document', identity: addressOf(page), title, text }];
}

export function documentsIn(page: Page): ParsedRecord[] {
  return page.path !== undefined && page.url === undefined ? editedFile(page, page.path) : article(page);
}
