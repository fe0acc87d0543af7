import { assertEvent, assign, fromCallback, raise, sendTo, setup } from 'xstate';
import { Fault, messageOf } from '../domain/fault.ts';
import type { AnyRequest } from '../domain/request.ts';

export interface WorkerRequest {
  readonly type: 'request';
  readonly request: AnyRequest;
}

type Event =
  | WorkerRequest
  /** From the worker: it has no request left. */
  | { readonly type: 'drained' }
  | { readonly type: 'died'; readonly cause: string }
  | { readonly type: 'release' };

interface Plan {
  /** For people, such as "text reader". */
  readonly title: string;
  readonly idleMs: number;
}

interface Context extends Plan {
  /** Deaths in a row, with no quiet moment between them. */
  readonly deaths: number;
  readonly cause: string;
}

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 10_000;

const supervision = setup({
  types: {} as { context: Context; events: Event },
  actors: { worker: fromCallback<WorkerRequest>(() => {}) },
  actions: {
    forward: sendTo('worker', ({ event }) => {
      assertEvent(event, 'request');
      return event;
    }),
    countDeath: assign(({ context }, cause: string) => ({ deaths: context.deaths + 1, cause })),
  },
  guards: { diedOnlyOnce: ({ context }) => context.deaths === 1 },
  delays: {
    idle: ({ context }) => context.idleMs,
    backoff: ({ context }) => Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (context.deaths - 2)),
  },
});

/** Keeps one thread or child process: started at first need, released when long unused, restarted after a death. */
export const supervisorMachine = (plan: Plan) =>
  supervision.createMachine({
    id: 'supervisor',
    context: { ...plan, deaths: 0, cause: '' },
    initial: 'dormant',
    states: {
      dormant: {
        on: { request: { target: 'running', actions: raise(({ event }) => event) } },
      },
      running: {
        invoke: {
          id: 'worker',
          src: 'worker',
          onError: {
            target: 'recovering',
            actions: { type: 'countDeath', params: ({ event }) => messageOf(event.error) },
          },
        },
        initial: 'busy',
        states: {
          busy: { on: { drained: { target: 'idle', actions: assign({ deaths: 0 }) } } },
          idle: { after: { idle: '#supervisor.dormant' } },
        },
        on: {
          request: { target: '.busy', actions: 'forward' },
          died: { target: 'recovering', actions: { type: 'countDeath', params: ({ event }) => event.cause } },
          release: 'dormant',
        },
      },
      recovering: {
        always: { guard: 'diedOnlyOnce', target: 'dormant' },
        after: { backoff: 'dormant' },
        on: {
          request: {
            actions: ({ context: { title, cause }, event }) =>
              event.request.reply.reject(
                new Fault(
                  'unavailable',
                  `The ${title} keeps stopping (${cause}). Try again in a few seconds, and see daemon.log.`,
                ),
              ),
          },
          release: { target: 'dormant', actions: assign({ deaths: 0 }) },
        },
      },
    },
  });
