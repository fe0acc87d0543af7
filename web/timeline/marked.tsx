/** Recorded text with its matches marked. Like all recorded text, it becomes only text nodes. */
export function Marked({ pieces }: { readonly pieces: readonly (readonly [string, boolean])[] }) {
  return <>{pieces.map(([text, isMatch]) => (isMatch ? <mark>{text}</mark> : text))}</>;
}
