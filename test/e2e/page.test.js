import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { openSignedIn, openTab } from '../support/browser.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { addFrames, servingApp } from '../support/history.js';
import { longTest } from '../support/long.js';

// Every tab also fails its test if it throws or calls on another origin: see openTab.

const at = (minute) => new Date(Date.parse('2026-03-04T09:00:00Z') + minute * 60_000).toISOString();
const shows = (locator, text) => eventually(async () => expect(await locator.innerText()).toMatch(text));
const isAt = (page, address) =>
  eventually(() => expect(page.url().replace(/^http:\/\/[^/]+/, '')).toMatch(address));
const viewer = (page) => page.getByRole('region', { name: 'Frame' });
const hits = (page) => page.getByRole('region', { name: 'Hits' }).getByRole('link');
const listsHits = (page, ...texts) =>
  eventually(async () =>
    expect(await hits(page).allInnerTexts()).toEqual(texts.map((text) => expect.stringContaining(text))),
  );

test('a day is scrubbed by keyboard and by pointer, and the address keeps in step', async () => {
  const app = await servingApp();
  const file_path = join(app.root, 'screen.png');
  await sharp({ create: { width: 320, height: 180, channels: 3, background: 'teal' } }).toFile(file_path);
  const minutes = Array.from({ length: 25 }, (_, minute) => minute);
  const ids = await addFrames(app, [
    ...minutes.map((minute) => [
      at(minute),
      minute < 18 ? 'Editor' : 'Mail',
      `minute ${minute}`,
      { file_path },
    ]),
    ['2026-02-20T12:00:00Z', 'Notes', 'weeks before'],
  ]);
  const page = await openSignedIn(app);
  const slider = page.getByRole('slider', { name: 'Time' });

  await shows(viewer(page), /09:24:00\s+Mail/);
  await isAt(page, /^\/timeline\?day=2026-03-04$/);
  await shows(
    page.getByRole('region', { name: 'Time by app' }),
    /Editor\s+18 min\s+75%.*Mail\s+6 min\s+25%/s,
  );
  await page.locator('.strip img').first().waitFor();

  const keys = { Home: 0, ArrowRight: 1, 'Shift+ArrowRight': 11, PageUp: 18, ArrowLeft: 17, End: 24 };
  for (const [key, minute] of Object.entries(keys)) {
    await slider.press(key);
    await isAt(page, new RegExp(`^/frame/${ids[minute]}$`));
    expect(await slider.getAttribute('aria-valuenow')).toBe(String(minute + 1));
  }

  const { x, y, width } = await slider.boundingBox();
  const xOf = (minute) => x + (width * minute) / 24;
  await page.mouse.move(xOf(20.5), y + 20);
  await page.mouse.down();
  await page.mouse.move(xOf(6.5), y - 200, { steps: 8 });
  await page.mouse.up();
  await shows(viewer(page), /09:06:00\s+Editor/);
  await isAt(page, /^\/timeline\?timestamp=2026-03-04T09:06:/);
  await page.goBack();
  await shows(viewer(page), /09:24:00/);
  await page.goForward();
  await page.reload();
  await shows(viewer(page), /09:06:00/);

  // Around 09:06:30, the half of the day that is drawn ends at 09:15:15.
  await page.getByRole('button', { name: 'Zoom in' }).click();
  await page.mouse.click(xOf(23.9), y + 20);
  await shows(viewer(page), /09:15:00/);

  await page.getByRole('button', { name: 'Previous recorded day' }).click();
  await shows(viewer(page), /has text but no picture.*weeks before/s);
  await page.getByLabel('Day', { exact: true }).fill('2026-02-25');
  await shows(page.getByRole('main'), /Wednesday,? 25 February 2026\s+Nothing was recorded on this day/);

  const data = [{ file_path, timestamp: at(5), app_name: 'Calendar' }];
  await app.send('POST', '/add', { device_name: 'side', content: { content_type: 'frames', data } });
  await page.goto('/timeline?timestamp=2026-03-04T11:07:00+02:00');
  await shows(viewer(page), /09:07:00\s+Editor/);
  await page.getByLabel('Monitor').selectOption('side');
  await shows(viewer(page), /09:05:00\s+Calendar/);
  await page.goto('/timeline?timestamp=2026-03-04T15:00:00Z');
  await shows(viewer(page), /09:24:00.*Nothing was recorded at 15:00:00/s);
  await page.goto('/frame/999');
  await shows(page.getByRole('alert'), /There is no frame 999/);
  await page.goto('/timeline?timestamp=teatime');
  await shows(page.getByRole('alert'), /“teatime” is not a time/);
});

