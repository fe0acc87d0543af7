import { on } from 'node:events';
import { readFile } from 'node:fs/promises';
import { StringDecoder } from 'node:string_decoder';
import x11, { type Property, type XEvent } from 'x11';
import type { Owner } from '../../../domain/input/scene.ts';
import type { Connection } from '../../screen/x11/connection.ts';
import { appOf, titleOf } from '../../screen/x11/windows.ts';
import type { Offer } from '../device.ts';

/** KDE's mark, which KeePassXC and browsers set too, and those that come with ports from macOS and Windows. */
const SECRET_MARKS = [
  'x-kde-passwordManagerHint',
  'org.nspasteboard.ConcealedType',
  'application/x-nspasteboard-concealed-type',
  'ExcludeClipboardContentFromMonitorProcessing',
];
const TEXT_TARGETS = ['UTF8_STRING', 'text/plain;charset=utf-8', 'STRING'];
const PROPERTY = '_AFTERIMAGE_CLIPBOARD';
const SET_OWNER = 1;
const NEW_VALUE = 0;
const PID_OF_CLIENT = 2;
/** An owner that takes longer hangs, and later input waits behind it. */
const ANSWER_WITHIN_MS = 3000;

async function ownerOf(x: Connection, id: number): Promise<Owner> {
  const resources = await x.extension('res');
  const [ids, app = '', title = ''] = await Promise.all([
    resources &&
      x.ifPresent(
        x.request<{ value: number[] }[]>((_, done) =>
          resources.QueryClientIds([{ client: id, mask: PID_OF_CLIENT }], done),
        ),
      ),
    x.ifPresent(appOf(x, id)),
    x.ifPresent(titleOf(x, id)),
  ]);
  const pid = ids?.[0]?.value[0];
  const name = await readFile(`/proc/${pid}/comm`, 'utf8').catch(() => '');
  return { id, pid, app, title, aliases: [name.trim()], program: x.makerOf(id) };
}

/** The start of the clipboard in one form. Each transfer has its own window, so that none is taken for another. */
async function convert(x: Connection, target: string): Promise<Buffer | undefined> {
  const [selection, form, property, inPieces] = await Promise.all([
    x.atom('CLIPBOARD'),
    x.atom(target),
    x.atom(PROPERTY),
    x.atom('INCR'),
  ]);
  const { client } = x;
  const window = client.AllocID();
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(), ANSWER_WITHIN_MS);
  const events: AsyncIterable<XEvent[]> = on(client, 'event', { signal: silence.signal });
  const take = async (): Promise<Property> => {
    timer.refresh();
    const value = await x.property(window, PROPERTY);
    client.DeleteProperty(window, property);
    return value;
  };
  client.CreateWindow(window, x.root, 0, 0, 1, 1);
  client.ChangeWindowAttributes(window, { eventMask: x11.eventMask.PropertyChange });
  client.ConvertSelection(window, selection, form, property);
  let isInPieces = false;
  let first: Buffer | undefined;
  try {
    for await (const [event] of events) {
      if (event?.requestor === window) {
        if (event.property === 0) return undefined;
        const { type, data } = await take();
        if (type !== inPieces) return data;
        isInPieces = true;
      } else if (
        isInPieces &&
        event?.wid === window &&
        event.atom === property &&
        event.state === NEW_VALUE
      ) {
        // The rest is not wanted, but some owners serve nobody else until a transfer has ended.
        const { data } = await take();
        first ??= data;
        if (data.length === 0) break;
      }
    }
    return first;
  } catch (error) {
    if (silence.signal.aborted) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
    client.DestroyWindow(window);
  }
}

async function read(x: Connection, isCurrent: () => boolean): ReturnType<Offer['read']> {
  const list = await convert(x, 'TARGETS');
  // An owner that does not say what it has might have marked it.
  if (!list) return 'secret';
  const offered = Array.from({ length: list.length >> 2 }, (_, index) => list.readUInt32LE(index * 4));
  const among = async (names: readonly string[]): Promise<string | undefined> => {
    const atoms = await Promise.all(names.map((name) => x.atom(name)));
    return names[atoms.findIndex((atom) => offered.includes(atom))];
  };
  if (await among(SECRET_MARKS)) return 'secret';
  const target = await among(TEXT_TARGETS);
  const data = target && (await convert(x, target));
  // The text may be that of a later owner, which has not been judged.
  if (!isCurrent()) return 'secret';
  return data ? { text: new StringDecoder(target === 'STRING' ? 'latin1' : 'utf8').write(data) } : undefined;
}

export async function isClipboardFull(x: Connection): Promise<boolean> {
  const selection = await x.atom('CLIPBOARD');
  return (await x.request<number>((client, done) => client.GetSelectionOwner(selection, done))) !== 0;
}

/** Tells of each copy. What is merely selected, X11's primary selection, is not one. */
export async function watchClipboard(x: Connection, onOffer: (offer: Offer) => void): Promise<void> {
  let copies = 0;
  x.onEvent(({ name, owner }) => {
    if (name !== 'SelectionNotify' || !owner) return;
    const copy = ++copies;
    onOffer({ owner: () => ownerOf(x, owner), read: () => read(x, () => copy === copies) });
  });
  (await x.extension('fixes'))?.SelectSelectionInput(x.root, await x.atom('CLIPBOARD'), SET_OWNER);
}
