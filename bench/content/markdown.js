export const escapeHtml = (text) => text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;');

/** Drops badges, tags and the targets of links, which a rendered page does not show. */
function shownText(markdown) {
  return markdown
    .replace(/!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])/g, '')
    .replace(/\[([^\]]*)\](\([^)]*\)|\[[^\]]*\])/g, '[$1]')
    .replace(/(`[^`]*`)|<\/?[a-z!][^>]*>|\[\s*\]|&\w+;/gi, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

function proseBlocks(chunk) {
  if (/^\s*(\||\[[^\]]+\]:|<|[-=*]{3})/.test(chunk)) return [];
  if (chunk.startsWith('#')) return [{ kind: 'heading', text: shownText(chunk.replace(/^#+/, '')) }];
  if (!/^\s*([-*+]|\d+\.) /.test(chunk)) {
    return [{ kind: 'paragraph', text: shownText(chunk.replace(/^> ?/gm, '')) }];
  }
  const items = chunk.split(/^\s*(?:[-*+]|\d+\.) /m);
  // Items that only link within the page are its table of contents, which the sidebar shows.
  return items
    .filter((item) => !/^\[[^\]]*\]\(#/.test(item))
    .map((item) => ({ kind: 'item', text: shownText(item) }));
}

/** As much of Markdown as makes a README look like itself: headings, paragraphs, list items and code. */
export function parseMarkdown(markdown) {
  return markdown.split(/^ *```.*$/m).flatMap((part, index) => {
    if (index % 2 === 1) return [{ kind: 'code', text: part.replace(/^\n+|\s+$/g, '') }];
    const chunks = part.replace(/^#.*$/gm, '\n$&\n').split(/\n\s*\n/);
    return chunks.flatMap((chunk) => proseBlocks(chunk.replace(/^\n+/, '')));
  });
}

export function inlineHtml(text) {
  return escapeHtml(text).replace(/`([^`]+)`|\*\*(.+?)\*\*|\[([^\]]+)\]|\b_([^_]+)_\b/g, (_, ...groups) => {
    const which = groups.findIndex(Boolean);
    const tag = ['code', 'b', 'a', 'i'][which];
    return `<${tag}>${groups[which].replaceAll('`', '')}</${tag}>`;
  });
}

const TOKEN = new RegExp(
  [
    /(?<comment>\/\/.*|^\s*\/?\*.*)/,
    /(?<string>'[^'\n]*'|"[^"\n]*"|`[^`\n]*`)/,
    /(?<keyword>\b(?:async|await|class|const|else|export|extends|for|from|function|if|import|interface|let|new|return|this|throw|type|while)\b)/,
    /(?<number>\b\d+\b)/,
    /(?<call>\b\w+(?=\())/,
    /(?<type>\b[A-Z]\w+)/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gm',
);

/** Code in the colours that an editor would give it. */
export function codeHtml(code) {
  return escapeHtml(code).replace(TOKEN, (text, ...rest) => {
    const [kind] = Object.entries(rest.at(-1)).find(([, matched]) => matched !== undefined);
    return `<span class="${kind}">${text}</span>`;
  });
}

export function blocksHtml(blocks) {
  const html = {
    heading: (text) => `<h2>${inlineHtml(text)}</h2>`,
    paragraph: (text) => `<p>${inlineHtml(text)}</p>`,
    item: (text) => `<ul><li>${inlineHtml(text)}</li></ul>`,
    code: (text) => `<pre>${codeHtml(text)}</pre>`,
  };
  return blocks.map(({ kind, text }) => html[kind](text)).join('\n');
}
