import { z } from 'zod';
import { id, success } from '../fields.ts';
import { type Context, defineOperation, text } from '../operation.ts';
import { oneLine } from '../quote.ts';

const MAX_TAGS = 50;
const MAX_BYTES = 100;

export const tagList = z
  .array(z.string().trim())
  .refine((tags) => tags.length <= MAX_TAGS, `There are over ${MAX_TAGS} tags. Give fewer.`)
  .refine(
    (tags) => tags.every((tag) => tag !== '' && Buffer.byteLength(tag) <= MAX_BYTES),
    `Each of tags must have 1 to ${MAX_BYTES} bytes.`,
  );

const input = z.object({
  content_type: z.enum(['vision', 'audio']),
  id: id.describe("A hit's frame_id, or for audio its chunk_id."),
  tags: tagList.refine((tags) => tags.length > 0, 'tags is empty. Give at least one.'),
});

function setting(
  present: boolean,
): (given: z.output<typeof input>, context: Context) => Promise<z.output<typeof success>> {
  return async ({ content_type: kind, id, tags }, { ask, actors }) => {
    // A tag that was stored while redaction was off must still be removable.
    const kept = present ? tags.map(await ask(actors.gate, 'cleaner', undefined)) : tags;
    await ask(actors.storeWriter, 'setTags', { kind, id, tags: kept, present });
    return { success: true };
  };
}

const addTags = defineOperation({
  name: 'add-tags',
  title: 'Tag a frame or a transcript',
  description: "Marks a moment so that search-content's tags finds it again.",
  effect: 'write',
  tool: { set: 'notes' },
  routes: ['POST /tags/:content_type/:id'],
  input,
  output: success,
  run: setting(true),
  present: (_, { content_type, id, tags }) => [
    text(`Tags added to ${content_type}/${id}: ${oneLine(tags.join(', '))}`),
  ],
});

const removeTags = defineOperation({
  name: 'remove-tags',
  title: 'Remove tags',
  description: 'Takes tags off a frame or a transcript.',
  effect: 'update',
  routes: ['DELETE /tags/:content_type/:id'],
  input,
  output: success,
  run: setting(false),
});

export const tagOperations = [addTags, removeTags];
