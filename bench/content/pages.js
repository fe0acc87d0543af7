import { blocksHtml, codeHtml, escapeHtml, inlineHtml } from './markdown.js';

const LIGHT = `color-scheme: light; --paper: #fff; --panel: #f5f6f8; --ink: #20242a; --faint: #636b76;
  --rule: #d5d9e0; --link: #0b62d0; --keyword: #c42637; --string: #10406f; --call: #7a45cc;
  --number: #0854a8; --type: #92400e; --comment: #68717c;`;
const DARK = `color-scheme: dark; --paper: #1e1f23; --panel: #27292e; --ink: #d5d7db; --faint: #8f949c;
  --rule: #3b3e45; --link: #64a8f5; --keyword: #5c9fd8; --string: #d0957b; --call: #dbdaa8;
  --number: #b3cda6; --type: #52c7b0; --comment: #6d9b58;`;

const SHARED_STYLE = `
  * { box-sizing: border-box }
  body { margin: 0; background: var(--paper); color: var(--ink); font: 16px/1.5 var(--text) }
  a { color: var(--link) } small { color: var(--faint); font-size: 12px }
  pre, code { font: 14px/1.45 var(--mono); background: var(--panel); border-radius: 5px }
  code { padding: 1px 3px } pre { padding: 14px; overflow: hidden } ul { margin: 4px 0 }
  nav { background: var(--panel); font-size: 14px; padding: 12px 16px; overflow: hidden; flex: none }
  nav div { padding: 3px 0 } [contenteditable] { outline: none; white-space: pre-wrap }
  ${['keyword', 'string', 'call', 'number', 'type', 'comment'].map((it) => `.${it} { color: var(--${it}) }`).join(' ')}`;

/** `look` is `{ dark, text, mono }`: the theme and two font families. */
function page(title, { dark, text, mono = 'monospace', language = 'en' }, style, body) {
  const theme = `:root { ${dark ? DARK : LIGHT} --text: '${text}'; --mono: '${mono}' }`;
  const head = `<meta charset="utf-8"><title>${title}</title><style>${theme}${SHARED_STYLE}${style}</style>`;
  return { title, html: `<!doctype html><html lang="${language}"><head>${head}</head><body>${body}</body>` };
}

const rows = (labels) => labels.map((label) => `<div>${escapeHtml(label)}</div>`).join('\n');

