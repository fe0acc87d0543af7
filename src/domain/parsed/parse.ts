import { documentsIn } from './documents.ts';
import { emailsIn } from './emails.ts';
import { messagesIn } from './messages.ts';
import { pageOf } from './page.ts';
import type { ParsedRecord, ParseInput } from './record.ts';
import { reviewsIn } from './reviews.ts';
import { tasksIn } from './tasks.ts';

/** The records in a window's tree, each once. An unknown layout gives none. */
export function parseTree(input: ParseInput): ParsedRecord[] {
  const page = pageOf(input);
  const posts = [...messagesIn(page), ...emailsIn(page), ...reviewsIn(page)];
  // A long mail or comment is prose too, but it is already a record.
  const records = [...posts, ...tasksIn(page), ...(posts.length === 0 ? documentsIn(page) : [])];
  // An opened mail comes after its row, and so takes its place.
  return [...new Map(records.map((record) => [`${record.kind} ${record.identity}`, record])).values()];
}
