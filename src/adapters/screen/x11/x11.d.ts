/** The part of the `x11` package that is used here. It ships no types. */
declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Duplex } from 'node:stream';

  /** Returning true tells the client that an error was dealt with. */
  export type Callback<T> = (error: Error | null | undefined, value: T) => boolean;

  export interface Extensions {
    damage: {
      Create(damage: number, drawable: number, level: number): void;
      Subtract(damage: number, repair: number, parts: number): void;
      ReportLevel: { DeltaRectangles: number };
    };
    randr: { majorOpcode: number; SelectInput(window: number, mask: number): void };
    composite: {
      RedirectWindow(window: number, update: number): void;
      NameWindowPixmap(window: number, pixmap: number): void;
      Redirect: { Automatic: number };
    };
    shape: {
      QueryExtents(window: number, callback: Callback<{ boundingShaped: boolean }>): void;
      SelectInput(window: number, enable: number): void;
    };
    shm: { createSegment(size: number, callback: Callback<Segment>): void };
    'screen-saver': {
      QueryInfo(root: number, callback: Callback<{ state: number; idle: number }>): void;
      State: { On: number };
    };
  }

  export interface Segment {
    size: number;
    buffer: Buffer;
    getImage(
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
      format: number,
      offset: number,
      callback: Callback<unknown>,
    ): void;
    detach(): void;
  }

  export interface XEvent {
    name?: string;
    atom?: number;
    /** The window that it is about, but in a ConfigureNotify the one that was listened to. */
    wid?: number;
    /** The window that a ConfigureNotify is about. */
    wid1?: number;
    /** The window that was listened to, in the other events of a window's structure. */
    event?: number;
    parent?: number;
    x?: number;
    y?: number;
    width?: number;
    height?: number;
    borderWidth?: number;
    area?: { x: number; y: number; w: number; h: number };
  }

  export interface Property {
    type: number;
    data: Buffer;
  }

  export interface Geometry {
    depth: number;
    xPos: number;
    yPos: number;
    width: number;
    height: number;
    borderWidth: number;
  }

  export interface Attributes {
    klass: number;
    mapState: number;
    overrideRedirect: number;
  }

  export interface Client extends EventEmitter {
    screenNum: string | number;
    stream: Duplex;
    seq_num: number;
    replies: Record<number, unknown>;
    pack_stream: { put(packet: Buffer): void; submit(expectsReply: boolean): void };
    AllocID(): number;
    ReleaseID(id: number): void;
    require<Name extends keyof Extensions>(name: Name, callback: Callback<Extensions[Name]>): void;
    QueryExtension(name: string, callback: Callback<{ present: number }>): void;
    InternAtom(onlyIfExists: boolean, name: string, callback: Callback<number>): void;
    GetAtomName(atom: number, callback: Callback<string>): void;
    GetProperty(
      remove: 0,
      window: number,
      name: number,
      type: 0,
      offset: 0,
      words: number,
      callback: Callback<Property>,
    ): void;
    ChangeProperty(mode: 0, window: number, name: number, type: number, format: 8, data: string): void;
    GetGeometry(drawable: number, callback: Callback<Geometry>): void;
    GetWindowAttributes(window: number, callback: Callback<Attributes>): void;
    GetInputFocus(callback: Callback<{ focus: number }>): void;
    ChangeWindowAttributes(window: number, values: { eventMask: number }): void;
    QueryTree(window: number, callback: Callback<{ parent: number; children: number[] }>): void;
    GetSelectionOwner(selection: number, callback: Callback<number>): void;
    TranslateCoordinates(
      from: number,
      to: number,
      x: number,
      y: number,
      callback: Callback<{ destX: number; destY: number }>,
    ): void;
    GetImage(
      format: number,
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
      callback: Callback<{ depth: number; data: Buffer }>,
    ): void;
    FreePixmap(pixmap: number): void;
  }

  export interface Display {
    client: Client;
    image_byte_order: number;
    resource_mask: number;
    screen: { root: number; root_depth: number }[];
  }

  const x11: {
    createClient(
      options: { display: string },
      callback: (error: Error | undefined, display: Display) => void,
    ): Client;
    eventMask: Record<'PropertyChange' | 'SubstructureNotify' | 'StructureNotify', number>;
  };
  export default x11;
}
