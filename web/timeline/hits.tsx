import { useEffect, useRef } from 'preact/hooks';
import { countOf, momentOf } from '../format.ts';
import { Link } from '../link.tsx';
import { Message, Notice } from '../notice.tsx';
import { appName, type ShownDay } from './day.ts';
import { Marked } from './marked.tsx';
import { addressOf, type Search } from './place.ts';
import type { Found } from './use-findings.ts';

interface Props {
  readonly found: Found;
  readonly search: Search;
  readonly day: ShownDay | undefined;
  readonly frameId: number | undefined;
}

export function Hits({ found: { findings, isStale, error, more }, search, day, frameId }: Props) {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [frameId]);

  if (error)
    return (
      <Notice title="The search failed" isProblem>
        <Message text={error} />
      </Notice>
    );
  if (!findings) return <p class="muted side-note">Searching…</p>;
  const { hits, total, total_is_capped: isCapped, q, loose, why_empty: whyEmpty = '' } = findings;
  const isFinished = !isStale && q !== search.q.trim();
  if (total === 0)
    return (
      <Notice title="Nothing found">
        <Message text={whyEmpty} />
      </Notice>
    );
  return (
    <section class="side-section hits" aria-label="Hits" aria-busy={isStale}>
      <header>
        <h2 class="heading" aria-live="polite">
          {isCapped && 'At least '}
          {countOf(total, 'hit')}
        </h2>
        <span class="muted one-line">
          {loose ? 'Partial matches' : isFinished ? `For “${q}”` : 'Newest first'}
        </span>
      </header>
      <ol ref={list}>
        {hits.map(({ frame_id: id, app, title, first_seen: from, last_seen: to, excerpt }) => (
          <li>
            <Link to={addressOf({ target: { kind: 'frame', id }, search })} isCurrent={id === frameId}>
              <span class="hit-head">
                <span class="swatch" style={{ background: day?.colourOf(app) }} />
                <strong class="one-line">{title || appName(app)}</strong>
                <time class="muted">{momentOf(to)}</time>
              </span>
              <span class="hit-text">
                <Marked pieces={excerpt} />
              </span>
              <span class="hit-foot muted one-line">
                {appName(app)}
                {momentOf(from) !== momentOf(to) && ` · first seen ${momentOf(from)}`}
              </span>
            </Link>
          </li>
        ))}
      </ol>
      {more && (
        <button type="button" class="control" onClick={more}>
          Show more
        </button>
      )}
    </section>
  );
}
