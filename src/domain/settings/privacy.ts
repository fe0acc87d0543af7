import { z } from 'zod';
import { parseScheduleRule } from '../privacy/schedule.ts';
import { list, listWith, number, switchedOn } from './forms.ts';

export const exclusionSettings = z.object({
  AFTERIMAGE_IGNORED_WINDOWS: list.default([]),
  AFTERIMAGE_INCLUDED_WINDOWS: list.default([]),
  AFTERIMAGE_IGNORED_URLS: list.default([]),
  AFTERIMAGE_DEFAULT_EXCLUSIONS: switchedOn.default(true),
});

export const scheduleSettings = z.object({
  AFTERIMAGE_SCHEDULE_RULES: listWith(/[;\n]/)
    .transform((rules) => rules.map(parseScheduleRule))
    .refine((rules) => rules.every(Boolean))
    .transform((rules) => rules.filter((rule) => rule !== undefined))
    .describe(
      'rules such as 0,09:00,17:30,all with semicolons between them: the day (0 is Monday, or mon-fri), the start, the end, and all, screen_only or audio_only',
    )
    .default([]),
});

export const redactionSettings = z.object({ AFTERIMAGE_USE_PII_REMOVAL: switchedOn.default(true) });

const SIZE = /^(\d+(?:\.\d+)?) ?([MGT])(i?)B?$/i;
/** Less than this would not hold the database's own log. */
const SMALLEST_BUDGET = 10e6;

function bytesOf(size: string): number {
  const [, amount, unit = '', binary] = SIZE.exec(size) ?? [];
  return size === '0'
    ? 0
    : Number(amount) * (binary ? 1024 : 1000) ** (2 + 'MGT'.indexOf(unit.toUpperCase()));
}

/** 0 is no limit, in both. */
export const retentionSettings = z.object({
  AFTERIMAGE_RETENTION_DAYS: number('days, or 0 to keep everything', z.number().min(0).max(100_000)).default(
    0,
  ),
  AFTERIMAGE_RETENTION_MODE: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['media', 'all']))
    .describe('"media", which keeps the text, or "all"')
    .default('media'),
  AFTERIMAGE_DISK_BUDGET: z
    .string()
    .transform(bytesOf)
    .refine((bytes) => bytes === 0 || bytes >= SMALLEST_BUDGET)
    .describe('a size with its unit, such as 500MB or 20GB and at least 10MB, or 0 for no limit')
    .default(0),
});
