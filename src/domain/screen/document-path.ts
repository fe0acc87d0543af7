const FOLDER = String.raw`(?:~?\/|[A-Za-z]:\\)`;
/** `*~/notes/plan.md - Mousepad`, where the mark says that it is not saved. */
const WHOLE = new RegExp(String.raw`^[*•●]? ?(${FOLDER}.*?\.\w{1,10})\*?(?: \[.*\])? [-–—] `);
/** `plan.md (~/notes) - gedit`, and Vim's `plan.md + (~/notes) - GVIM`. */
const SPLIT = new RegExp(String.raw`^[*•●]? ?([^/\\]+?)(?: [+=-]+)? \((~|${FOLDER}.*?)\) [-–—] `);

/** The path of an editor's document, where its title gives all of it. */
export function documentPath(title: string): string | undefined {
  const [, name, folder] = SPLIT.exec(title) ?? [];
  if (!name || !folder) return WHOLE.exec(title)?.[1];
  return `${folder.replace(/[/\\]$/, '')}${folder.includes('\\') ? '\\' : '/'}${name}`;
}
