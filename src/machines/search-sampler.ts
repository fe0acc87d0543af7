import { assertEvent, assign, setup } from 'xstate';
import type { Searched } from '../domain/reports/events.ts';
import type { Exchange, Request } from '../domain/request.ts';

export interface SearchSamplerProtocol {
  searched: Exchange<Searched, undefined>;
}

type SearchClass = 'emptyOrdinary' | 'foundOrdinary' | 'emptyParsed' | 'foundParsed';

export const SAMPLE_INTERVAL_SECONDS = 60;
const DAY_MS = 86_400_000;

function classOf({ search: { result_count, content_type } }: Searched): SearchClass {
  return `${result_count === 0 ? 'empty' : 'found'}${content_type === 'parsed' ? 'Parsed' : 'Ordinary'}`;
}

/** Only anonymous scripts poll often enough to need sampling. */
function isSampled({ source, agent }: Searched): boolean {
  return source === 'api' && agent === 'unknown';
}

const utcDay = ({ at }: Searched): number => Math.floor(at / DAY_MS);

const sampling = setup({
  types: {} as {
    /** The UTC day on which each class was last kept. */
    context: { readonly keptOn: Partial<Record<SearchClass, number>> };
    events: Request<SearchSamplerProtocol>;
  },
  guards: {
    isOfClass: ({ event: { input } }, name: SearchClass) => isSampled(input) && classOf(input) === name,
    isFirstOfDay: ({ context, event: { input } }, name: SearchClass) =>
      isSampled(input) && classOf(input) === name && utcDay(input) !== context.keptOn[name],
    isSampled: ({ event }) => isSampled(event.input),
  },
  actions: {
    report: (_, __: { sampled: boolean }) => {},
    noteDay: assign(({ context, event: { input } }) => ({
      keptOn: { ...context.keptOn, [classOf(input)]: utcDay(input) },
    })),
    acknowledge: ({ event }) => {
      assertEvent(event, 'searched');
      event.reply.resolve(undefined);
    },
  },
  delays: { interval: SAMPLE_INTERVAL_SECONDS * 1000 },
});

const keep = [{ type: 'report', params: { sampled: true } }, 'noteDay', 'acknowledge'] as const;

const quota = (name: SearchClass) =>
  sampling.createStateConfig({
    initial: 'open',
    states: {
      open: {
        on: { searched: { guard: { type: 'isOfClass', params: name }, target: 'spent', actions: keep } },
      },
      spent: {
        after: { interval: 'open' },
        on: {
          searched: {
            guard: { type: 'isFirstOfDay', params: name },
            target: 'spent',
            reenter: true,
            actions: keep,
          },
        },
      },
    },
  });

/** Decides which searches are reported. Its delays run on the actor's clock, which is monotonic. */
export const searchSamplerMachine = sampling.createMachine({
  id: 'searchSampler',
  context: { keptOn: {} },
  type: 'parallel',
  on: {
    searched: [
      { guard: 'isSampled', actions: 'acknowledge' },
      { actions: [{ type: 'report', params: { sampled: false } }, 'acknowledge'] },
    ],
  },
  states: {
    emptyOrdinary: quota('emptyOrdinary'),
    foundOrdinary: quota('foundOrdinary'),
    emptyParsed: quota('emptyParsed'),
    foundParsed: quota('foundParsed'),
  },
});
