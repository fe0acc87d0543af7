import { z } from 'zod';
import { Fault } from '../domain/fault.ts';
import { healthSchema } from '../domain/recording/health.ts';
import { recordingOrderSchema } from '../domain/recording/intent.ts';
import { parseDuration } from '../domain/time/parse.ts';
import { defineOperation } from './operation.ts';

/** Beyond the flush's own deadline. */
const STOP_DEADLINE_MS = 330_000;

export const statusSchema = z.object({
  pid: z.int(),
  home: z.string(),
  url: z.string().nullable(),
  health: healthSchema,
});

const record = defineOperation({
  name: 'record',
  title: 'Start recording',
  description:
    'Stores the intent to record, with the flags and environment that then govern the daemon. Gives warnings.',
  effect: 'control',
  input: recordingOrderSchema,
  run: (order, { ask, actors }) => ask(actors.control, 'record', order),
});

const pause = defineOperation({
  name: 'pause',
  title: 'Pause',
  description: 'Stops recording and the live tools, for a time or until resumed.',
  effect: 'control',
  input: z.object({ duration: z.string().optional() }),
  run({ duration }, { ask, actors }) {
    const ms = duration === undefined ? undefined : parseDuration(duration);
    if (duration !== undefined && !ms) {
      const message = `${JSON.stringify(duration)} is not a duration, so nothing was paused. Use 90s, 15m, 1h30m or 2d, or leave it out.`;
      throw new Fault('invalid_arguments', message);
    }
    return ask(actors.control, 'pause', { until: ms === undefined ? undefined : Date.now() + ms });
  },
});

const resume = defineOperation({
  name: 'resume',
  title: 'Resume',
  description: 'Ends a pause.',
  effect: 'control',
  input: z.object({}),
  run: (_, { ask, actors }) => ask(actors.control, 'resume', undefined),
});

const stop = defineOperation({
  name: 'stop',
  title: 'Stop',
  description: 'Clears the intent to record, stores what is waiting, and ends the daemon.',
  effect: 'control',
  input: z.object({}),
  run: (_, { ask, actors }) => ask(actors.control, 'stop', undefined, STOP_DEADLINE_MS),
});

const status = defineOperation({
  name: 'status',
  title: 'Status',
  description: "The daemon's process, folder, address and health.",
  effect: 'control',
  input: z.object({}),
  output: statusSchema,
  run: (_, { ask, actors }) => ask(actors.control, 'status', undefined),
});

export const controlOperations = [record, pause, resume, stop, status];
