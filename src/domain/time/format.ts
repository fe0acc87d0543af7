export function utc(time: number): string {
  return new Date(time).toISOString();
}

export function utcOrNull(time: number | undefined): string | null {
  return time === undefined ? null : utc(time);
}
