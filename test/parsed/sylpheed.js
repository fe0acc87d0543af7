import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Starts Sylpheed on a local inbox with these mails, each `[from, subject, date, body]`. It has no server. */
export async function openSylpheed(desktop, mails) {
  const [settings, mailbox] = [join(desktop.home, 'sylpheed'), join(desktop.home, 'Mail')];
  mkdirSync(settings);
  mkdirSync(join(mailbox, 'inbox'), { recursive: true });
  for (const [index, [from, subject, date, body]] of mails.entries())
    writeFileSync(
      join(mailbox, 'inbox', String(index + 1)),
      `From: ${from}\nTo: charles@example.org\nSubject: ${subject}\nDate: ${date}\n\n${body}\n`,
    );
  const files = {
    'folderlist.xml': `<?xml version="1.0" encoding="UTF-8"?>\n<folderlist><folder type="mh" name="Mail" path="${mailbox}"><folderitem type="inbox" name="inbox" path="inbox" /></folder></folderlist>\n`,
    accountrc: '[Account: 1]\naccount_name=Charles\naddress=charles@example.org\nprotocol=5\nis_default=1\n',
    sylpheedrc:
      '[Common]\nopen_inbox_on_startup=1\nauto_update_check=0\nshow_trayicon=0\nmainwin_width=1100\nmainwin_height=700\nmainview_width=900\nsummaryview_width=900\n',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(settings, name), text);
  // GTK 2 is accessible only with these two modules, which a desktop session names.
  await desktop.launch('sylpheed', ['--configdir', settings], {
    GTK_MODULES: 'gail:atk-bridge',
    TMPDIR: desktop.home,
  });
  return desktop.focus('Charles - Sylpheed');
}
