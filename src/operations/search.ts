import { z } from 'zod';
import type { SearchResult } from '../actors/protocols.ts';
import { utc, utcOrNull } from '../domain/time/format.ts';
import { parseRange } from '../domain/time/parse.ts';
import { type Content, defineOperation, text } from './operation.ts';
import { quote, windowName } from './quote.ts';

const SCREEN_TYPES = ['all', 'ocr'];
const time = z.string().max(100).optional();
const words = z.string().max(1000).optional();
const count = z.int().min(0);

const hitSchema = z.object({
  type: z.literal('OCR'),
  content: z.object({
    frame_id: z.int(),
    text: z.string(),
    timestamp: z.string(),
    first_seen: z.string(),
    last_seen: z.string(),
    app_name: z.string(),
    window_name: z.string(),
    focused: z.boolean(),
    device_name: z.string(),
    text_source: z.literal('ocr'),
    tags: z.array(z.string()),
    browser_url: z.string().nullable(),
    file_path: z.string(),
    offset_index: z.int(),
    frame_name: z.string().nullable(),
    frame: z.string().nullable(),
    frame_error: z.string().optional(),
  }),
});
type HitJson = z.output<typeof hitSchema>;

const pageSchema = z.object({
  data: z.array(hitSchema),
  pagination: z.object({ limit: z.int(), offset: z.int(), total: z.int(), total_is_capped: z.boolean() }),
  time_range: z.object({ start: z.string().nullable(), end: z.string().nullable() }),
  why_empty: z.string().optional(),
});
type PageJson = z.output<typeof pageSchema>;

function toJson(hit: SearchResult['hits'][number]): HitJson {
  const content = {
    frame_id: hit.frameId,
    text: hit.text,
    timestamp: utc(hit.lastSeen),
    first_seen: utc(hit.firstSeen),
    last_seen: utc(hit.lastSeen),
    app_name: hit.app,
    window_name: hit.title,
    focused: hit.focused,
    device_name: hit.monitor,
    text_source: 'ocr' as const,
    tags: [],
    browser_url: null,
    // No file holds a frame by itself. GET /frames/{id} gives its picture.
    file_path: '',
    offset_index: 0,
    frame_name: null,
    frame: hit.picture ? Buffer.from(hit.picture.bytes).toString('base64') : null,
    frame_error: hit.pictureProblem,
  };
  return { type: 'OCR', content };
}

const nameOf = ({ content }: HitJson): string =>
  windowName({ app: content.app_name, title: content.window_name });

function describeHit(hit: HitJson): string {
  const { timestamp, first_seen, frame_id } = hit.content;
  const since = first_seen === timestamp ? '' : ` (first seen ${first_seen})`;
  return [
    `[Screen·ocr] ${nameOf(hit)}`,
    `${timestamp}${since}`,
    quote(hit.content.text),
    `Source: frame_id=${frame_id}`,
  ].join('\n');
}

function describePage({
  data,
  pagination: { offset, total, total_is_capped },
  time_range,
  why_empty,
}: PageJson): string {
  const { start, end } = time_range;
  const range = start || end ? `\nRange: ${start ?? 'the beginning'} to ${end ?? 'now'}` : '';
  if (total === 0) return `No results found. ${why_empty}${range}`;
  const next = offset + data.length;
  const more = next < total ? ` (use offset=${next} for more)` : '';
  const capped = total_is_capped ? `\nCounting stopped at ${total}: there are at least that many.` : '';
  return `Results: ${data.length}/${total}${more}${capped}${range}\n\n${data.map(describeHit).join('\n---\n')}`.trimEnd();
}

function presentFrames(hits: readonly HitJson[]): Content[] {
  const shown = hits.flatMap((hit): Content[] => {
    const { frame, frame_id, frame_error, timestamp } = hit.content;
    if (!frame) return frame_error ? [text(frame_error)] : [];
    return [
      text(`Frame ${frame_id}: ${nameOf(hit)}, ${timestamp}`),
      { type: 'image', data: frame, mimeType: 'image/jpeg' },
    ];
  });
  const leftOut = hits
    .filter(({ content }) => !content.frame && !content.frame_error)
    .map(({ content }) => content.frame_id);
  const note = `The images of frames ${leftOut.join(', ')} were left out, to keep the result under 1 MB. Use offset and a smaller limit to see them.`;
  return leftOut.length > 0 ? [...shown, text(note)] : shown;
}

