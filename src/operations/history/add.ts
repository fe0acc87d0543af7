import { z } from 'zod';
import { utc } from '../../domain/time/format.ts';
import { parseTime } from '../../domain/time/parse.ts';
import { time } from '../fields.ts';
import { defineOperation } from '../operation.ts';
import { tagList } from './tags.ts';

const MAX_FRAMES = 1000;
/** A thousand 4K pictures to encode. */
const DEADLINE_MS = 1_800_000;
const PROBLEMS_SHOWN = 3;

const name = z.string().max(2000);
const longText = z.string().max(1_000_000);

/** Some clients leave the keys of the data in camelCase, and write null for what they leave out. */
function snakeCased(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null || depth > 4) return value;
  if (Array.isArray(value)) return value.map((item) => snakeCased(item, depth + 1));
  const present = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(
    present.map(([key, item]) => [
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      snakeCased(item, depth + 1),
    ]),
  );
}

const frame = z.object({
  file_path: z.string().max(4096),
  timestamp: time.optional(),
  app_name: name.default(''),
  window_name: name.default(''),
  ocr_results: z.array(z.object({ text: longText, focused: z.boolean().optional() })).default([]),
  tags: tagList.default([]),
});

const content = z.discriminatedUnion('content_type', [
  z.object({ content_type: z.literal('frames'), data: z.array(frame).max(MAX_FRAMES) }),
  z.object({
    content_type: z.literal('transcription'),
    data: z.object({ transcription: longText, transcription_engine: name }),
  }),
]);

export const addContent = defineOperation({
  name: 'add',
  title: 'Add frames or a transcript',
  description: `Stores up to ${MAX_FRAMES} frames, all or none, or one transcript. Each is an instant of its own, with its text as given but for secrets. Frames of excluded windows are left out. A frame's picture is copied from file_path; if that cannot be read, the text is still stored.`,
  effect: 'write',
  routes: ['POST /add'],
  input: z.object({ device_name: name, content: z.preprocess((value) => snakeCased(value), content) }),
  output: z.object({ success: z.literal(true), message: z.string(), ids: z.array(z.int()) }),
  async run({ device_name, content }, { ask, actors }) {
    const clean = await ask(actors.gate, 'cleaner', undefined);
    const device = clean(device_name);
    const now = Date.now();
    if (content.content_type === 'transcription') {
      const transcription = clean(content.data.transcription);
      const engine = clean(content.data.transcription_engine);
      const id = await ask(actors.storeWriter, 'addTranscript', {
        at: now,
        device,
        engine,
        text: transcription,
      });
      await ask(actors.events, 'publish', {
        name: 'transcription',
        data: { transcription, timestamp: utc(now), device, is_input: true, is_final: true },
      });
      return { success: true as const, message: 'Added the transcript.', ids: [id] };
    }
    const frames = content.data.map(
      ({ file_path, timestamp = 'now', app_name, window_name, ocr_results, tags }, index) => ({
        path: file_path,
        at: parseTime(`content.data.${index}.timestamp`, timestamp, 'start', now),
        app: app_name,
        title: window_name,
        focused: ocr_results.length === 0 || ocr_results.some(({ focused = true }) => focused),
        text: ocr_results.map(({ text }) => text).join('\n'),
        tags,
      }),
    );
    const { ids, problems, excluded } = await ask(
      actors.history,
      'addFrames',
      { device, frames },
      DEADLINE_MS,
    );
    const without =
      problems.length > 0
        ? ` ${problems.length} have text but no picture: ${problems.slice(0, PROBLEMS_SHOWN).join(' ')}`
        : '';
    const leftOut =
      excluded > 0 ? ` ${excluded} were left out, as the user's rules exclude their windows.` : '';
    return {
      success: true as const,
      message: `Added ${ids.length} frames.${leftOut}${without}`,
      ids: [...ids],
    };
  },
});
