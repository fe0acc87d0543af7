import { assertEvent, assign, enqueueActions, fromPromise, setup } from 'xstate';
import {
  EMPTY_WINDOW,
  type ResourceSample,
  type ResourceWindow,
  withSample,
} from '../domain/reports/resources.ts';
import type { Exchange, Request } from '../domain/request.ts';

export interface ResourceSamplerProtocol {
  /** Where telemetry goes may have changed. */
  reconsider: Exchange<undefined, undefined>;
}

type Event =
  Request<ResourceSamplerProtocol> | { readonly type: 'windowFull'; readonly window: ResourceWindow };

const SAMPLES_A_REPORT = 2;

/** Samples the daemon's own cost, and counts its traffic. With nowhere to report to, it has no timer running. */
export const resourceSamplerMachine = setup({
  types: {} as {
    context: { readonly window: ResourceWindow };
    events: Event | ({ readonly type: 'sampled' } & ResourceSample);
  },
  actors: { report: fromPromise<undefined, ResourceWindow>(async () => undefined) },
  guards: { isSending: () => false },
  actions: {
    /** Forgets the CPU time and the requests so far. */
    begin: () => {},
    /** Raises `sampled`. */
    measure: () => {},
    reportTraffic: () => {},
    // The window is handed over whole, so a report that fails takes its samples with it.
    addSample: enqueueActions(({ context, event, enqueue }) => {
      assertEvent(event, 'sampled');
      const window = withSample(context.window, { cpuPercent: event.cpuPercent, memoryGb: event.memoryGb });
      const full = window.samples >= SAMPLES_A_REPORT;
      enqueue.assign({ window: full ? EMPTY_WINDOW : window });
      if (full) enqueue.raise({ type: 'windowFull', window });
    }),
    forgetWindow: assign({ window: EMPTY_WINDOW }),
    acknowledge: ({ event }) => {
      assertEvent(event, 'reconsider');
      event.reply.resolve(undefined);
    },
  },
  delays: { sample: 30_000, traffic: 300_000 },
}).createMachine({
  id: 'resourceSampler',
  context: { window: EMPTY_WINDOW },
  initial: 'off',
  on: { reconsider: { actions: 'acknowledge' } },
  states: {
    off: { always: { guard: 'isSending', target: 'on' } },
    on: {
      type: 'parallel',
      entry: ['forgetWindow', 'begin'],
      on: {
        reconsider: [
          { guard: 'isSending', actions: 'acknowledge' },
          { target: 'off', actions: 'acknowledge' },
        ],
      },
      states: {
        sampling: {
          initial: 'waiting',
          on: { sampled: { actions: 'addSample' } },
          states: {
            waiting: { after: { sample: { target: 'waiting', reenter: true, actions: 'measure' } } },
          },
        },
        reporting: {
          initial: 'gathering',
          on: { windowFull: '.sending' },
          states: {
            gathering: {},
            sending: {
              invoke: {
                src: 'report',
                input: ({ event }) => {
                  assertEvent(event, 'windowFull');
                  return event.window;
                },
                onDone: 'gathering',
                onError: 'gathering',
              },
            },
          },
        },
        traffic: {
          initial: 'counting',
          states: {
            counting: { after: { traffic: { target: 'counting', reenter: true, actions: 'reportTraffic' } } },
          },
        },
      },
    },
  },
});
