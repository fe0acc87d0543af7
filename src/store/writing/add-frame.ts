import { type Rect, type Size, whole } from '../../domain/pixels/rect.ts';
import { type Pane, paneAt } from '../../domain/screen/layout.ts';
import type { TextLine } from '../../domain/text/line.ts';
import type { Database } from '../database.ts';
import { signatureOf } from '../index-tokens.ts';
import { newChainKey, type PictureFiles } from '../picture-files.ts';
import { lineId, monitorId, windowId } from './names.ts';
import { closeScene, extendScene, isFull, openScenes } from './scenes.ts';

/** Where a chain's next record goes. */
export interface ChainEnd {
  readonly id: number;
  readonly end: number;
}

export interface Frame {
  readonly monitor: string;
  readonly at: number;
  readonly size: Size;
  readonly panes: readonly Pane[];
  readonly lines: readonly TextLine[];
  /** With no `after`, the record begins a chain. */
  readonly picture?: { readonly record: Uint8Array; readonly after?: ChainEnd };
}

export interface NewFrame extends Frame {
  /** Whether the monitor's last stored frame stayed up until this one. */
  readonly follows: boolean;
}

export interface StoredFrame {
  readonly id: number;
  readonly chain?: ChainEnd;
}

interface Place {
  readonly sceneId: number;
  readonly position: number;
}

interface Row extends Rect {
  readonly ordinal: number;
  readonly pane: number;
}

const boxKey = ({ x, y, width, height }: Rect): string => `${x},${y},${width},${height}`;

/** Keeps the spans that go on, ends those that do not, and begins the rest. */
function reconcile<Wanted>(
  db: Database,
  table: 'sightings' | 'placements',
  { sceneId, position }: Place,
  showing: ReadonlyMap<string, Row>,
  wanted: ReadonlyMap<string, Wanted>,
  begin: (item: Wanted, ordinal: number) => void,
): void {
  for (const [key, { ordinal }] of showing) {
    if (wanted.has(key)) continue;
    db.run(`UPDATE ${table} SET last = ? WHERE scene_id = ? AND ordinal = ?`, position - 1, sceneId, ordinal);
  }
  let ordinal =
    db.get<{ n: number | null }>(`SELECT max(ordinal) AS n FROM ${table} WHERE scene_id = ?`, sceneId)?.n ??
    -1;
  for (const [key, item] of wanted) if (!showing.has(key)) begin(item, ++ordinal);
}

/** Takes the panes from the front. Gives each window's number in the scene, by its native id. */
function place(db: Database, at: Place, panes: readonly Pane[]): Map<number, number> {
  type Placed = Row & {
    nativeId: number;
    windowId: number;
    focused: number;
    depth: number;
    last: number | null;
  };
  const rows = db.all<Placed>(
    `SELECT ordinal, pane, native_id AS nativeId, window_id AS windowId, focused, depth, last, x, y, width, height
     FROM placements WHERE scene_id = ?`,
    at.sceneId,
  );
  const numbers = new Map(rows.map(({ nativeId, pane }) => [nativeId, pane]));
  const wanted = panes.map((pane, depth) => {
    const number = numbers.get(pane.windowId) ?? numbers.size;
    numbers.set(pane.windowId, number);
    const focused = Number(pane.focused);
    return {
      ...pane.box,
      pane: number,
      nativeId: pane.windowId,
      windowId: windowId(db, pane),
      focused,
      depth,
    };
  });
  const keyOf = (row: Omit<Placed, 'ordinal' | 'last'>): string =>
    `${row.pane} ${row.windowId} ${row.focused} ${row.depth} ${boxKey(row)}`;
  const showing = new Map(rows.filter(({ last }) => last === null).map((row) => [keyOf(row), row]));
  reconcile(db, 'placements', at, showing, new Map(wanted.map((row) => [keyOf(row), row])), (row, ordinal) =>
    db.run(
      'INSERT INTO placements VALUES (?, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[at.sceneId, ordinal, at.position, row.pane, row.nativeId, row.windowId, row.focused, row.depth],
      ...[row.x, row.y, row.width, row.height],
    ),
  );
  return numbers;
}

