import { promisify } from 'node:util';
import x11 from 'x11';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;
const VIEWABLE = 2;
const INPUT_OUTPUT = 1;

/** What an X server really shows, asked without any of the daemon's code. */
export class XServer {
  #client;
  #screen;

  static async connect(display) {
    const server = new XServer();
    const connection = await promisify(x11.createClient)({ display });
    server.#client = connection.client;
    server.#screen = connection.screen[0];
    return server;
  }

  #ask(request, ...args) {
    return promisify(this.#client[request]).apply(this.#client, args);
  }

  /** The whole screen as RGB, without the pointer. */
  async screenshot() {
    const { root, pixel_width: width, pixel_height: height } = this.#screen;
    const { data: bgrx } = await this.#ask('GetImage', Z_PIXMAP, root, 0, 0, width, height, ALL_PLANES);
    const data = Buffer.allocUnsafe(width * height * 3);
    for (let from = 0, to = 0; to < data.length; from += 4, to += 3) {
      data[to] = bgrx[from + 2];
      data[to + 1] = bgrx[from + 1];
      data[to + 2] = bgrx[from];
    }
    return { data, width, height };
  }

  /** A window's place on the screen. */
  async area(id) {
    const { width, height } = await this.#ask('GetGeometry', id);
    const { destX: x, destY: y } = await this.#ask('TranslateCoordinates', id, this.#screen.root, 0, 0);
    return { x, y, width, height };
  }

  /** All that covers the desktop, topmost first: frames, with the ids of the windows in them, and pop-ups. */
  async stack() {
    const { children } = await this.#ask('QueryTree', this.#screen.root);
    const layers = await Promise.all(children.map((id) => this.#layer(id)));
    return layers.filter(Boolean).reverse();
  }

  async #layer(id) {
    try {
      const { mapState, klass } = await this.#ask('GetWindowAttributes', id);
      if (mapState !== VIEWABLE || klass !== INPUT_OUTPUT) return undefined;
      const area = await this.area(id);
      if (area.x + area.width <= 0 || area.y + area.height <= 0) return undefined;
      return { area, holds: (await this.#ask('QueryTree', id)).children };
    } catch {
      // A tooltip can go away between two questions.
      return undefined;
    }
  }

  close() {
    this.#client.on('error', () => {});
    this.#client.terminate();
  }
}
