import type { Geometry } from 'x11';
import { intersect, type Rect, whole } from '../../../domain/pixels/rect.ts';
import { type Monitor, orderMonitors } from '../../../domain/screen/layout.ts';
import type { Connection } from './connection.ts';

const GET_MONITORS = 42;

interface RandrMonitor {
  readonly atom: number;
  readonly primary: boolean;
  readonly bounds: Rect;
}

/** The reply of RandR 1.5's GetMonitors, after its first eight bytes. */
function parseMonitors(reply: Buffer): RandrMonitor[] {
  let at = 24;
  return Array.from({ length: reply.readUInt32LE(4) }, () => {
    const entry = reply.subarray(at);
    at += 24 + 4 * entry.readUInt16LE(6);
    const [x, y] = [entry.readInt16LE(8), entry.readInt16LE(10)];
    const [width, height] = [entry.readUInt16LE(12), entry.readUInt16LE(14)];
    return {
      atom: entry.readUInt32LE(0),
      primary: entry.readUInt8(4) !== 0,
      bounds: { x, y, width, height },
    };
  });
}

/** The package stops at RandR 1.3, which knows outputs but not tiled or split monitors, so this is packed here. */
function getMonitors(x: Connection, opcode: number): Promise<RandrMonitor[]> {
  return x.request((client, done) => {
    const packet = Buffer.from([opcode, GET_MONITORS, 3, 0, 0, 0, 0, 0, /* only active ones */ 1, 0, 0, 0]);
    packet.writeUInt32LE(x.root, 4);
    client.seq_num++;
    client.pack_stream.put(packet);
    client.replies[client.seq_num] = [parseMonitors, done];
    client.pack_stream.submit(true);
  });
}

export async function listMonitors(x: Connection): Promise<Monitor[]> {
  const screen = whole(await x.request<Geometry>((client, done) => client.GetGeometry(x.root, done)));
  const randr = await x.extension('randr');
  const listed = randr && (await x.ifPresent(getMonitors(x, randr.majorOpcode)));
  // A server without outputs, as under VNC or with the lid shut, still has a screen that programs draw on.
  if (!listed?.length) return [{ name: 'screen', bounds: screen, scale: 1, primary: true }];
  const monitors: Monitor[] = [];
  for (const { atom, primary, bounds } of listed) {
    const name = await x.request<string>((client, done) => client.GetAtomName(atom, done));
    const inside = intersect(bounds, screen);
    if (inside) monitors.push({ name, bounds: inside, scale: 1, primary });
  }
  return orderMonitors(monitors);
}
