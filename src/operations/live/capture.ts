import { z } from 'zod';
import { Fault } from '../../domain/fault.ts';
import { describeAge } from '../../domain/live/vision.ts';
import { hexId } from '../../domain/screen/layout.ts';
import type { Source } from '../../domain/screen/source.ts';
import { bufferSettings, pollingSettings } from '../../domain/settings/catalog.ts';
import { defineOperation, image, json, text } from '../operation.ts';
import { quoteWindows } from '../quote.ts';

const SHORTEST_INTERVAL_SECONDS = 0.1;
/** The model's own timeout, which is at most ten minutes, ends the call before this does. */
const ANALYSIS_DEADLINE_MS = 660_000;

const mode = z.enum(['fullscreen', 'window']);
const modeOf = ({ windowId }: Source): z.output<typeof mode> =>
  windowId === undefined ? 'fullscreen' : 'window';
const targetOf = ({ windowId }: Source): string | null => (windowId === undefined ? null : hexId(windowId));

export const monitorArgument = z
  .string()
  .max(200)
  .optional()
  .describe('A number or name from list-monitors. Default: the primary one.');

const startCapture = defineOperation({
  name: 'start_capture',
  title: 'Start a capture session',
  description:
    'Starts the capture session that capture_now, set_polling and analyze_screen use. It keeps recent frames in memory only, and all clients share it. For one look at the screen, prefer view_screen, which needs no session.',
  effect: 'write',
  tool: { set: 'capture' },
  input: z.object({
    mode,
    target: z
      .string()
      .max(1000)
      .optional()
      .describe('For window mode: an id from list_windows, or part of a title.'),
    monitor: monitorArgument,
  }),
  output: z.object({
    session_id: z.literal('default'),
    mode,
    target: z.string().nullable(),
    state: z.literal('active'),
  }),
  async run({ mode, target, monitor }, { ask, actors, caller }) {
    const source = mode === 'window' ? { window: target ?? '' } : { monitor };
    const settings = caller.settings.read(bufferSettings);
    const found = await ask(actors.capture, 'start', { source, settings, starter: caller.id });
    return { session_id: 'default', mode, target: targetOf(found), state: 'active' } as const;
  },
});

const stopCapture = defineOperation({
  name: 'stop_capture',
  title: 'Stop the capture session',
  description: 'Ends the capture session and its polling, and drops its frames. Recording is not affected.',
  effect: 'write',
  tool: { set: 'capture' },
  input: z.object({}),
  output: z.object({ stopped: z.literal(true), state: z.literal('stopped') }),
  async run(_, { ask, actors }) {
    await ask(actors.capture, 'stop', undefined);
    return { stopped: true, state: 'stopped' } as const;
  },
});

const captureNow = defineOperation({
  name: 'capture_now',
  title: 'Capture a frame',
  description:
    "Adds a frame to the capture session's buffer and returns facts about it, without the image. An unchanged screen is reported as a duplicate and adds none.",
  effect: 'write',
  tool: { set: 'capture' },
  input: z.object({}),
  async run(_, { ask, actors }) {
    const { frame, duplicate, buffered, source, failedPolls } = await ask(actors.capture, 'capture', {
      recent: 1,
    });
    return {
      frame_id: frame.id,
      captured_at: frame.at / 1000,
      width: frame.picture.width,
      height: frame.picture.height,
      phash: frame.phash,
      phash_hex: frame.phash.toString(16).padStart(16, '0'),
      format: 'webp',
      metadata: { mode: modeOf(source), target_id: targetOf(source) },
      duplicate,
      buffered_frames: buffered,
      failed_polls: failedPolls && { count: failedPolls.count, last_error: failedPolls.cause },
    };
  },
});

