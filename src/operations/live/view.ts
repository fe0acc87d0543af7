import { z } from 'zod';
import type { Condition, View } from '../../actors/protocols.ts';
import { Fault } from '../../domain/fault.ts';
import type { Source } from '../../domain/screen/source.ts';
import { utc } from '../../domain/time/format.ts';
import { describeRect, regionArguments, regionOf } from '../fields.ts';
import { defineOperation, image, text } from '../operation.ts';
import { quote, quoteWindows } from '../quote.ts';
import { monitorArgument } from './capture.ts';
import { exposure } from './exposure.ts';

/** Taking a picture and reading it, each at its own deadline. */
const LOOK_DEADLINE_MS = 150_000;
const AREAS_LISTED = 10;

const sourceArguments = z.object({
  monitor: monitorArgument,
  window: z
    .string()
    .max(1000)
    .optional()
    .describe('Instead of a monitor: an id from list_windows, or part of a title.'),
  ...regionArguments.shape,
});

function sourceOf({ monitor, window, ...region }: z.output<typeof sourceArguments>): Source {
  if (monitor !== undefined && window !== undefined) {
    throw new Fault('invalid_arguments', 'monitor and window were both given. Give one of them.');
  }
  return { monitor, window, region: regionOf(region) };
}

function describePicture({ picture, changes }: View): string[] {
  if (!picture) return [];
  const { area, width, height } = picture;
  const shrunk =
    width < area.width
      ? [`The image is shrunk to ${width}x${height}. Ask for a region to see it at native size.`]
      : [];
  return changes ? [`The image shows ${describeRect(area)}, with the changes outlined.`, ...shrunk] : shrunk;
}

function describeText({ changes, text: windows, textProblem }: View, changesOnly: boolean): string[] {
  if (textProblem) return [`The text could not be read: ${textProblem}`];
  if (!changes)
    return [...(changesOnly ? ['This is your first look here, so it is whole.'] : []), quoteWindows(windows)];
  if (changes.areas.length === 0)
    return [`Nothing has changed since your last look, at ${utc(changes.since)}.`];
  const more =
    changes.areas.length > AREAS_LISTED ? ` and ${changes.areas.length - AREAS_LISTED} more areas` : '';
  return [
    `Changed since ${utc(changes.since)}: ${changes.areas.slice(0, AREAS_LISTED).map(describeRect).join('; ')}${more}.`,
    `New text:\n${quoteWindows(windows)}`,
    ...(changes.gone.length > 0 ? [`Text that has gone:\n${quote(changes.gone.join('\n'))}`] : []),
  ];
}

function describeControls({ controls }: View): string[] {
  if (!controls) return [];
  const windows = controls.flatMap(({ app, title, lines, problem }) => [
    `Controls of ${JSON.stringify(app)} ${JSON.stringify(title)}${problem ? ` (${problem})` : ''}:`,
    ...lines,
  ]);
  return windows.length > 0
    ? ['Bounds are x,y,width,height on the desktop.', ...windows]
    : ['No window here has controls.'];
}

const viewScreen = defineOperation({
  name: 'view_screen',
  title: 'Look at the screen',
  description:
    'The screen right now: a fresh image and its text, of a monitor, a window or a region. Prefer it for anything about the present. It needs no session or key, and stores nothing.',
  effect: 'read',
  tool: { set: 'live' },
  input: sourceArguments.extend({
    text_only: z.boolean().default(false).describe('Leave out the image.'),
    changes_only: z
      .boolean()
      .default(false)
      .describe('Only what changed since you last looked at the same place.'),
    controls: z
      .boolean()
      .default(false)
      .describe('Also list buttons, links and fields, with screen coordinates.'),
  }),
  run: (input, { ask, actors, caller }) => {
    const request = {
      client: caller.id,
      source: sourceOf(input),
      textOnly: input.text_only,
      changesOnly: input.changes_only,
      controls: input.controls,
    };
    return ask(actors.live, 'view', request, LOOK_DEADLINE_MS);
  },
  present(view, input) {
    const region = input.width === undefined ? '' : `, region from x=${input.x ?? 0} y=${input.y ?? 0}`;
    const head = `Screen: ${view.label}${region}, ${view.size.width}x${view.size.height}, at ${utc(view.at)}`;
    const lines = [
      head,
      ...describePicture(view),
      ...describeText(view, input.changes_only),
      ...describeControls(view),
    ];
    return [text(lines.join('\n')), ...(view.picture ? [image(view.picture)] : [])];
  },
});

const waitArguments = sourceArguments.extend({
  until: z
    .enum(['text_appears', 'text_disappears', 'changes', 'settles'])
    .optional()
    .describe('Default: text_appears if text is given, else changes. A blinking caret is no change.'),
  text: z.string().max(1000).optional().describe('The phrase to look for. Case and spacing do not matter.'),
  timeout_seconds: z.number().min(0).max(3600).default(30),
  settle_seconds: z
    .number()
    .min(0.1)
    .max(600)
    .default(1)
    .describe('For settles: how long nothing must change.'),
});

function conditionOf({
  until: given,
  text: phrase,
  settle_seconds,
}: z.output<typeof waitArguments>): Condition {
  const until = given ?? (phrase === undefined ? 'changes' : 'text_appears');
  if (until === 'changes' || until === 'settles') {
    if (phrase !== undefined)
      throw new Fault(
        'invalid_arguments',
        `until=${until} takes no text. Leave it out, or use text_appears.`,
      );
    return until === 'changes' ? { until } : { until, quietMs: settle_seconds * 1000 };
  }
  if (!phrase?.trim())
    throw new Fault('invalid_arguments', `until=${until} needs text. Give the phrase to look for.`);
  return { until, text: phrase };
}

const waitForScreen = defineOperation({
  name: 'wait_for_screen',
  title: 'Wait for the screen',
  description:
    'Returns when some text appears or disappears, or when the screen changes or settles. Prefer it to calling view_screen in a loop, as when a build, a download or a page is loading. A timeout gives met: false.',
  effect: 'read',
  tool: { set: 'live' },
  input: waitArguments,
  async run(input, { ask, actors }) {
    const request = {
      source: sourceOf(input),
      condition: conditionOf(input),
      timeoutMs: input.timeout_seconds * 1000,
    };
    const { met, waitedMs, label, line, changed } = await ask(
      actors.live,
      'wait',
      request,
      request.timeoutMs + LOOK_DEADLINE_MS,
    );
    return {
      met,
      until: request.condition.until,
      timed_out: !met,
      waited_seconds: waitedMs / 1000,
      watched: label,
      line: line && { text: line.text, ...line.box },
      changed,
    };
  },
});

export const liveOperations = [viewScreen, waitForScreen, exposure];