test('search follows the typing, filters narrow it, and what looks like HTML stays text', async () => {
  const app = await servingApp();
  const markup = '<img src=/planted onerror="document.title=1"><b id=planted>invoice</b>';
  const ids = await addFrames(app, [
    [at(0), 'Mail', 'the invoice for March'],
    [at(1), 'Editor', 'invoice totals', { window_name: 'ledger.ts' }],
    [at(2), '<i id=planted>app</i>', markup, { window_name: '<u id=planted>title</u>' }],
    [at(3), 'Mail', 'lunch on Friday'],
  ]);
  const page = await openSignedIn(app);
  const field = page.getByRole('searchbox');
  await page.getByRole('slider').waitFor();

  // An answer that is held back must not land on top of a later one.
  await page.route('**/page/search?q=lunch*', () => {});
  await page.keyboard.press('/');
  await Promise.all([page.waitForRequest(/q=lunch/), page.keyboard.type('lunch')]);
  await Promise.all([
    page.waitForEvent('requestfailed', (it) => /q=lunch/.test(it.url())),
    field.fill('invo'),
  ]);
  await listsHits(page, markup, 'invoice totals', 'the invoice for March');
  await field.pressSequentially('ice mar');
  await listsHits(page, 'the invoice for March');
  await field.fill('invoice');
  await eventually(async () =>
    expect(await hits(page).locator('mark').allInnerTexts()).toEqual(['invoice', 'invoice', 'invoice']),
  );

  await field.press('Enter');
  await isAt(page, `/frame/${ids[2]}?q=invoice`);
  for (const text of [markup, '<i id=planted>app</i>', '<u id=planted>title</u>'])
    await shows(viewer(page), text);
  await page.getByRole('slider').hover({ position: { x: 900, y: 20 } });
  await shows(page.getByRole('slider'), '<u id=planted>title</u>');
  expect(await page.locator('#planted, [src="/planted"]').count()).toBe(0);

  await page.getByRole('button', { name: 'Filters' }).click();
  await page.getByRole('combobox', { name: 'App' }).fill('mail');
  await listsHits(page, 'the invoice for March');
  await page.getByRole('combobox', { name: 'App' }).fill('');
  await page.getByRole('textbox', { name: 'Window' }).fill('ledger');
  await listsHits(page, 'invoice totals');
  await page.getByRole('textbox', { name: 'Window' }).fill('');
  await page.getByLabel('When').selectOption('Between…');
  await page.getByLabel('From', { exact: true }).fill('2026-03-04T09:01');
  await listsHits(page, markup, 'invoice totals');
  await page.getByLabel('When').selectOption('The last hour');
  await shows(page.getByRole('complementary'), /Nothing found\s+Nothing was recorded in that time/);

  await page.getByRole('button', { name: 'Clear the filters' }).click();
  await field.fill('');
  await shows(page.getByRole('region', { name: 'Time by app' }), '<i id=planted>app</i>');
  expect(await page.locator('#planted').count()).toBe(0);
});

/** Where a picture has pure green, in fractions of its size. */
async function greenIn(png) {
  const { data, info } = await sharp(png).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const [xs, ys] = [[], []];
  for (let pixel = 0; pixel < data.length / 3; pixel++) {
    if (data[pixel * 3] > 60 || data[pixel * 3 + 1] < 150 || data[pixel * 3 + 2] > 60) continue;
    xs.push((pixel % info.width) / info.width);
    ys.push(Math.floor(pixel / info.width) / info.height);
  }
  return { left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys) };
}

test("a tool's link leads to the recorded frame, whose words are marked and selected where they are", async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('notes', ['-bg', 'black', '-fg', 'white']);
  await showInTerminal(
    desktop,
    'first the plain line\n\nthen the \x1b[38;5;46mmarmalade\x1b[0m order <b>arrived</b>',
  );
  const app = new App({ display: desktop.display });
  await app.record();
  const [page, client, { frame_id }] = await Promise.all([
    openSignedIn(app),
    app.connect(),
    app.find({ q: 'marmalade' }),
  ]);

  const { text } = await client.ok('search-content', { q: 'marmalade' });
  await page.goto(/http:\S+\/frame\/\d+/.exec(text)[0]);
  await shows(viewer(page), /notes.*then the marmalade order <b>arrived<\/b>/s);
  await page.getByRole('searchbox').fill('marmalade');
  await page.locator('.frame-mark').waitFor();

  const green = await greenIn(await app.frame(frame_id));
  const picture = await viewer(page).getByRole('img').boundingBox();
  const word = {
    x: picture.x + green.left * picture.width,
    y: picture.y + green.top * picture.height,
    width: (green.right - green.left) * picture.width,
    height: (green.bottom - green.top) * picture.height,
  };
  const mark = await page.locator('.frame-mark').boundingBox();
  for (const side of Object.keys(word)) expect(Math.abs(mark[side] - word[side]), side).toBeLessThan(6);

  const selection = () => page.evaluate(() => getSelection().toString());
  const middle = word.y + word.height / 2;
  await page.mouse.move(word.x + 1, middle);
  await page.mouse.down();
  await page.mouse.move(word.x + word.width - 1, middle, { steps: 3 });
  await page.mouse.up();
  expect(await selection()).toBe('marmalade');
  const first = await viewer(page).getByText('first', { exact: true }).boundingBox();
  await page.mouse.move(first.x + 1, first.y + first.height / 2);
  await page.mouse.down();
  await page.mouse.move(word.x + word.width - 1, middle, { steps: 3 });
  await page.mouse.up();
  expect(await selection()).toBe('first the plain line\nthen the marmalade');

  const bar = page.getByRole('banner');
  await shows(bar, /\d [kM]B on disk\s+Recording/);
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByRole('button', { name: 'For 15 minutes' }).click();
  await shows(bar, /Paused until .*\d\d:\d\d/);
  const { paused_until } = (await app.reaches('paused')).recording;
  expect(Date.parse(paused_until) - Date.now()).toBeGreaterThan(10 * 60_000);
  await page.getByRole('button', { name: 'Resume', exact: true }).click();
  await app.reaches('recording');
  await shows(bar, /Recording\s+Pause$/);
});

