import { z } from 'zod';

export const DAY_MS = 86_400_000;
/** Longer than most machines stay off. A longer holiday only delays retention by a day. */
const LONGEST_STEP_MS = 7 * DAY_MS;
/** A wrong clock is put right at the next contact with a time server, or by a user who sees the date. */
const DOUBT_MS = DAY_MS;

export const clockTrustSchema = z.object({
  /** The time from which ages are measured. */
  believed: z.number(),
  /** Since when the clock has been far ahead of that. */
  doubtedSince: z.number().optional(),
});
export type ClockTrust = z.output<typeof clockTrustSchema>;

/** A clock that is years ahead would make everything old, so a leap is believed only once it has held for a day. */
export function trustClock(last: ClockTrust | undefined, now: number): ClockTrust {
  if (!last || now - last.believed <= LONGEST_STEP_MS) return { believed: now };
  const held = now - (last.doubtedSince ?? Number.POSITIVE_INFINITY);
  if (held < 0 || held > LONGEST_STEP_MS) return { believed: last.believed, doubtedSince: now };
  return held >= DOUBT_MS ? { believed: now } : last;
}
