import {
  type AnyActorLogic,
  type AnyActorRef,
  assertEvent,
  fromCallback,
  type InspectionEvent,
  isMachineSnapshot,
} from 'xstate';
import type { Governance } from '../../adapters/data-folder/governance.ts';
import { messageOf } from '../../domain/fault.ts';
import { answer } from '../../domain/request.ts';
import { DISPLAY_VARIABLES, type DisplayVariables } from '../../domain/screen/display.ts';
import { recordingSettings } from '../../domain/settings/catalog.ts';
import { type InputSignal, inputMachine } from '../../machines/input.ts';
import { log } from '../../telemetry/log.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import { type Remote, startChild } from '../remote.ts';
import { SCREEN_DEADLINE_MS } from '../screen.ts';
import { InputLog } from './input-log.ts';

/** How late a finished gesture or phrase may be stored. */
const PENDING_WAIT_MS = 500;
/** With nothing pending, asking again only shows that the child is alive. */
const IDLE_WAIT_MS = 20_000;

/** Input capture: its chart's effects, and the child that exists only while it listens. */
export class InputCapture {
  readonly #actors: Directory;
  readonly #governance: Governance;
  readonly #find: (id: 'recorder' | 'input') => AnyActorRef | undefined;
  readonly #log: InputLog;
  #variables: DisplayVariables = {};
  #isRecording = false;
  #problem: string | undefined;

  constructor(
    actors: Directory,
    governance: Governance,
    find: (id: 'recorder' | 'input') => AnyActorRef | undefined,
  ) {
    this.#actors = actors;
    this.#governance = governance;
    this.#find = find;
    this.#log = new InputLog(actors, (count) => this.#noteDropped(count));
  }

  /** For status, each with its way out. */
  get problems(): string[] {
    return this.#problem && this.#isWanted()
      ? [`Input is not being captured, though the screen is. ${this.#problem}`]
      : [];
  }

  /** For the system's inspection, which unlike a subscription outlives a restart of the recorder. */
  follow(seen: InspectionEvent): void {
    if (seen.type !== '@xstate.snapshot' || seen.actorRef !== this.#find('recorder')) return;
    const isRecording = isMachineSnapshot(seen.snapshot) && seen.snapshot.matches({ watching: 'recording' });
    if (isRecording === this.#isRecording) return;
    this.#isRecording = isRecording;
    this.#signal({ type: 'recorder.changed' });
  }

  startChild(title: string): Remote {
    const inherited = Object.entries(process.env).filter(([name]) => !DISPLAY_VARIABLES.includes(name));
    return startChild(title, 'input', { ...Object.fromEntries(inherited), ...this.#variables }, [
      '--max-semi-space-size=1',
    ]);
  }

  actor(): AnyActorLogic {
    return inputMachine.provide({
      guards: { isWanted: () => this.#isWanted() },
      actions: {
        flush: ({ event }) => {
          assertEvent(event, 'flush');
          void answer(event.reply, async () => void (await this.#log.flush()));
        },
      },
      actors: {
        listen: fromCallback(({ sendBack }) => {
          const stop = new AbortController();
          this.#listen(stop.signal, sendBack).catch((error: unknown) => {
            if (stop.signal.aborted) return;
            this.#problem = messageOf(error);
            sendBack({ type: 'failed' });
          });
          return () => {
            stop.abort();
            this.#actors.inputChild.release();
            void this.#log.flush();
          };
        }),
      },
    });
  }

  #isWanted(): boolean {
    return (
      this.#isRecording &&
      this.#governance.readOrDefault(recordingSettings).AFTERIMAGE_CAPTURE_INPUT &&
      this.#governance.gate.closure('screen', Date.now()) === undefined
    );
  }

  async #listen(signal: AbortSignal, report: (event: InputSignal) => void): Promise<void> {
    const { gate } = this.#governance;
    const settings = this.#governance.settings.read(recordingSettings);
    const terms = {
      rules: gate.admit('screen', Date.now()),
      monitors: settings.AFTERIMAGE_MONITORS,
      keyboard: !settings.AFTERIMAGE_DISABLE_KEYBOARD_CAPTURE,
      clipboard: !settings.AFTERIMAGE_DISABLE_CLIPBOARD_CAPTURE,
      accessibility: !settings.AFTERIMAGE_DISABLE_ACCESSIBILITY,
    };
    this.#variables = await ask(this.#actors.screen, 'display', undefined, { signal });
    for (let waitMs = 0; ; waitMs = this.#log.isPending ? PENDING_WAIT_MS : IDLE_WAIT_MS) {
      const deadlineMs = waitMs + SCREEN_DEADLINE_MS;
      const heard = await ask(this.#actors.inputChild, 'take', { terms, waitMs }, { signal, deadlineMs });
      signal.throwIfAborted();
      // These acts were judged by rules that no longer hold, or may be from after the gate closed.
      if (this.#governance.gate !== gate || !this.#isWanted()) return report({ type: 'overruled' });
      if (heard.dropped > 0) this.#noteDropped(heard.dropped);
      await this.#log.add(heard);
      if (waitMs > 0) continue;
      this.#problem = undefined;
      report({ type: 'listening' });
    }
  }

  #noteDropped(count: number): void {
    log('input.dropped', { count });
    this.#signal({ type: 'dropped', count });
  }

  #signal(signal: InputSignal): void {
    const chart = this.#find('input');
    if (chart?.getSnapshot().status === 'active') chart.send(signal);
  }
}
