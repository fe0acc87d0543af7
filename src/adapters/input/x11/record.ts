import { Fault } from '../../../domain/fault.ts';
import type { Connection } from '../../screen/x11/connection.ts';

const KEY_PRESS = 2;
const BUTTON_PRESS = 4;
const EVENT_BYTES = 32;
/** A request's entry in the package's table: its parser, its callback, a flag, and then every reply so far. */
const ENTRY_WITHOUT_REPLIES = 3;

export interface Press {
  readonly of: 'key' | 'button';
  /** A key's code or a button's number. */
  readonly detail: number;
  readonly x: number;
  readonly y: number;
  /** The modifiers that were down. */
  readonly state: number;
}

function* pressesIn(data: Buffer): Generator<Press> {
  for (let at = 0; at + EVENT_BYTES <= data.length; at += EVENT_BYTES) {
    const type = data.readUInt8(at);
    if (type !== KEY_PRESS && type !== BUTTON_PRESS) continue;
    yield {
      of: type === KEY_PRESS ? 'key' : 'button',
      detail: data.readUInt8(at + 1),
      x: data.readInt16LE(at + 20),
      y: data.readInt16LE(at + 22),
      state: data.readUInt16LE(at + 28),
    };
  }
}

/** Tells of every press from when it resolves. The connection can do nothing else afterwards. */
export async function recordPresses(x: Connection, onPress: (press: Press) => void): Promise<void> {
  const record = await x.extension('record');
  if (!record)
    throw new Fault('unsupported_platform', 'The X server has no RECORD extension. Enable it in the server.');
  const { client } = x;
  const context = client.AllocID();
  record.CreateContext(
    context,
    0,
    [record.CS.AllClients],
    [{ deviceEvents: { first: KEY_PRESS, last: BUTTON_PRESS } }],
  );
  await x.request<unknown>((_, done) => {
    const onData = ({ category, data }: { category: number; data: Buffer }): void => {
      // The package would keep every reply, and so every key ever pressed, for a callback at the end.
      const entry = client.replies[client.seq_num];
      if (Array.isArray(entry)) entry.length = ENTRY_WITHOUT_REPLIES;
      if (category === record.Category.StartOfData) done(null, undefined);
      if (category === record.Category.FromServer) for (const press of pressesIn(data)) onPress(press);
    };
    record.EnableContext(context, onData, done);
  });
}