const setPolling = defineOperation({
  name: 'set_polling',
  title: 'Capture frames on a timer',
  description:
    'Makes the capture session take a frame now and then after every interval, so that analyze_screen can look back. To wait for something to happen, prefer wait_for_screen.',
  effect: 'write',
  tool: { set: 'capture' },
  input: z.object({
    enabled: z.boolean(),
    interval_seconds: z
      .number()
      .max(86_400)
      .optional()
      .describe('At least 0.1. Default: 3, or DEFAULT_POLLING_INTERVAL. 0 keeps the last one.'),
  }),
  output: z.object({ polling: z.boolean(), interval: z.number() }),
  async run({ enabled, interval_seconds: given }, { ask, actors, caller }) {
    // Turning polling off must work whatever is wrong with the settings.
    const usable = enabled || caller.settings.problems([pollingSettings]).length === 0;
    const { DEFAULT_POLLING_INTERVAL } = usable
      ? caller.settings.read(pollingSettings)
      : pollingSettings.parse({});
    const wanted = given ?? (enabled ? DEFAULT_POLLING_INTERVAL : 0);
    const { seconds } = await ask(actors.capture, 'setPolling', {
      enabled,
      seconds: wanted > 0 ? Math.max(SHORTEST_INTERVAL_SECONDS, wanted) : undefined,
      fallbackSeconds: Math.max(SHORTEST_INTERVAL_SECONDS, DEFAULT_POLLING_INTERVAL),
    });
    return { polling: enabled, interval: seconds };
  },
});

const listWindows = defineOperation({
  name: 'list_windows',
  title: 'List windows',
  description:
    'Lists the windows that are showing, front first, with the ids and titles that view_screen and start_capture take.',
  effect: 'read',
  tool: { set: 'live' },
  input: z.object({}),
  async run(_, { ask, actors }) {
    const windows = await ask(actors.screen, 'windows', undefined);
    return windows.map(({ id, title, pid, bounds: { x, y, width, height }, app, focused }) => {
      return { hwnd: id, id: hexId(id), title, pid, bbox: [x, y, width, height], app, focused };
    });
  },
  present: (windows) => (windows.length > 0 ? windows.map(json) : [json([])]),
});

const analyzeScreen = defineOperation({
  name: 'analyze_screen',
  title: 'Ask about recent frames',
  description:
    "Takes a fresh frame and asks a vision model about the capture session's latest frames. With no API key set, it returns the frames and their text for you to read. Needs start_capture first.",
  effect: 'read',
  reachesOut: true,
  tool: { set: 'capture' },
  input: z.object({
    query: z.string().max(20_000).describe('The question about the screen.'),
    lookback_frames: z.int().min(1).default(3).describe('How many of the latest frames to look at.'),
  }),
  run({ query, lookback_frames: lookback }, { ask, actors, caller }) {
    if (query.trim() === '')
      throw new Fault('invalid_arguments', 'query is blank. Give a question about the screen.');
    return ask(
      actors.vision,
      'analyze',
      { query, lookback, settings: caller.settings },
      ANALYSIS_DEADLINE_MS,
    );
  },
  present(analysis) {
    if (analysis.kind === 'answer') {
      const { frameIds, regions, model, tokens, cutOff } = analysis;
      const warning = cutOff
        ? { truncated: true, note: 'The reply was cut off at its token limit. Ask a narrower question.' }
        : {};
      return [
        json({
          text: analysis.text,
          frame_ids: frameIds,
          region_count: regions.length,
          regions,
          model,
          tokens_used: tokens,
          ...warning,
        }),
      ];
    }
    const { frames, leftOut } = analysis;
    const omitted =
      leftOut > 0 ? ` ${leftOut} older frames were left out, to keep the result under 1 MB.` : '';
    const note = `No ANTHROPIC_API_KEY is set, so no model was asked. The frames follow, oldest first, for you to read.${omitted}`;
    return [
      json({
        text: note,
        frame_ids: frames.map(({ id }) => id),
        region_count: 0,
        regions: [],
        model: null,
        tokens_used: null,
      }),
      ...frames.flatMap((frame) => [
        text(`Frame ${frame.id}, taken at ${describeAge(frame.at, Date.now())}\n${quoteWindows(frame.text)}`),
        image(frame.picture),
      ]),
    ];
  },
});

export const captureOperations = [
  startCapture,
  stopCapture,
  captureNow,
  setPolling,
  listWindows,
  analyzeScreen,
];
