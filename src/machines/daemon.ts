import { type AnyActorLogic, assign, createMachine, fromPromise } from 'xstate';

export type DaemonEvent =
  { readonly type: 'client.came' } | { readonly type: 'client.left' } | { readonly type: 'shutdown' };

export interface DaemonEffects {
  /** The daemon's actors by name. Each is restarted, alone, if it fails. */
  readonly actors: Readonly<Record<string, AnyActorLogic>>;
  readonly exitAfterMs: () => number;
  readonly isRecording: () => boolean;
  readonly onFailure: (name: string, error: unknown) => void;
  /** Runs while every actor still does. */
  readonly flush: () => Promise<void>;
}

const RESTART_MS = 250;

/** The root. It supervises every other actor, and ends when it has had neither a client nor a recording for a while. */
export function daemonMachine({ actors, exitAfterMs, isRecording, onFailure, flush }: DaemonEffects) {
  const supervised = Object.entries(actors).map(([name, src]) => {
    const actions = ({ event }: { event: { error: unknown } }): void => onFailure(name, event.error);
    const states = {
      up: { invoke: { id: name, systemId: name, src, onError: { target: 'restarting', actions } } },
      restarting: { after: { restart: 'up' } },
    };
    return [name, { initial: 'up', states }];
  });
  return createMachine(
    {
      id: 'daemon',
      types: {} as { context: { clients: number }; events: DaemonEvent },
      context: { clients: 0 },
      initial: 'running',
      on: {
        'client.came': { actions: assign({ clients: ({ context }) => context.clients + 1 }) },
        'client.left': { actions: assign({ clients: ({ context }) => context.clients - 1 }) },
      },
      states: {
        running: {
          type: 'parallel',
          states: {
            actors: { type: 'parallel', states: Object.fromEntries(supervised) },
            lifetime: {
              initial: 'unattended',
              states: {
                attended: {
                  always: { guard: 'hasNoClient', target: 'unattended' },
                  on: { shutdown: 'flushing' },
                },
                unattended: {
                  always: { guard: 'hasClient', target: 'attended' },
                  after: { exitAfter: { guard: 'isNotRecording', target: 'flushing' } },
                  on: { shutdown: 'flushing' },
                },
                flushing: {
                  invoke: {
                    id: 'flush',
                    src: 'flush',
                    onDone: '#daemon.stopped',
                    onError: {
                      target: '#daemon.stopped',
                      actions: ({ event }) => onFailure('flush', event.error),
                    },
                  },
                },
              },
            },
          },
        },
        stopped: { type: 'final' },
      },
    },
    {
      actors: { flush: fromPromise(flush) },
      guards: {
        hasClient: ({ context }) => context.clients > 0,
        hasNoClient: ({ context }) => context.clients === 0,
        isNotRecording: () => !isRecording(),
      },
      delays: { restart: RESTART_MS, exitAfter: exitAfterMs },
    },
  );
}
