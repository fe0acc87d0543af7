import { assertEvent, assign, enqueueActions, fromCallback, fromPromise, sendTo, setup } from 'xstate';
import { Fault, messageOf } from '../domain/fault.ts';
import type { LiveFrame } from '../domain/live/frame-ring.ts';
import type { Exchange, Reply, Request, Trace } from '../domain/request.ts';
import type { Source } from '../domain/screen/source.ts';
import type { BufferSettings } from '../domain/settings/catalog.ts';

export interface SessionPlan {
  readonly source: Source;
  readonly settings: BufferSettings;
  /** The client that started it. The session ends when that client leaves. */
  readonly starter: string;
}

export interface Locating {
  readonly source: Source;
  readonly trace: Trace | undefined;
}

export interface Captured {
  readonly frame: LiveFrame;
  readonly duplicate: boolean;
  /** The newest frames that were asked for, oldest first. The last is `frame`. */
  readonly recent: readonly LiveFrame[];
  readonly buffered: number;
  readonly source: Source;
  /** Polls that failed since this was last reported. */
  readonly failedPolls?: { readonly count: number; readonly cause: string };
}

export interface SessionStatus {
  readonly state: 'idle' | 'starting' | 'active' | 'error' | 'stopped';
  readonly polling: boolean;
  readonly intervalSeconds: number | undefined;
  readonly buffered: number;
  readonly problem: string | undefined;
}

export interface CaptureProtocol {
  start: Exchange<SessionPlan, Source>;
  stop: Exchange<undefined, undefined>;
  capture: Exchange<{ readonly recent: number }, Captured>;
  /** With no `seconds`, the interval stays as it was, or else is `fallbackSeconds`. */
  setPolling: Exchange<{ enabled: boolean; seconds?: number; fallbackSeconds: number }, { seconds: number }>;
  clientLeft: Exchange<string, undefined>;
  status: Exchange<undefined, SessionStatus>;
}

/** To the camera, which owns the frames: the chart's context holds no pixels. */
export type CameraCommand = Request<CaptureProtocol, 'capture'> | { readonly type: 'poll' };

export type CameraEvent =
  | { readonly type: 'captured'; readonly buffered: number }
  | { readonly type: 'failed'; readonly error: unknown }
  | { readonly type: 'polled' };

interface Context {
  readonly plan?: SessionPlan;
  /** The start that is waiting for its window or monitor to be found. */
  readonly starting?: Reply<Source>;
  readonly state: SessionStatus['state'];
  readonly polling: boolean;
  readonly intervalSeconds?: number;
  readonly buffered: number;
  readonly problem?: string;
  /** Why the last session ended, for the clients that were still using it. */
  readonly ending?: string;
}

function notActive({ ending, state }: Context): Fault {
  const why = state === 'starting' ? 'it is still starting' : ending;
  return new Fault(
    'invalid_state',
    `No capture session is active${why ? `: ${why}` : ''}. Call start_capture first.`,
  );
}

const alreadyActive = (): Fault =>
  new Fault(
    'invalid_state',
    'A capture session is already active, and all clients share it. Use it as it is, or call stop_capture first.',
  );

function planOf({ plan }: Context): SessionPlan {
  if (!plan) throw new Error('a session has no plan');
  return plan;
}

