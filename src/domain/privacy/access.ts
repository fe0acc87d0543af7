/** One caller's use of one operation. It says what was asked about, never the words that were asked for. */
export interface Access {
  readonly at: number;
  /** As the caller names itself. */
  readonly client: string;
  readonly transport: string;
  readonly operation: string;
  /** The time range that it gave. An open end is null. */
  readonly start: number | null;
  readonly end: number | null;
  readonly frameId: number | null;
  /** `ok`, or the code of the fault. */
  readonly outcome: string;
  /** The same call, made this often within moments. */
  readonly calls: number;
}

export interface AccessQuery {
  readonly start?: number;
  readonly end?: number;
  /** A part of the client's name. */
  readonly client?: string;
  readonly limit: number;
  readonly offset: number;
}

const LONGEST_NAME = 80;

/** A caller chooses its own name, and it is shown in terminals. */
export function clientName(given: string | undefined): string {
  return (
    [
      ...(given ?? '')
        .slice(0, 2 * LONGEST_NAME)
        .replace(/\p{C}+/gu, ' ')
        .trim(),
    ]
      .slice(0, LONGEST_NAME)
      .join('') || 'unnamed'
  );
}
