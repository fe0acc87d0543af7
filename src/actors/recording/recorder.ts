import { setTimeout as sleep } from 'node:timers/promises';
import { type AnyActorLogic, fromCallback } from 'xstate';
import type { Governance } from '../../adapters/data-folder/governance.ts';
import type { Entry } from '../../domain/recording/backlog.ts';
import {
  AWAY_AFTER_MS,
  Presence,
  type PresenceSpan,
  SAVE_EVERY_MS,
} from '../../domain/recording/presence.ts';
import type { Look } from '../../domain/screen/look.ts';
import { recordingSettings } from '../../domain/settings/catalog.ts';
import { recorderMachine, type WatchEvent } from '../../machines/recorder.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import { SCREEN_DEADLINE_MS } from '../screen.ts';
import { TreeWatch } from './tree-watch.ts';

const LOCKED_CHECK_MS = 1000;
const PAUSE_CHECK_MS = 5000;
/** Two looks further apart than their wait and this had the machine asleep between them. */
const SLEEP_SLACK_MS = 10_000;

/** The pipeline only queues these, so this fails only while the daemon is stopping. */
function savePresence({ pipeline }: Directory, spans: readonly PresenceSpan[]): void {
  if (spans.length > 0) ask(pipeline, 'savePresence', spans).catch(() => {});
}

/** One unbroken run of watching: it asks for look after look, and hands what changed to the pipeline. */
class Run {
  readonly #actors: Directory;
  readonly #stopped = new AbortController();
  readonly #presence = new Presence();
  readonly #trees: TreeWatch;
  #last: Look | undefined;
  #waitMs = 0;
  #failed = false;

  constructor(actors: Directory) {
    this.#actors = actors;
    this.#trees = new TreeWatch(actors, () => {
      if (this.#last && !this.#stopped.signal.aborted) this.#observe(this.#last);
    });
  }

  async watch(governance: Governance, report: (event: WatchEvent) => void): Promise<void> {
    const { signal } = this.#stopped;
    const { gate } = governance;
    const isOverruled = (): boolean =>
      governance.gate !== gate || gate.closure('screen', Date.now()) !== undefined;
    try {
      const settings = governance.settings.read(recordingSettings);
      // It may not have been known while the settings were unreadable.
      if (settings.AFTERIMAGE_DISABLE_VISION) return report({ type: 'unwanted' });
      this.#waitMs = Math.min(settings.AFTERIMAGE_IDLE_CAPTURE_INTERVAL_MS, SAVE_EVERY_MS);
      const request = {
        waitMs: this.#waitMs,
        minIntervalMs: settings.AFTERIMAGE_MIN_CAPTURE_INTERVAL_MS,
        monitors: settings.AFTERIMAGE_MONITORS,
      };
      // Now, since a browser that starts before this tells nothing.
      void this.#trees.enable();
      for (;;) {
        const fresh = this.#last === undefined;
        const deadlineMs = this.#waitMs + 2 * SCREEN_DEADLINE_MS;
        const look = await ask(this.#actors.screen, 'look', { ...request, fresh }, { signal, deadlineMs });
        signal.throwIfAborted();
        if (isOverruled()) return report({ type: 'overruled' });
        if (this.#hasSlept(Date.now())) return report({ type: 'woke' });
        await this.#take(look);
        report({ type: 'looked', at: look.at, locked: look.locked, monitors: look.monitors });
        if (look.locked) await sleep(LOCKED_CHECK_MS, undefined, { signal });
      }
    } catch (error) {
      this.#failed = !isOverruled();
      if (!signal.aborted) report(this.#failed ? { type: 'failed', error } : { type: 'overruled' });
    }
  }

  /** What was on the screen counts until now, unless nobody can vouch for the time since the last look. */
  end(): void {
    const last = this.#last;
    const now = Date.now();
    const vouched = !this.#failed && !this.#hasSlept(now);
    this.#stopped.abort();
    if (last && vouched) this.#observe({ ...last, at: now });
    this.#trees.keepTo([]);
    if (!last) return;
    savePresence(this.#actors, this.#presence.interrupt());
    const gap: Entry = { kind: 'gap', at: vouched ? now : last.at, monitors: last.monitors };
    ask(this.#actors.pipeline, 'add', gap).catch(() => {});
  }

  #hasSlept(now: number): boolean {
    const since = now - (this.#last?.at ?? now);
    return since < 0 || since > this.#waitMs + SLEEP_SLACK_MS;
  }

  async #take(look: Look): Promise<void> {
    const gone = this.#last?.monitors.filter((name) => !look.monitors.includes(name)) ?? [];
    this.#last = look;
    this.#trees.keepTo(look.monitors);
    this.#observe(look);
    const entries: Entry[] = [
      ...(gone.length > 0 ? [{ kind: 'gap', at: look.at, monitors: gone } as const] : []),
      ...look.changes.map(
        (change) => ({ kind: 'change', change, structure: this.#trees.structureOf(change) }) as const,
      ),
      ...(look.locked ? [] : [{ kind: 'still', at: look.at } as const]),
    ];
    await Promise.all(entries.map((entry) => ask(this.#actors.pipeline, 'add', entry)));
  }

  #observe({ at, locked, idleMs = 0, focused }: Look): void {
    const state = locked ? 'locked' : idleMs >= AWAY_AFTER_MS ? 'away' : 'active';
    const window = focused && {
      app: focused.app,
      title: focused.title,
      url: this.#trees.urlOf(focused.id, focused.title),
      path: focused.path,
    };
    savePresence(this.#actors, this.#presence.observe({ at, state, window }));
  }
}

export function recorderActor(
  actors: Directory,
  governance: Governance,
  isStopping: () => boolean,
): AnyActorLogic {
  const isWanted = (): boolean =>
    governance.intent.recording !== undefined &&
    !isStopping() &&
    !governance.readOrDefault(recordingSettings).AFTERIMAGE_DISABLE_VISION;
  return recorderMachine.provide({
    guards: { isWanted, isPaused: () => governance.gate.closure('screen', Date.now()) !== undefined },
    actions: {
      closeDevices() {
        actors.screenChild.release();
        actors.accessibilityChild.release();
      },
    },
    delays: {
      pauseCheck() {
        const left = (governance.intent.pause?.until ?? 0) - Date.now();
        return left > 0 ? Math.min(PAUSE_CHECK_MS, left) : PAUSE_CHECK_MS;
      },
    },
    actors: {
      watch: fromCallback(({ sendBack }) => {
        const run = new Run(actors);
        void run.watch(governance, sendBack);
        return () => run.end();
      }),
      // So that a search of this time can say why it finds nothing.
      notePause: fromCallback(() => {
        if (!isWanted() || governance.shutting) return undefined;
        const presence = new Presence();
        const note = (): void => savePresence(actors, presence.observe({ at: Date.now(), state: 'paused' }));
        const first = setTimeout(note, 1);
        const timer = setInterval(note, SAVE_EVERY_MS);
        return () => {
          clearTimeout(first);
          clearInterval(timer);
          note();
          savePresence(actors, presence.interrupt());
        };
      }),
    },
  });
}
