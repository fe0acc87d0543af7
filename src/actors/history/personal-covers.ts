import { Fault, toFault } from '../../domain/fault.ts';
import type { Rect } from '../../domain/pixels/rect.ts';
import { findPersonal } from '../../domain/privacy/contacts.ts';
import type { Finding } from '../../domain/privacy/finding.ts';
import { redactLines } from '../../domain/privacy/redact-lines.ts';
import type { Call } from '../../domain/request.ts';
import { asTextLine, isPlaced } from '../../domain/search/matches.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import { READ_DEADLINE_MS } from '../privacy/gate.ts';

/** The store knows where words begin, and only estimates the places of their characters. */
function findWholeWords(text: string): Finding[] {
  return findPersonal(text).map((finding) => {
    let { start, end } = finding;
    while (/\S/.test(text.charAt(start - 1))) start--;
    while (/\S/.test(text.charAt(end))) end++;
    return { ...finding, start, end };
  });
}

/** Where a stored frame shows a secret, an e-mail address or a phone number. */
export async function personalCovers(
  { storeReader, pool, textReader }: Directory,
  frameId: number,
  records: readonly Uint8Array[],
  call: Call,
): Promise<readonly Rect[]> {
  const { windows } = await ask(storeReader, 'frameDetails', frameId, call);
  const stored = windows.flatMap(({ lines }) => lines);
  if (stored.length > 0 && stored.every(isPlaced))
    return windows.flatMap(({ lines }) => redactLines(lines.map(asTextLine), [], findWholeWords).covers);
  // The text of an added frame says nothing of where it is, nor that it is all there is.
  const bitmap = await ask(pool, 'decodeFrame', records, call);
  const lines = await ask(textReader, 'read', { bitmap }, { ...call, deadlineMs: READ_DEADLINE_MS }).catch(
    (error: unknown) => {
      call.signal.throwIfAborted();
      const message = `privacy_filter_unavailable: the picture is withheld, as its text could not be read. ${toFault(error).message}`;
      throw new Fault('unavailable', message, { cause: error });
    },
  );
  return redactLines(lines, [], findPersonal).covers;
}