/** The one capture session of the live tools. A request that a state does not take is refused at the root. */
export const captureSessionMachine = setup({
  types: {} as { context: Context; events: Request<CaptureProtocol> | CameraEvent },
  actors: {
    locate: fromPromise<Source, Locating>(async ({ input }) => input.source),
    camera: fromCallback<CameraCommand, SessionPlan>(() => {}),
  },
  guards: {
    enables: ({ event }) => event.type === 'setPolling' && event.input.enabled,
    starterLeft: ({ context, event }) => event.type === 'clientLeft' && event.input === context.plan?.starter,
  },
  actions: {
    begin: assign(({ event }) => {
      assertEvent(event, 'start');
      return { plan: event.input, starting: event.reply, problem: undefined, buffered: 0 };
    }),
    end: assign((_, ending: string) => ({ ending })),
    acknowledge: ({ event }) => {
      assertEvent(event, ['stop', 'clientLeft']);
      event.reply.resolve(undefined);
    },
    refuseStart: ({ event }) => {
      assertEvent(event, 'start');
      event.reply.reject(alreadyActive());
    },
    refuse: ({ context, event }) => {
      assertEvent(event, ['stop', 'capture', 'setPolling']);
      event.reply.reject(notActive(context));
    },
    setInterval: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, 'setPolling');
      const seconds = event.input.seconds ?? context.intervalSeconds ?? event.input.fallbackSeconds;
      enqueue.assign({ intervalSeconds: seconds });
      enqueue(() => event.reply.resolve({ seconds }));
    }),
    failStart: ({ context }, { error }: { error: unknown }) => context.starting?.reject(error),
  },
  delays: { interval: ({ context }) => (context.intervalSeconds ?? 0) * 1000 },
}).createMachine({
  id: 'capture',
  context: { state: 'idle', polling: false, buffered: 0 },
  initial: 'idle',
  on: {
    start: { actions: 'refuseStart' },
    stop: { actions: 'refuse' },
    capture: { actions: 'refuse' },
    setPolling: [{ guard: 'enables', actions: 'refuse' }, { actions: 'setInterval' }],
    clientLeft: { actions: 'acknowledge' },
    status: {
      actions: ({ context: { state, polling, intervalSeconds, buffered, problem }, event }) =>
        event.reply.resolve({ state, polling, intervalSeconds, buffered, problem }),
    },
  },
  states: {
    idle: { on: { start: { target: 'starting', actions: 'begin' } } },
    starting: {
      entry: assign({ state: 'starting' }),
      invoke: {
        id: 'locate',
        src: 'locate',
        input: ({ context, event }) => ({
          source: planOf(context).source,
          trace: 'call' in event ? event.call.trace : undefined,
        }),
        onDone: {
          target: 'open',
          actions: [
            ({ context, event }) => context.starting?.resolve(event.output),
            assign(({ context, event }) => ({ plan: { ...planOf(context), source: event.output } })),
          ],
        },
        onError: { target: 'stopped', actions: { type: 'failStart', params: ({ event }) => event } },
      },
      on: {
        clientLeft: {
          guard: 'starterLeft',
          target: 'stopped',
          actions: [
            'acknowledge',
            { type: 'failStart', params: { error: new Fault('cancelled', 'The client left.') } },
          ],
        },
      },
    },
    open: {
      type: 'parallel',
      invoke: {
        id: 'camera',
        src: 'camera',
        input: ({ context }) => planOf(context),
        onError: {
          target: 'stopped',
          actions: {
            type: 'end',
            params: ({ event }) => `the last one broke down (${messageOf(event.error)})`,
          },
        },
      },
      on: {
        capture: { actions: sendTo('camera', ({ event }) => event) },
        stop: {
          target: 'stopped',
          actions: [{ type: 'end', params: 'the last one was ended by stop_capture' }, 'acknowledge'],
        },
        clientLeft: {
          guard: 'starterLeft',
          target: 'stopped',
          actions: [
            { type: 'end', params: 'the last one ended when the client that started it left' },
            'acknowledge',
          ],
        },
      },
      states: {
        health: {
          initial: 'active',
          on: {
            captured: { target: '.active', actions: assign(({ event }) => ({ buffered: event.buffered })) },
            failed: {
              target: '.error',
              actions: assign(({ event }) => ({ problem: messageOf(event.error) })),
            },
          },
          states: {
            active: { entry: assign({ state: 'active', problem: undefined }) },
            error: {
              entry: assign({ state: 'error' }),
              on: { start: { target: '#capture.starting', actions: 'begin' } },
            },
          },
        },
        polling: {
          initial: 'off',
          on: {
            setPolling: [
              { guard: 'enables', target: '.on', actions: 'setInterval' },
              { target: '.off', actions: 'setInterval' },
            ],
          },
          states: {
            off: {},
            on: {
              entry: assign({ polling: true }),
              exit: assign({ polling: false }),
              initial: 'capturing',
              states: {
                capturing: { entry: sendTo('camera', { type: 'poll' }), on: { polled: 'waiting' } },
                waiting: { after: { interval: 'capturing' } },
              },
            },
          },
        },
      },
    },
    stopped: {
      entry: assign({
        state: 'stopped',
        buffered: 0,
        problem: undefined,
        plan: undefined,
        starting: undefined,
      }),
      on: { start: { target: 'starting', actions: 'begin' } },
    },
  },
});
