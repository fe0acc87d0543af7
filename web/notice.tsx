import type { ComponentChildren } from 'preact';

interface Props {
  readonly title: string;
  readonly isProblem?: boolean;
  readonly children?: ComponentChildren;
}

/** What stands in a place that has nothing to show, and says why. */
export function Notice({ title, isProblem, children }: Props) {
  return (
    <div class="notice" role={isProblem ? 'alert' : 'status'}>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

/** A message from the daemon, whose commands are in backticks. */
export function Message({ text }: { readonly text: string }) {
  return <p>{text.split('`').map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</p>;
}