/** Documentation: the whole page scrolls, under a bar and beside a list of sections that stay. */
export function manualPage(title, look, blocks) {
  const sections = blocks.filter((block) => block.kind === 'heading');
  const style = `
    header { position: sticky; top: 0; height: 52px; padding: 14px 24px; background: #243049; color: #fff;
      display: flex; gap: 32px }
    nav { position: fixed; top: 52px; bottom: 0; width: 300px; border-right: 1px solid var(--rule) }
    main { margin-left: 480px; width: 980px; padding: 16px 0 } h2 { border-bottom: 1px solid var(--rule) }`;
  const body = `<header class="sticky"><b>${title}</b> ${rows(['Guide', 'Reference', 'Examples', 'Releases'])}</header>
    <nav>${rows(sections.map((block) => block.text.replace(/[`[\]]/g, '')))}</nav>
    <main>${blocksHtml(blocks)}</main>`;
  return page(title, look, style, body);
}

/** One column of running text, with a video that stays beside it if one is named. */
export function articlePage(title, look, blocks, video) {
  const style = `
    main { width: 820px; margin: 0 ${video ? '80px' : 'auto'}; font-size: 18px; line-height: 1.6 }
    aside { position: fixed; top: 40px; left: 980px; width: 854px } video { width: 854px; height: 480px }`;
  const player = video
    ? `<aside><video src="${video.file}" autoplay muted loop></video>${blocksHtml(video.blocks)}</aside>`
    : '';
  return page(title, look, style, `<main><h1>${title}</h1>${blocksHtml(blocks)}</main>${player}`);
}

/** An editor: the code scrolls in a pane of its own, beside a fixed list of files. */
export function codePage(title, look, { files, lines }) {
  const style = `
    body { display: grid; grid-template: 36px minmax(0, 1fr) 24px / 280px minmax(0, 1fr); height: 100vh }
    nav { grid-row: 1 / 3; font-size: 13px } header { padding: 8px 20px; font-size: 13px; display: flex;
      gap: 36px; border-bottom: 1px solid var(--rule) }
    main { overflow: auto; font: 14px/19px var(--mono); white-space: pre; outline: none }
    main u { display: inline-block; width: 60px; margin-right: 20px; text-align: right; text-decoration: none;
      color: var(--faint) }
    footer { grid-column: 1 / 3; background: #0f6cbd; color: #fff; font-size: 12px; padding: 3px 12px;
      display: flex; gap: 24px }`;
  const code = lines.map((line, index) => `<div><u>${index + 1}</u> ${codeHtml(line)}</div>`).join('');
  const body = `<nav><b>EXPLORER</b> ${rows(files)}</nav> <header>${rows(files.slice(0, 4))}</header>
    <main tabindex="0" autofocus>${code}</main>
    <footer>${rows(['main', '0 problems', 'Spaces: 2', 'UTF-8', 'TypeScript'])}</footer>`;
  return page(title, look, style, body);
}

/** A document with the caret at its end. */
export function notesPage(title, look, paragraphs) {
  const style = `
    body { background: var(--panel) } header { display: flex; gap: 22px; padding: 10px 24px; font-size: 14px }
    main { width: 860px; min-height: 1100px; margin: 8px auto; padding: 40px 72px; background: var(--paper);
      border: 1px solid var(--rule); font-size: 15px }`;
  const body = `<header>${rows(['File', 'Edit', 'View', 'Insert', 'Format', 'Tools', 'Help'])}</header>
    <main contenteditable spellcheck="false"><h2>${title}</h2>${paragraphs.map((it) => `<p>${escapeHtml(it)}</p>`).join('')}<p><br></p></main>
    <script type="module">
      const sheet = document.querySelector('main');
      sheet.focus({ preventScroll: true });
      getSelection().collapse(sheet.lastChild, 0);
    </script>`;
  return page(title, look, style, body);
}

/** A conversation that scrolls beside a list of channels. Enter sends what was typed. */
export function chatPage(title, look, { channels, people, messages }) {
  const style = `
    body { display: flex; height: 100vh; font-size: 15px; line-height: 1.4 } nav { width: 220px }
    section { flex: 1; display: flex; flex-direction: column }
    header { padding: 12px 20px; border-bottom: 1px solid var(--rule) } main { flex: 1; overflow: auto }
    article { display: flex; gap: 10px; padding: 7px 20px }
    figure { flex: none; width: 36px; height: 36px; margin: 2px 0; border-radius: 8px }
    footer { margin: 12px 20px; padding: 11px; border: 1px solid var(--faint); border-radius: 8px }`;
  const message = (text, index) => {
    const who = (index * 7 + (index >> 2)) % people.length;
    const minutes = 9 * 60 + 2 + index * 3;
    const time = `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, '0')}`;
    const colours = `hsl(${who * 67} 55% 58%), hsl(${who * 67 + 40} 60% 38%)`;
    return `<article><figure style="background: linear-gradient(135deg, ${colours})"></figure>
      <div><b>${people[who]}</b>&ensp;<small>${time}</small> <div class="said">${inlineHtml(text)}</div></div></article>`;
  };
  const body = `<nav>${rows([...channels.map((name) => `# ${name}`), ...people])}</nav>
    <section><header><b># ${channels[0]}</b></header> <main>${messages.map(message).join('\n')}</main>
    <footer contenteditable spellcheck="false"></footer></section>
    <script type="module">
      const [history, draft] = [document.querySelector('main'), document.querySelector('footer')];
      const showLatest = () => history.scrollTo(0, history.scrollHeight);
      showLatest();
      addEventListener('resize', showLatest);
      draft.focus();
      draft.onkeydown = (event) => {
        if (event.key !== 'Enter') return;
        event.preventDefault();
        const sent = history.lastElementChild.cloneNode(true);
        sent.querySelector('.said').textContent = draft.textContent;
        draft.textContent = '';
        history.append(sent);
        showLatest();
      };
    </script>`;
  return page(title, look, style, body);
}
