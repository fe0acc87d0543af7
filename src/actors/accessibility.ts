import type { AnyActorLogic } from 'xstate';
import { sessionAddress } from '../adapters/accessibility/atspi/session-address.ts';
import type { Governance } from '../adapters/data-folder/governance.ts';
import { BackOff } from '../domain/elements/back-off.ts';
import type { Glance, Refusal, Target } from '../domain/elements/walk.ts';
import { Fault } from '../domain/fault.ts';
import { sameSize } from '../domain/pixels/rect.ts';
import { isExcluded } from '../domain/privacy/exclusions.ts';
import type { Call } from '../domain/request.ts';
import { DISPLAY_VARIABLES, type DisplayVariables } from '../domain/screen/display.ts';
import type { DesktopWindow } from '../domain/screen/layout.ts';
import { recordingSettings } from '../domain/settings/catalog.ts';
import { ask } from './ask.ts';
import type { Directory } from './directory.ts';
import type { AccessibilityProtocol } from './protocols.ts';
import { type Remote, startChild } from './remote.ts';
import { service } from './service.ts';

/** Starting the child and the bus, and a walk at its budget, on a busy machine. Past it the child is ended. */
const CHILD_DEADLINE_MS = 15_000;
/** A session bus that has no accessibility bus is asked again this seldom, as asking takes a process. */
const ABSENT_FOR_MS = 300_000;
const NO_BUS = 'the desktop has no accessibility bus (at-spi2-core)';

/** The only way to the accessibility child, for live tools and the recorder alike. So it is where the gate is enforced. */
export class Accessibility {
  readonly #actors: Directory;
  readonly #governance: Governance;
  readonly #backOff = new BackOff();
  #variables: DisplayVariables = {};
  #absentUntil = 0;

  constructor(actors: Directory, governance: Governance) {
    this.#actors = actors;
    this.#governance = governance;
  }

  startChild(title: string): Remote {
    const inherited = Object.entries(process.env).filter(([name]) => !DISPLAY_VARIABLES.includes(name));
    const env = { ...Object.fromEntries(inherited), ...this.#variables };
    return startChild(title, 'accessibility', env, ['--max-semi-space-size=2']);
  }

  actor(): AnyActorLogic {
    const child = this.#actors.accessibilityChild;
    const deadlineMs = CHILD_DEADLINE_MS;
    return service<AccessibilityProtocol>(() => ({
      obstacle: () => this.#obstacle(),
      enable: async () => void (await this.#reach(() => ask(child, 'enable', undefined, { deadlineMs }))),
      stirring: (pid) => this.#reach(() => ask(child, 'stirring', pid, { deadlineMs })),
      glance: (target, call) => this.#read(target, call, (now) => ask(child, 'glance', now, { deadlineMs })),
      walk: (target, call) => this.#read(target, call, (now) => ask(child, 'walk', now, { deadlineMs })),
    }));
  }

  async #obstacle(): Promise<string | undefined> {
    if (this.#governance.readOrDefault(recordingSettings).AFTERIMAGE_DISABLE_ACCESSIBILITY)
      return 'accessibility is turned off (AFTERIMAGE_DISABLE_ACCESSIBILITY)';
    if (process.platform === 'darwin' || process.platform === 'win32') return undefined;
    const variables = await ask(this.#actors.screen, 'display', undefined);
    if (JSON.stringify(variables) !== JSON.stringify(this.#variables)) {
      this.#variables = variables;
      this.#absentUntil = 0;
      this.#actors.accessibilityChild.release();
    }
    return sessionAddress(variables) && Date.now() >= this.#absentUntil ? undefined : NO_BUS;
  }

  async #reach<T>(work: () => Promise<T>): Promise<T> {
    const obstacle = await this.#obstacle();
    if (obstacle) throw new Fault('unavailable', `Controls cannot be read, as ${obstacle}.`);
    this.#governance.gate.admit('screen', Date.now());
    return work().catch((error: unknown) => {
      if (error instanceof Fault && error.code === 'no_display') {
        this.#absentUntil = Date.now() + ABSENT_FOR_MS;
        this.#actors.accessibilityChild.release();
      }
      throw error;
    });
  }

  /** The screen's process is asked about the window before and after, and refuses while locked or paused. */
  async #read<T extends Glance>(
    target: Target,
    call: Call,
    read: (target: Target) => Promise<T | Refusal>,
  ): Promise<T | Refusal> {
    if (this.#backOff.holds(target.pid, performance.now())) return 'hung';
    const window = await this.#admitted(target, call);
    if (!window) return 'changed';
    const { id, pid, title, bounds, frame } = window;
    const answer = await this.#reach(() => read({ id, pid, title, bounds, frame, scale: target.scale }));
    this.#backOff.note(pid, answer === 'hung', performance.now());
    if (typeof answer === 'string') return answer;
    if (!(await this.#admitted(target, call))) return 'changed';
    // It may have shown another page between the two checks.
    const rules = { ...this.#governance.gate.admit('screen', Date.now()), includedWindows: [] };
    return isExcluded(rules, { app: window.app, title: answer.name, url: answer.url }) ? 'changed' : answer;
  }

  async #admitted({ id, title, bounds }: Target, call: Call): Promise<DesktopWindow | undefined> {
    const windows = await ask(this.#actors.screen, 'windows', undefined, call);
    return windows.find(
      (now) => now.id === id && !now.excluded && now.title === title && sameSize(now.bounds, bounds),
    );
  }
}
