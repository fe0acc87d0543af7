import { assign, fromPromise, setup } from 'xstate';
import { messageOf } from '../domain/fault.ts';
import type { Exchange, Request } from '../domain/request.ts';

export interface RetentionProtocol {
  /** The settings, the vault or an unfinished forget may have changed. */
  reconsider: Exchange<undefined, undefined>;
  /** For health: what keeps the history from its limits, with the way out. */
  problem: Exchange<undefined, string | undefined>;
}

/** Limits are in days and gigabytes, and each round that erases anything reads the whole database. */
export const ROUND_EVERY_MS = 3_600_000;
/** A failure may have left text that the user has been told is going. */
export const RETRY_MS = 60_000;

/** Keeps the history within the user's limits, and finishes a forget that was interrupted. */
export const retentionMachine = setup({
  types: {} as { context: { readonly problem?: string }; events: Request<RetentionProtocol> },
  actors: { round: fromPromise<string | undefined>(async () => undefined) },
  guards: {
    /** A limit is set, or a forget is unfinished. */
    hasWork: () => false,
    isShut: () => false,
    /** The work is not what it was at the last round. */
    hasNews: () => false,
  },
  actions: {
    acknowledge: ({ event }) => event.reply.resolve(undefined),
    standDown: () => {},
  },
  delays: { nextRound: ROUND_EVERY_MS, retry: RETRY_MS },
}).createMachine({
  id: 'retention',
  context: {},
  initial: 'deciding',
  on: {
    reconsider: { actions: 'acknowledge' },
    problem: { actions: ({ context, event }) => event.reply.resolve(context.problem) },
  },
  states: {
    deciding: {
      always: [
        { guard: 'isShut', target: 'off' },
        { guard: 'hasWork', target: 'erasing' },
        { target: 'off' },
      ],
    },
    off: {
      entry: [assign({ problem: undefined }), 'standDown'],
      on: { reconsider: { target: 'deciding', actions: 'acknowledge' } },
    },
    erasing: {
      invoke: {
        id: 'round',
        src: 'round',
        onDone: [
          { guard: 'hasNews', target: 'deciding' },
          { guard: 'hasWork', target: 'waiting', actions: assign({ problem: ({ event }) => event.output }) },
          { target: 'off' },
        ],
        onError: {
          target: 'failed',
          actions: assign({ problem: ({ event }) => `Erasing is unfinished. ${messageOf(event.error)}` }),
        },
      },
    },
    waiting: {
      after: { nextRound: 'deciding' },
      on: { reconsider: { guard: 'hasNews', target: 'deciding', actions: 'acknowledge' } },
    },
    failed: { after: { retry: 'deciding' } },
  },
});
