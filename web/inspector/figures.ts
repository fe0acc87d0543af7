const clock = new Intl.DateTimeFormat(undefined, {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
  hourCycle: 'h23',
});
const threeDigits = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 3 });
const amount = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

export const timeOfDay = (at: number): string => clock.format(at);

export const duration = (ms: number): string =>
  ms >= 1000 ? `${threeDigits.format(ms / 1000)} s` : `${threeDigits.format(Number(ms.toFixed(2)))} ms`;

/** A number and its unit, apart. Units are OpenTelemetry's, in which a count of things is in braces. */
export function quantity(value: number, unit: string): [string, string] {
  if (unit !== 'By') return [amount.format(value), /^(\{.*\}|1)$/.test(unit) ? '' : unit];
  const units = ['B', 'kB', 'MB', 'GB'];
  const power = Math.max(
    0,
    units.findLastIndex((_, index) => value >= 1000 ** index),
  );
  return [amount.format(value / 1000 ** power), units[power] ?? ''];
}
