import { Fault, toFault } from '../../domain/fault.ts';
import { linesWithin, shotWithin } from '../../domain/live/region.ts';
import { type Rect, shift } from '../../domain/pixels/rect.ts';
import { clipped } from '../../domain/privacy/covers.ts';
import type { Redacted } from '../../domain/privacy/redact-lines.ts';
import type { Call } from '../../domain/request.ts';
import { clipRegion, type Shot, type Source } from '../../domain/screen/source.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import { READ_DEADLINE_MS } from '../privacy/gate.ts';

/** A live picture as it was taken. It may be compared, but is shown only with the covers that reading it gives. */
export interface Sight extends Shot {
  /** The whole window or monitor of a region. Read alone, a region could cut a key from its prefix. */
  readonly around?: { readonly shot: Shot; readonly area: Rect };
}

export async function takeSight({ gate, screen }: Directory, source: Source, call: Call): Promise<Sight> {
  const { region } = source;
  if (!region || !(await ask(gate, 'rules', undefined)).redactSecrets)
    return ask(screen, 'shoot', source, call);
  const shot = await ask(screen, 'shoot', { ...source, region: undefined }, call);
  const area = clipRegion(region, shot.bitmap);
  return { ...shotWithin(shot, area), source: { ...shot.source, region }, around: { shot, area } };
}

/** Reads with the recorder's own reader, and so with its caches. `stream` names the series that it is one of. */
export async function readSight(
  { gate }: Directory,
  sight: Pick<Sight, 'bitmap' | 'panes' | 'around'>,
  stream: string,
  call: Call,
): Promise<Redacted> {
  const { bitmap, panes } = sight.around?.shot ?? sight;
  const request = { bitmap, panes: panes.map(({ box }) => box), stream };
  const read = await ask(gate, 'read', request, { ...call, deadlineMs: READ_DEADLINE_MS });
  if (!sight.around) return read;
  const { area } = sight.around;
  return {
    lines: linesWithin(read.lines, area),
    covers: clipped(read.covers, area).map((cover) => shift(cover, -area.x, -area.y)),
  };
}

/** The series of a window or monitor, whatever region of it is asked for. */
export function streamOf({ source: { windowId, monitor } }: Shot): string {
  return `live ${windowId ?? monitor}`;
}

/** For a picture that cannot be searched for secrets. */
export function withheld(error: unknown): Fault {
  const { code, message } = toFault(error);
  return new Fault(
    code === 'internal' ? 'unavailable' : code,
    `The picture is withheld, as its text could not be checked for secrets: ${message} The user can turn that check off with AFTERIMAGE_USE_PII_REMOVAL=false in the data folder's .env, or with \`afterimage record --use-pii-removal false\`.`,
    { cause: error },
  );
}

/** Reading takes seconds, in which the user may have paused, locked the vault or added a rule. */
export async function refuseIfOverruled({ gate }: Directory, admission: string): Promise<void> {
  if (admission !== (await ask(gate, 'admit', undefined)))
    throw new Fault('invalid_state', "The user's privacy settings changed during the call. Try again.");
}
