// Pages named after an application have the classes, ids and roles that are published for it, and our own words.

const COMPOSER = '<textarea aria-label="Message"></textarea>';
const each = (rows, render) => rows.map((row, index) => render(row, index)).join('');

/** `[author, words]`, with no author for a follow-up. */
const TALK = [
  ['Ada Lovelace', 'The <b>engine</b> is ready, see <a href="/notes">my notes</a>.'],
  [undefined, 'ok'],
  ['Grace Hopper', 'ok'],
];

export const ariaChat = (talk = TALK, when = '5 minutes ago') => `
  <div role="log" aria-label="Engine room" style="height: 400px; overflow: auto">${each(
    talk,
    ([author, words]) => `<article class="message">
      ${author ? `<h3>${author} <time>${when}</time></h3>` : ''}<p>${words}</p><button>React</button></article>`,
  )}<article class="notice">Alan joined the room</article></div>${COMPOSER}`;

export const plainChat = `
  <div role="log">${each(
    TALK,
    ([author, words]) =>
      `<div class="line">${author ? `<strong>${author}</strong> ` : ''}<time>10:42</time> ${words}</div>`,
  )}</div>${COMPOSER}`;

export const feed = `<div role="feed">${each(
  TALK,
  ([author = 'Ada Lovelace', words]) =>
    `<article><a href="/who">${author}</a> <time>2h</time><p>${words}</p><button>Reply</button></article>`,
)}</div>`;

export const slack = (talk = TALK) =>
  `<div role="list" style="height: 400px; overflow: auto">${each(
    talk,
    ([author, words], index) => `
  <div role="listitem" class="c-virtual_list__item" id="message-list_${1709869439 + index}.969209" tabindex="-1">
    <div role="document" class="c-message_kit__hover"><div class="c-message_kit__gutter__right">
      ${author ? `<span class="c-message__sender"><button class="c-link--button c-message__sender_button">${author}</button></span>` : ''}
      <a class="c-link c-timestamp" href="/p${index}"><span class="c-timestamp__label">2:46 PM</span></a><br>
      <div class="c-message_kit__blocks c-message_kit__blocks--rich_text"><div class="p-rich_text_block" dir="auto">
        <div class="p-rich_text_section">${words}</div></div></div>
      <button class="c-reaction" aria-pressed="false">+1</button>
    </div></div></div>`,
  )}</div>`;

export const discord = `<ol role="list" aria-label="Messages in engine-room">${each(
  TALK,
  ([author, words], index) => `
  <li id="chat-messages-111-100${index}" class="messageListItem__5126c"><div role="article" class="message__5126c">
    ${
      index === 2
        ? `<div id="message-reply-context-1002" class="repliedMessage_c19a55">
            <span class="username_c19a55" role="button">@Ada Lovelace</span>
            <div id="message-content-1000" class="repliedTextContent_c19a55">The engine is ready</div></div>`
        : ''
    }
    <div class="contents_c19a55">
      ${author ? `<h3><span id="message-username-100${index}"><span class="username_c19a55" role="button">${author}</span></span> <time>9:57 PM</time></h3>` : ''}
      <div id="message-content-100${index}" class="markup__75297 messageContent_c19a55"><span>${words}</span>
        ${index === 1 ? '<span class="timestamp_c19a55"><time><span>(edited)</span></time></span>' : ''}</div>
    </div></div></li>`,
)}</ol>`;

const MAILS = [
  ['Ada Lovelace', 'Punched cards', 'The cards arrive on Thursday morning.'],
  ['Grace Hopper', 'A moth', 'It was in relay seventy.'],
];

export const gmailList = `<div role="main"><table role="grid"><tbody>${each(
  MAILS,
  ([from, subject, words], index) => `<tr class="zA zE" role="row" id=":${index}y" tabindex="-1">
    <td class="oZ-x3 xY"><div role="checkbox" aria-checked="false" style="width: 9px; height: 9px"></div></td>
    <td class="yX xY" role="gridcell"><div class="yW"><span class="bA4"><span class="zF">${from}</span></span></div></td>
    <td class="xY a4W" role="gridcell"><div class="xS" role="link"><div class="xT">
      <div class="y6"><span class="bog">${subject}</span></div>
      <span class="y2"><span class="Zt">&nbsp;-&nbsp;</span>${words}</span></div></div></td>
    <td class="xW xY" role="gridcell"><span>11:39 PM</span></td></tr>`,
)}</tbody></table></div>`;

