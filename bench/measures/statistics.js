/** Null for no values. */
export function median(values) {
  if (values.length === 0) return null;
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Null for no values. */
export const highest = (values) => (values.length > 0 ? values.reduce((a, b) => Math.max(a, b)) : null);

/** Cuts a series into so many consecutive parts of nearly equal length. */
export function parts(values, count) {
  const edge = (part) => Math.round((part * values.length) / count);
  return Array.from({ length: count }, (_, part) => values.slice(edge(part), edge(part + 1)));
}

/** By nearest rank. */
export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}
