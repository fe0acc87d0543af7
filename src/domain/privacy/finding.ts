/** A stretch of text that must not be kept, in UTF-16 units. It may run over several lines. */
export interface Finding {
  readonly start: number;
  readonly end: number;
  readonly kind: 'secret' | 'email' | 'phone';
  /** Where the part begins that is worth recognising elsewhere. Absent when the finding is only a suspicion. */
  readonly core?: number;
}

export function markerOf({ kind }: Pick<Finding, 'kind'>): string {
  return `[${kind}]`;
}

/** In order, with those that overlap or touch made one. */
export function merged(findings: readonly Finding[]): Finding[] {
  const result: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (!last || finding.start > last.end) result.push(finding);
    else result[result.length - 1] = { ...last, end: Math.max(last.end, finding.end) };
  }
  return result;
}

/** The text with a marker in place of each finding. */
export function without(text: string, findings: readonly Finding[]): string {
  let result = '';
  let position = 0;
  for (const finding of merged(findings)) {
    result += text.slice(position, finding.start) + markerOf(finding);
    position = finding.end;
  }
  return result + text.slice(position);
}