export const gmailOpened = `<div role="main"><h2 class="hP">Punched cards</h2>
  <div role="list"><div role="listitem"><div class="adn ads"><div class="gs">
    <h3 class="iw"><span class="gD">Ada Lovelace</span> <span class="go">&lt;ada@example.org&gt;</span></h3>
    <span class="g3">9:14 AM (2 hours ago)</span>
    <div class="ii gt" id=":a1"><div class="a3s aiL" id=":a2"><div dir="ltr">The cards arrive on Thursday morning.<div>Bring a cart.</div>
      <div class="gmail_quote">On Monday Charles wrote: when?</div></div></div></div>
  </div></div></div></div></div>`;

const table = (headers, rows, attributes = '') => `<table ${attributes}>
  <thead><tr>${each(headers, (header) => `<th>${header}</th>`)}</tr></thead>
  <tbody>${each(rows, (cells) => `<tr>${each(cells, (cell) => `<td>${cell}</td>`)}</tr>`)}</tbody></table>`;

export const mailGrid = (day = 'Today') =>
  table(
    ['Subject', 'From', 'Date'],
    MAILS.map(([from, subject]) => [subject, from, `${day} 09:14`]),
    'role="grid"',
  );

export const mailOpened = `<article><dl>
  <dt>From</dt><dd>Ada Lovelace &lt;ada@example.org&gt;</dd><dt>Subject</dt><dd>Punched cards</dd>
  <dt>Date</dt><dd>21 December 2026, 9:14</dd></dl>
  <p>The cards arrive on Thursday morning.</p><p>Bring a cart.</p></article>`;

const box = (isTicked, more = '') => `<input type="checkbox" ${isTicked ? 'checked' : ''} ${more}>`;

export const todoList = (isTicked = false) => `<h1>todos</h1><ul>
  <li><div>${box(isTicked)}<label>Oil the gears</label> <time>${isTicked ? 'today' : 'tomorrow'}</time><button>Delete</button></div></li>
  <li><label>${box(true)} Order cards</label></li></ul>`;

export const markdownTasks = `<ul class="contains-task-list">
  <li class="task-list-item">${box(false, 'class="task-list-item-checkbox" disabled')} Oil the <em>gears</em>
    <ul><li class="task-list-item">${box(true, 'class="task-list-item-checkbox" disabled')} Order cards</li></ul></li>
  <li>Not a task</li></ul>`;

export const todoist = `<ul class="items">${each(
  ['Oil the gears', 'Order cards'],
  (words, index) => `<li class="task_list_item"><div class="task_list_item__body" tabindex="0">
    <button role="checkbox" aria-checked="${index === 1}" aria-label="Mark task as complete" class="task_checkbox">o</button>
    <div class="task_list_item__content"><div class="task_content">${words}</div>
    <div class="task_list_item__info_tags">Tomorrow</div></div></div></li>`,
)}</ul>`;

export const taskTable = table(
  ['Done', 'Task', 'Assignee'],
  [
    [box(false), 'Oil the gears', 'Ada Lovelace'],
    [box(true), 'Order cards', 'Grace Hopper'],
  ],
);

const REMARKS = [
  ['ada', 'This loop never <code>breaks</code>.'],
  ['grace', 'Fixed.'],
];
const DIFF =
  '<table><tr><th>Line</th><th>Code</th></tr><tr><td>37</td><td>while (true) turn();</td></tr></table>';

