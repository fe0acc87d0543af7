import x11, {
  type Callback,
  type Client,
  type Display,
  type Extensions,
  type Property,
  type XEvent,
} from 'x11';
import { Fault, messageOf } from '../../../domain/fault.ts';

/** Enough for the longest window list or title that is of any use. */
const PROPERTY_WORDS = 4096;

/** A connection to an X server whose requests are promises, all of which fail when the server goes. */
export class Connection {
  readonly client: Client;
  readonly root: number;
  /** Pixels come as B, G, R and a spare byte, as they do on nearly every server. */
  readonly hasPlainPixels: boolean;
  readonly #resourceMask: number;
  readonly #pending = new Set<(error: Error) => void>();
  readonly #atoms = new Map<string, Promise<number>>();
  readonly #lost = new AbortController();

  private constructor(name: string, { client, screen, image_byte_order, resource_mask }: Display) {
    const { root = 0, root_depth } = screen[Number(client.screenNum)] ?? screen[0] ?? {};
    this.client = client;
    this.root = root;
    this.#resourceMask = resource_mask;
    this.hasPlainPixels = root_depth === 24 && image_byte_order === 0;
    client.stream.once('close', () => {
      const fault = new Fault(
        'no_display',
        `The X display ${name} has gone. Capture resumes when it is back.`,
      );
      this.#lost.abort(fault);
      for (const reject of this.#pending) reject(fault);
    });
  }

  static open(name: string): Promise<Connection> {
    return new Promise<Connection>((resolve, reject) => {
      const client = x11.createClient({ display: name }, (error, display) =>
        error ? reject(error) : resolve(new Connection(name, display)),
      );
      // After the handshake, these are requests about windows that closed meanwhile, and nothing waits for them.
      client.on('error', reject);
    }).catch((cause: unknown) => {
      throw new Fault(
        'no_display',
        `The X display ${name} cannot be opened (${messageOf(cause).trim() || 'no answer'}). Start it, or set DISPLAY and XAUTHORITY to those of your desktop.`,
      );
    });
  }

  /** Aborted, with a `Fault`, when the server has gone. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** The same for all windows that one connection made, as the server gives each a range of ids. */
  makerOf(window: number): number {
    return window & ~this.#resourceMask;
  }

  onEvent(listener: (event: XEvent) => void): void {
    this.client.on('event', listener);
  }

  request<T>(send: (client: Client, callback: Callback<T>) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      this.lost.throwIfAborted();
      this.#pending.add(reject);
      send(this.client, (error, value) => {
        this.#pending.delete(reject);
        if (error) reject(error);
        else resolve(value);
        return true;
      });
    });
  }

  /** Gives nothing where the server refuses, as it does for a window that has closed. A lost server still fails. */
  async ifPresent<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      if (error instanceof Fault) throw error;
      return undefined;
    }
  }

  extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name] | undefined> {
    return this.ifPresent(this.request<Extensions[Name]>((client, done) => client.require(name, done)));
  }

  atom(name: string): Promise<number> {
    const atom =
      this.#atoms.get(name) ?? this.request<number>((client, done) => client.InternAtom(false, name, done));
    this.#atoms.set(name, atom);
    return atom;
  }

  async property(window: number, name: string): Promise<Property> {
    const atom = await this.atom(name);
    return this.request((client, done) => client.GetProperty(0, window, atom, 0, 0, PROPERTY_WORDS, done));
  }

  async numbers(window: number, name: string): Promise<number[]> {
    const { data } = await this.property(window, name);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
  }
}