const searchContent = defineOperation({
  name: 'search-content',
  title: 'Search the recorded screen',
  description:
    'Finds what was on the screen earlier, newest first. A hit is one window over a stretch of time. Give a time range when you can. With no q, it lists what was in front. For the present, prefer view_screen.',
  effect: 'read',
  tool: { defaults: { limit: 10, max_content_length: 1000 }, hide: ['device_name', 'whole_screen'] },
  route: { method: 'GET', path: '/search' },
  input: z.object({
    q: words.describe(
      'Whole words that were all on the screen at once, in any case. Chinese matches anywhere. No operators.',
    ),
    content_type: z
      .enum(['all', 'ocr', 'audio', 'input', 'accessibility', 'memory', 'parsed'])
      .default('all'),
    start_time: time.describe(
      '"10m ago", "today", "yesterday", 2026-03-04 or RFC 3339. Days are the user\'s own.',
    ),
    end_time: time.describe('As start_time. A day means its end.'),
    app_name: words.describe("Words of the app's name."),
    window_name: words.describe("Words of the window's title."),
    focused: z.boolean().optional(),
    device_name: words.describe("Part of the monitor's name."),
    min_length: count.optional(),
    max_length: count.optional(),
    limit: count.max(100_000).default(20),
    offset: count.default(0),
    include_frames: z.boolean().default(false).describe("Add each hit's screenshot."),
    max_content_length: count
      .default(0)
      .describe('Characters of text a hit, cut around the match. 0 gives all.'),
    whole_screen: z
      .boolean()
      .default(false)
      .describe("Give every window's text, not only the matching one's."),
  }),
  output: pageSchema,
  async run(input, { ask, actors, caller }) {
    const { limit, offset, content_type } = input;
    const range = parseRange(input, Date.now());
    const result: SearchResult = SCREEN_TYPES.includes(content_type)
      ? await ask(actors.history, 'search', {
          ...range,
          query: input.q,
          app: input.app_name,
          window: input.window_name,
          monitor: input.device_name,
          focused: input.focused,
          minLength: input.min_length,
          maxLength: input.max_length,
          wholeScreen: input.whole_screen,
          textLimit: input.max_content_length,
          limit,
          offset,
          pictures: input.include_frames ? (caller.transport === 'rest' ? 'whole' : 'fitted') : undefined,
        })
      : {
          hits: [],
          total: 0,
          totalIsCapped: false,
          whyEmpty: `No ${content_type} content is recorded. Use content_type=all.`,
        };
    return {
      data: result.hits.map(toJson),
      pagination: { limit, offset, total: result.total, total_is_capped: result.totalIsCapped },
      time_range: { start: utcOrNull(range.start), end: utcOrNull(range.end) },
      why_empty: result.whyEmpty,
    };
  },
  present: (page, input) => [
    text(describePage(page)),
    ...(input.include_frames ? presentFrames(page.data) : []),
  ],
});

const getFrame = defineOperation({
  name: 'get-frame',
  title: 'Get a recorded frame',
  description: "A recorded frame's picture at its native size. PNG gives the stored pixels exactly.",
  effect: 'read',
  route: { method: 'GET', path: '/frames/:id' },
  input: z.object({ id: z.int().min(0), format: z.enum(['jpeg', 'png']).default('jpeg') }),
  run: ({ id, format }, { ask, actors }) => ask(actors.history, 'picture', { frameId: id, format }),
  file: ({ picture, rebuildMs, isKeyFrame }) => ({
    bytes: picture.bytes,
    headers: {
      'Content-Type': picture.mimeType,
      'Server-Timing': `rebuild;dur=${rebuildMs.toFixed(2)};desc="${isKeyFrame ? 'key' : 'delta'}"`,
    },
  }),
});

export const searchOperations = [searchContent, getFrame];
