import { type Branch, first, hasRole, rootOf } from './branch.ts';
import type { ParseInput } from './record.ts';

/** What a window shows, without a browser's tabs and toolbars. */
export interface Page {
  readonly root: Branch;
  /** Without a count of unread things, which changes by itself. */
  readonly title: string;
  readonly url?: string;
  readonly path?: string;
}

export function pageOf({ tree, title, url, path }: ParseInput): Page {
  const window = rootOf(tree);
  const web = first(
    window,
    (branch) => hasRole('document')(branch) && branch.properties.url === url && url !== undefined,
  );
  return {
    root: web ?? window,
    title: (web?.text || title).replace(/\(\d{1,6}\+?\) ?|^[*•] ?/g, '').trim(),
    url,
    path,
  };
}

/** The same wherever one has jumped to in the page. */
export function addressOf({ path, url, title }: Page): string {
  return path ?? url?.split('#')[0] ?? title;
}