longTest(
  'a signed-out tab says what to run, carries on when another signs in, and says when the daemon has gone',
  async () => {
    const app = await servingApp();
    const page = await openTab(app);
    await page.goto('/timeline#code=wrong');
    await shows(page.getByRole('main'), /signed out.*afterimage open/s);
    expect(page.url()).not.toContain('code');

    const other = await page.context().newPage();
    await other.goto(await app.cli('open', '--print'));
    await shows(page.getByRole('main'), /Nothing has been recorded yet/);
    expect(await page.context().cookies()).toEqual([]);
    await other.close();

    await addFrames(app, [[new Date().toISOString(), 'Editor', 'the very first frame']]);
    await shows(viewer(page), /the very first frame/);

    const token = await page.evaluate(() => localStorage.getItem('afterimage.token'));
    await page.evaluate(() => localStorage.setItem('afterimage.token', 'stale'));
    await page.reload();
    await shows(page.getByRole('main'), /signed out/);
    await page.evaluate((good) => localStorage.setItem('afterimage.token', good), token);
    await page.reload();
    await shows(viewer(page), /the very first frame/);

    await app.cli('stop');
    await shows(page.getByRole('alert'), /Afterimage is not answering/);
  },
);

longTest(
  'a search is forgotten after a preview, the access log is filtered, and a locked vault or a schedule says so',
  async () => {
    const app = await servingApp();
    await addFrames(app, [
      [at(0), 'Mail', 'lunch with marzipan'],
      [at(1), 'Editor', 'a plain note'],
      [at(2), 'Mail', 'more marzipan'],
    ]);
    await app.fetch('/search?q=plain&start_time=2026-03-04', { 'x-screenpipe-agent': 'nosy-agent' });
    const page = await openSignedIn(app, '/timeline?q=marzipan');
    const [form, log] = ['Forget', 'Access log'].map((name) => page.getByRole('region', { name }));
    const erase = page.getByRole('button', { name: 'Erase for good' });

    await page.getByRole('link', { name: 'Forget these…' }).click();
    await shows(form, /This would erase 2 frames.*Mail \(2\).*lunch with marzipan/s);
    await form.getByLabel('From').fill('teatime');
    await erase.waitFor({ state: 'detached' });
    await form.getByLabel('From').press('Enter');
    await shows(form.getByRole('alert'), /From: "teatime" is not a time/);
    await form.getByLabel('From').fill('');
    await form.getByRole('button', { name: 'Preview' }).click();
    await erase.waitFor();
    expect((await app.search({ q: 'marzipan' })).data).toHaveLength(2);
    await erase.click();
    await shows(form, /Erased 2 frames/);
    await isAt(page, /^\/privacy$/);
    await log.getByLabel('Client').fill('nosy');
    await shows(log.locator('tbody'), /^[^\n]*nosy-agent rest\s+search-content\s+4 Mar[^\n]*$/);
    await page.goBack();
    await shows(page.getByRole('main'), /Nothing found.*a plain note/s);
    await page.getByRole('searchbox').fill('plain');
    await page.getByRole('link', { name: 'Forget these…' }).waitFor();

    const passphrase = 'correct horse';
    await app.send('POST', '/vault/lock', { passphrase });
    await shows(page.locator('body'), /Vault locked.*The vault is locked.*vault unlock/s);
    expect(await page.locator('body').innerText()).not.toMatch(/Resume|a plain note/);
    await app.send('POST', '/vault/unlock', { passphrase });
    await shows(viewer(page), /a plain note/);

    const inThreeDays = (new Date().getDay() + 2) % 7;
    await app.record('--disable-vision', '--schedule-rule', `${inThreeDays},09:00,10:00,all`);
    await shows(page.getByRole('banner'), /Outside the schedule\s+Pause/);
  },
);
