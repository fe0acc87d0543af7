const ERASE_LINE = '\r\x1b[K';

/** Names the part that is starting. Like all progress it goes to stderr, which leaves stdout to the results. */
export function announce(text) {
  process.stderr.write(`${process.stderr.isTTY ? ERASE_LINE : ''}${text}\n`);
}

/** Shows a passing line on a terminal, and nothing in a log. */
export function progress(text) {
  if (process.stderr.isTTY) process.stderr.write(`${ERASE_LINE}${text}`);
}
