import { assign, fromCallback, setup } from 'xstate';
import { messageOf } from '../domain/fault.ts';
import type { RecorderState } from '../domain/recording/health.ts';
import type { Exchange, Request } from '../domain/request.ts';

export interface RecorderStatus {
  /** `waiting` means that the screen cannot be seen. The recorder tries again by itself. */
  readonly state: RecorderState;
  readonly problem?: string;
  readonly monitors: readonly string[];
  readonly lookedAt?: number;
}

export interface RecorderProtocol {
  /** The user's intent has changed. When this is answered, the recorder obeys it. */
  reconsider: Exchange<undefined, undefined>;
  status: Exchange<undefined, RecorderStatus>;
}

export type WatchEvent =
  | {
      readonly type: 'looked';
      readonly at: number;
      readonly locked: boolean;
      readonly monitors: readonly string[];
    }
  | { readonly type: 'failed'; readonly error: unknown }
  | { readonly type: 'unwanted' }
  /** The gate has closed, or the settings are no longer those that the look was taken under. */
  | { readonly type: 'overruled' }
  /** The clock jumped between two looks. */
  | { readonly type: 'woke' };

interface Context extends RecorderStatus {
  readonly failures: number;
}

const FIRST_RETRY_MS = 250;
/** A display that comes late is noticed within this. */
const LONGEST_RETRY_MS = 3000;

/** Records while the user wants it and the gate is open. Every path back to watching leads through `deciding`. */
export const recorderMachine = setup({
  types: {} as { context: Context; events: Request<RecorderProtocol> | WatchEvent },
  actors: { watch: fromCallback(() => {}), notePause: fromCallback(() => {}) },
  guards: {
    isWanted: () => false,
    isPaused: () => false,
    isLocked: ({ event }) => event.type === 'looked' && event.locked,
  },
  actions: {
    closeDevices: () => {},
    forgetScreen: assign({ problem: undefined, failures: 0, monitors: [] }),
    noteFailure: assign(({ context }, { error }: { error: unknown }) => ({
      problem: messageOf(error),
      failures: context.failures + 1,
      monitors: [],
    })),
  },
  delays: {
    /** Until the pause ends, but never long: timers stop while the machine sleeps, and the clock does not. */
    pauseCheck: 0,
    retry: ({ context }) => Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** (context.failures - 1)),
  },
}).createMachine({
  id: 'recorder',
  context: { state: 'off', failures: 0, monitors: [] },
  initial: 'deciding',
  on: {
    reconsider: {
      target: '.deciding',
      actions: ['forgetScreen', ({ event }) => event.reply.resolve(undefined)],
    },
    status: {
      actions: ({ context: { state, problem, monitors, lookedAt }, event }) =>
        // A retry is still a part of waiting, until it succeeds.
        event.reply.resolve({ state: problem ? 'waiting' : state, problem, monitors, lookedAt }),
    },
  },
  states: {
    deciding: {
      always: [
        { guard: 'isPaused', target: 'paused' },
        { guard: 'isWanted', target: 'watching' },
        { target: 'off' },
      ],
    },
    off: { entry: [assign({ state: 'off' }), 'forgetScreen'] },
    paused: {
      entry: [assign({ state: 'paused' }), 'forgetScreen', 'closeDevices'],
      invoke: { id: 'notePause', src: 'notePause', onError: {} },
      initial: 'holding',
      states: {
        holding: {
          after: {
            pauseCheck: [
              { guard: 'isPaused', target: 'holding', reenter: true },
              { target: '#recorder.deciding' },
            ],
          },
        },
      },
    },
    watching: {
      invoke: {
        id: 'watch',
        src: 'watch',
        onError: { target: 'waiting', actions: { type: 'noteFailure', params: ({ event }) => event } },
      },
      initial: 'starting',
      states: {
        starting: { entry: assign({ state: 'starting' }) },
        recording: { entry: assign({ state: 'recording' }) },
        locked: { entry: assign({ state: 'locked' }) },
      },
      on: {
        looked: [
          { guard: 'isLocked', target: '.locked', actions: 'forgetScreen' },
          {
            target: '.recording',
            actions: [
              'forgetScreen',
              assign(({ event }) => ({ monitors: event.monitors, lookedAt: event.at })),
            ],
          },
        ],
        failed: { target: 'waiting', actions: { type: 'noteFailure', params: ({ event }) => event } },
        unwanted: 'off',
        overruled: 'deciding',
        woke: { target: 'deciding', actions: 'closeDevices' },
      },
    },
    waiting: { entry: assign({ state: 'waiting' }), after: { retry: 'deciding' } },
  },
});
