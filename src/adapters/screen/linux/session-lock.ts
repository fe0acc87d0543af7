import { existsSync } from 'node:fs';
import dbus, { type Message, type MessageBus } from 'dbus-native';
import { systemCode } from '../../../domain/fault.ts';

/** The desktops' lockers. Each has `GetActive` and `ActiveChanged`, on the path and interface that its name gives. */
const SAVERS = ['freedesktop', 'gnome', 'cinnamon', 'mate', 'xfce'].map(
  (desktop) => `org.${desktop}.ScreenSaver`,
);
const SYSTEM_SOCKET = '/run/dbus/system_bus_socket';
const NO_AUTO_START = 2;
const CALL_TIMEOUT_MS = 1000;
/** Signals say when to ask again. This covers one that was missed, and a bus that came late. */
const ASK_AGAIN_MS = 30_000;
const AFTER_SILENCE_MS = 5000;

/** One bus that may be absent, and whose signals make an answer stale. */
class Watched {
  readonly #address: () => string | undefined;
  readonly #rule: string;
  readonly #ask: (call: (message: Message) => Promise<unknown>) => Promise<boolean>;
  #bus: MessageBus | undefined;
  /** The last that was said, in an answer or a signal. */
  #locked = false;
  #answer: { readonly locked: Promise<boolean>; readonly at: number } | undefined;

  constructor(
    address: () => string | undefined,
    rule: string,
    ask: (call: (message: Message) => Promise<unknown>) => Promise<boolean>,
  ) {
    this.#address = address;
    this.#rule = rule;
    this.#ask = ask;
  }

  isLocked(): Promise<boolean> {
    if (!this.#answer || Date.now() - this.#answer.at > ASK_AGAIN_MS) {
      const locked = this.#ask((message) => this.#call(message)).then(
        (answer) => {
          this.#locked = answer;
          return answer;
        },
        // A locker is busiest just as it locks. Its silence changes nothing, and it is asked again soon.
        () => {
          this.#answer = {
            at: Date.now() - ASK_AGAIN_MS + AFTER_SILENCE_MS,
            locked: Promise.resolve(this.#locked),
          };
          return this.#locked;
        },
      );
      this.#answer = { at: Date.now(), locked };
    }
    return this.#answer.locked;
  }

  /** A missing bus or service is the usual case, and means that it has locked nothing. Only silence throws. */
  async #call(message: Message): Promise<unknown> {
    try {
      this.#bus ??= this.#connect();
      return await this.#bus?.invoke({ ...message, flags: NO_AUTO_START }, { timeout: CALL_TIMEOUT_MS });
    } catch (error) {
      if (systemCode(error) === 'ETIMEDOUT') throw error;
      return undefined;
    }
  }

  #connect(): MessageBus | undefined {
    const busAddress = this.#address();
    if (!busAddress) return undefined;
    const bus = dbus.createClient({ busAddress });
    const drop = (): void => {
      if (this.#bus === bus) this.#bus = undefined;
    };
    bus.connection.on('error', drop).on('close', drop);
    bus.connection.on('message', ({ type, member, body: [active] = [] }: Message) => {
      if (type !== dbus.messageType.signal || member === 'NameAcquired') return;
      if (typeof active === 'boolean') this.#locked = active;
      this.#answer = undefined;
    });
    bus.addMatch(this.#rule, () => {});
    return bus;
  }
}

function socketAddress(path: string): string | undefined {
  return existsSync(path) ? `unix:path=${path}` : undefined;
}

/** Whether the desktop's own locker, or logind, says that the session is locked. */
export class SessionLock {
  readonly #sources = [
    new Watched(
      () => process.env.DBUS_SESSION_BUS_ADDRESS ?? socketAddress(`${process.env.XDG_RUNTIME_DIR}/bus`),
      "type='signal',member='ActiveChanged'",
      async (call) => {
        const answers = SAVERS.map((name) =>
          call({
            destination: name,
            path: `/${name.replaceAll('.', '/')}`,
            interface: name,
            member: 'GetActive',
          }),
        );
        return (await Promise.all(answers)).includes(true);
      },
    ),
    new Watched(
      () => process.env.DBUS_SYSTEM_BUS_ADDRESS ?? socketAddress(SYSTEM_SOCKET),
      "type='signal',member='PropertiesChanged',arg0='org.freedesktop.login1.Session'",
      async (call) => {
        const hint = await call({
          destination: 'org.freedesktop.login1',
          // The caller's own session or, for a service, the user's graphical one.
          path: '/org/freedesktop/login1/session/auto',
          interface: 'org.freedesktop.DBus.Properties',
          member: 'Get',
          signature: 'ss',
          body: ['org.freedesktop.login1.Session', 'LockedHint'],
        });
        return hint !== undefined && dbus.variantValue(hint) === true;
      },
    ),
  ];

  async isLocked(): Promise<boolean> {
    return (await Promise.all(this.#sources.map((source) => source.isLocked()))).includes(true);
  }
}