export const github = `
  <review-thread-collapsible style="display: block" class="review-thread-component js-comment-container js-resolvable-timeline-thread-container">
    <div><span><a href="/files#diff-0f" class="text-mono text-small Link--primary">src/mill.ts</a></span></div>
    <div>${DIFF}<div class="js-comments-holder">${each(
      REMARKS,
      ([author, words], index) => `<div id="discussion_r100${index}" class="review-comment">
        <h3><strong><a class="author Link--primary" href="/${author}">${author}</a></strong> <a href="#r"><relative-time>2 days ago</relative-time></a></h3>
        <div class="comment-body markdown-body js-comment-body"><p>${words}</p></div></div>`,
    )}</div></div></review-thread-collapsible>`;

export const gitea = `<div class="ui segments conversation-holder">
  <div class="ui segment collapsible-comment-box"><a href="/files" class="file-comment">src/mill.ts</a></div>
  <div id="code-preview-1" class="ui table segment"><div class="diff-file-box file-content">${DIFF}</div></div>
  <div id="code-comments-1" class="comment-code-cloud ui segment"><div class="ui comments">${each(
    REMARKS,
    (
      [author, words],
      index,
    ) => `<div class="comment code-comment" id="issuecomment-1${index}"><div class="content">
      <a class="avatar-with-link" href="/${author}"><img alt="Avatar" width="9" height="9"></a>
      <div class="comment-header"><a href="/${author}">${author}</a> commented <a href="#c"><relative-time>now</relative-time></a></div>
      <div class="text comment-content"><div class="render-content markup"><p>${words}</p></div></div></div></div>`,
  )}</div></div></div>`;

export const ariaReview = `<section aria-label="src/mill.ts">${DIFF}${each(
  REMARKS,
  ([author, words]) =>
    `<article><a href="/${author}">${author}</a> <time>2 days ago</time><p>${words}</p></article>`,
)}</section>`;

const PROSE =
  'The mill takes two numbers from the store, works on them as the cards direct, and returns the result to a column that the next card names, so that no person need stand by it.';
const NAVIGATION = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>';

export const essay = `${NAVIGATION}<article><h1>On the mill</h1>${each(
  Array.from({ length: 30 }),
  (_, index) => `<p>Part${index}. ${PROSE}</p>`,
)}</article>`;

export const manual = `<main>${NAVIGATION}<h1>On the mill</h1>${each(
  ['Parts', 'Care'],
  (name, index) => `<h2 id="${name}"><a href="#${name}">${name}</a></h2><p>Part${index}. ${PROSE}</p>`,
)}</main>`;

const OPTIONS = each(
  ['Remind me of tasks', 'Play a sound'],
  (name) => `<li><label>${box(true)} ${name}</label></li>`,
);
const STORIES = ['Mill opens', 'Cards run short', 'Moth found'];

export const LOOKALIKES = {
  'a settings form': `<main><h1>Tasks</h1><form><ul>${OPTIONS}</ul></form></main>`,
  'settings with no form': `<main><h1>Settings for tasks</h1><p>${PROSE}</p><p>${PROSE}</p><ul>${OPTIONS}</ul></main>`,
  "a shop's filters": `<h2>Brand</h2><ul>${OPTIONS}</ul>`,
  'a data table': table(
    ['', 'Name', 'From', 'Date'],
    [[box(false), 'Brass', 'Sheffield', '09:14']],
    'role="grid"',
  ),
  'a timetable': table(['Subject', 'From', 'To', 'Date'], [['Algebra', '9 am', '10 am', 'Monday']]),
  'a build log': `<div role="log">${each(
    ['Install', 'Compile'],
    (step) => `<article><h3>${step} <time>12 s</time></h3><pre>done</pre></article>`,
  )}</div><input aria-label="Filter lines">`,
  'a console with a prompt': `<div role="log"><div><time>10:42</time> started</div>
    <div><strong>INFO</strong> <time>10:43</time> listening</div></div><input aria-label="Command">`,
  'a front page of articles': `<main><div role="feed">${each(
    STORIES,
    (story) => `<article><h2>${story}</h2><time>2h</time><p>${PROSE} ${PROSE}</p></article>`,
  )}</div></main><input aria-label="Your address, for the newsletter">`,
  'a front page of headlines': `<main><h1>News</h1>${each(
    STORIES,
    (story, index) => `<h2><a href="/story/${index}">${story}</a></h2><p>${PROSE}</p>`,
  )}</main>`,
};
