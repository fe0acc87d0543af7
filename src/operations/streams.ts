import { z } from 'zod';
import { defineOperation } from './operation.ts';

const HEALTH_EVERY_MS = 5000;

const eventStream = defineOperation({
  name: 'event-stream',
  title: 'Stream events',
  description:
    'A WebSocket of {name, data}: ocr_result for each stored frame, transcription for each transcript, and whatever its clients publish by sending the same shape.',
  effect: 'read',
  routes: ['WS /ws/events'],
  quiet: true,
  input: z.object({ images: z.boolean().default(false).describe("Add each frame's JPEG, in base64.") }),
  run: ({ images }, { ask, actors, emit, signal }) =>
    ask(actors.events, 'subscribe', { images, emit, until: signal }),
});

export const publishEvent = defineOperation({
  name: 'publish-event',
  title: 'Publish an event',
  description: "Sends an event to the event stream's clients. It is not stored.",
  effect: 'write',
  input: z.object({ name: z.string().min(1).max(200), data: z.unknown().optional() }),
  run: (event, { ask, actors }) => ask(actors.events, 'publish', event),
});

const healthStream = defineOperation({
  name: 'health-stream',
  title: 'Stream health',
  description: 'A WebSocket that sends the health object at once, and then every 5 s.',
  effect: 'read',
  access: 'none',
  whileSealed: true,
  routes: ['WS /ws/health'],
  quiet: true,
  input: z.object({}),
  async run(_, { ask, actors, emit, signal }) {
    const report = (): Promise<void> => ask(actors.control, 'health', undefined).then(emit);
    await report();
    signal.throwIfAborted();
    const timer = setInterval(() => report().catch(() => {}), HEALTH_EVERY_MS);
    signal.addEventListener('abort', () => clearInterval(timer));
  },
});

export const streamOperations = [eventStream, healthStream];