function sight(db: Database, at: Place, lines: readonly (TextLine & { pane: number })[]): void {
  const rows = db.all<Row & { text: string }>(
    `SELECT ordinal, pane, text, x, y, width, height
     FROM sightings JOIN lines ON lines.id = line_id WHERE scene_id = ? AND last IS NULL`,
    at.sceneId,
  );
  const showing = new Map(rows.map((row) => [`${row.pane} ${boxKey(row)} ${row.text}`, row]));
  const wanted = new Map(lines.map((line) => [`${line.pane} ${boxKey(line.box)} ${line.text}`, line]));
  reconcile(db, 'sightings', at, showing, wanted, (line, ordinal) =>
    db.run(
      'INSERT INTO sightings VALUES (?, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[
        at.sceneId,
        ordinal,
        at.position,
        line.pane,
        lineId(db, line),
        signatureOf(line.text),
        Math.round(line.confidence * 100),
      ],
      ...[line.box.x, line.box.y, line.box.width, line.box.height],
    ),
  );
}

function nextPlace(db: Database, frame: NewFrame): Place {
  const [scene] = openScenes(db, [frame.monitor]);
  if (scene && frame.follows) extendScene(db, scene, frame.at - 1);
  if (scene && frame.follows && !isFull(db, scene, frame.at, frame.lines.length)) {
    return { sceneId: scene.id, position: scene.position + 1 };
  }
  if (scene) closeScene(db, scene);
  const monitor = monitorId(db, frame.monitor);
  return {
    sceneId: db.run('INSERT INTO scenes (monitor_id, started_at) VALUES (?, ?)', monitor, frame.at),
    position: 0,
  };
}

function addPicture(
  db: Database,
  files: PictureFiles,
  { record, after }: NonNullable<NewFrame['picture']>,
): ChainEnd {
  const id = after?.id ?? db.run('INSERT INTO chains (key) VALUES (?)', newChainKey());
  const chain = db.get<{ id: number; key: Uint8Array }>(
    'SELECT id, key FROM chains WHERE id = ? AND NOT retired',
    id,
  );
  // The recorder tries again at once, with a new chain.
  if (!chain) throw new Error(`picture chain ${id} has been forgotten`);
  return { id, end: files.append(chain, after?.end ?? files.create(id), record) };
}

function insertFrame(db: Database, files: PictureFiles, at: Place, frame: Frame): StoredFrame {
  const chain = frame.picture && addPicture(db, files, frame.picture);
  // The bare desktop lies under everything, so that each line is in some pane.
  const desktop = {
    windowId: 0,
    app: '',
    title: '',
    focused: false,
    furniture: true,
    box: whole(frame.size),
  };
  const rank = (pane: Pane): number => (pane.furniture ? 2 : pane.focused ? 0 : 1);
  const panes = [...frame.panes, desktop].sort((a, b) => rank(a) - rank(b));
  const [front = desktop] = panes;
  const id = db.run(
    'INSERT INTO frames VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
    ...[at.sceneId, at.position, frame.at, frame.at, frame.size.width, frame.size.height],
    ...[windowId(db, front), Number(front.focused), chain?.id ?? null, chain?.end ?? null],
  );
  const numbers = place(db, at, panes);
  const paneOf = (box: Rect): number => numbers.get((paneAt(frame.panes, box) ?? desktop).windowId) ?? 0;
  sight(
    db,
    at,
    frame.lines.map((line) => ({ ...line, pane: paneOf(line.box) })),
  );
  return { id, chain };
}

/** Call it in a transaction. The picture is written before the commit, so no committed frame lacks one. */
export function addFrame(db: Database, files: PictureFiles, frame: NewFrame): StoredFrame {
  return insertFrame(db, files, nextPlace(db, frame), frame);
}

/** A frame that a caller gives is a scene by itself, so it neither continues nor ends one that is being recorded. */
export function addInstant(db: Database, files: PictureFiles, frame: Frame): StoredFrame {
  const id = db.run(
    'INSERT INTO scenes (monitor_id, started_at, added) VALUES (?, ?, 1)',
    monitorId(db, frame.monitor),
    frame.at,
  );
  const stored = insertFrame(db, files, { sceneId: id, position: 0 }, frame);
  closeScene(db, { id });
  return stored;
}
