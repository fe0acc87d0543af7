import { randomBytes } from 'node:crypto';
import { type AnyActorLogic, fromCallback, fromPromise } from 'xstate';
import { Fault, messageOf } from '../../domain/fault.ts';
import { FrameRing, type LiveFrame } from '../../domain/live/frame-ring.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';
import { answer } from '../../domain/request.ts';
import type { Source } from '../../domain/screen/source.ts';
import {
  type CameraCommand,
  type CameraEvent,
  type Captured,
  captureSessionMachine,
  type Locating,
  type SessionPlan,
} from '../../machines/capture-session.ts';
import { type AskOptions, ask } from '../ask.ts';
import type { Directory } from '../directory.ts';

const MAX_WAITING = 32;

/** Takes one session's frames, one at a time so that they stay in order, and keeps them in memory. */
class Camera {
  readonly #actors: Directory;
  readonly #plan: SessionPlan;
  readonly #report: (event: CameraEvent) => void;
  readonly #ring: FrameRing;
  readonly #closed = new AbortController();
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #admission: string | undefined;
  #failedPolls: Captured['failedPolls'];

  constructor(actors: Directory, plan: SessionPlan, report: (event: CameraEvent) => void) {
    this.#actors = actors;
    this.#plan = plan;
    this.#report = report;
    this.#ring = new FrameRing(plan.settings);
  }

  async capture(recent: number, { trace }: AskOptions): Promise<Captured> {
    const taken = await this.#inTurn(recent, { trace });
    const failedPolls = this.#failedPolls;
    this.#failedPolls = undefined;
    return { ...taken, failedPolls };
  }

  async poll(): Promise<void> {
    await this.#inTurn(1, {}).catch((error: unknown) => {
      this.#failedPolls = { count: (this.#failedPolls?.count ?? 0) + 1, cause: messageOf(error) };
    });
    this.#report({ type: 'polled' });
  }

  close(): void {
    this.#closed.abort(
      new Fault('invalid_state', 'The capture session was stopped meanwhile. Call start_capture again.'),
    );
  }

  async #inTurn(recent: number, options: AskOptions): Promise<Captured> {
    if (this.#waiting >= MAX_WAITING)
      throw new Fault('unavailable', 'Too many captures are waiting. Try again shortly.');
    this.#waiting++;
    const taken = this.#last.then(() => this.#take(recent, { ...options, signal: this.#closed.signal }));
    this.#last = taken
      .then(
        ({ buffered }) => this.#report({ type: 'captured', buffered }),
        (error: unknown) => this.#report({ type: 'failed', error }),
      )
      .finally(() => this.#waiting--);
    await this.#last;
    return taken;
  }

  async #take(recent: number, call: AskOptions): Promise<Captured> {
    const { screen, pool, gate } = this.#actors;
    const { source, settings } = this.#plan;
    const admission = await ask(gate, 'admit', undefined);
    if (admission !== this.#admission) this.#ring.clear();
    this.#admission = admission;
    const { bitmap, at, panes } = await ask(screen, 'shoot', source, call);
    const phash = await ask(pool, 'hash', bitmap, call);
    const twin = await this.#findTwin(bitmap, phash, call);
    const options = {
      format: 'webp',
      quality: settings.WEBP_QUALITY,
      maxEdge: settings.CAPTURE_MAX_EDGE,
    } as const;
    // Even a duplicate is kept as it was just taken, so the newest frame is always the latest capture.
    const picture = await ask(pool, 'render', { bitmap, options }, call);
    const exact = await ask(pool, 'pack', bitmap, call);
    const frame = { id: twin?.id ?? randomBytes(6).toString('hex'), at, phash, picture, exact, panes };
    this.#ring.add(frame);
    return {
      frame,
      duplicate: twin !== undefined,
      recent: this.#ring.newest(recent),
      buffered: this.#ring.length,
      source,
    };
  }

  async #findTwin(after: Bitmap, phash: bigint, call: AskOptions): Promise<LiveFrame | undefined> {
    for (const frame of this.#ring.lookalikes(phash)) {
      const changes = await ask(this.#actors.pool, 'changes', { before: frame.exact, after }, call);
      if (changes.length === 0) return frame;
    }
    return undefined;
  }
}

export function captureSessionActor(actors: Directory): AnyActorLogic {
  return captureSessionMachine.provide({
    actors: {
      locate: fromPromise<Source, Locating>(({ input: { source, trace }, signal }) =>
        ask(actors.screen, 'locate', source, { signal, trace }),
      ),
      camera: fromCallback<CameraCommand, SessionPlan>(({ input, receive, sendBack }) => {
        const camera = new Camera(actors, input, sendBack);
        receive((command) => {
          if (command.type === 'poll') void camera.poll();
          else void answer(command.reply, () => camera.capture(command.input.recent, command.call));
        });
        return () => camera.close();
      }),
    },
  });
}
