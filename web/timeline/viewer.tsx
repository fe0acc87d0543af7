import './viewer.css';
import { useEffect, useState } from 'preact/hooks';
import type { FrameView } from '../../src/domain/timeline.ts';
import { secondOf } from '../format.ts';
import { useMeasured } from '../measured.ts';
import { Message, Notice } from '../notice.tsx';
import { appName, type ShownDay } from './day.ts';
import { Marked } from './marked.tsx';
import { useObjectUrl } from './pictures.ts';
import type { Position } from './position.ts';
import { TextLayer } from './text-layer.tsx';
import { type Marking, useFrame } from './use-frame.ts';

const MODES = ['Fit', 'Actual size', 'Text'] as const;
type Mode = (typeof MODES)[number];

const REASONS = {
  paused: 'Recording was paused',
  locked: 'The screen was locked',
  active: 'This monitor had no frame yet',
  away: 'This monitor had no frame yet',
};

function Picture({ view, picture, scale }: { view: FrameView; picture: Blob; scale: number }) {
  const style = { width: `${view.width * scale}px`, height: `${view.height * scale}px` };
  return (
    <div class="picture" style={style}>
      <img src={useObjectUrl(picture)} alt={`The screen at ${secondOf(view.at)}`} draggable={false} />
      <TextLayer view={view} scale={scale} />
    </div>
  );
}

function Text({ view, problem }: { view: FrameView; problem: string | undefined }) {
  return (
    <div class="frame-text">
      {problem && <Message text={problem} />}
      <pre>{view.text.length > 0 ? <Marked pieces={view.text} /> : 'No text was found in this frame.'}</pre>
    </div>
  );
}

interface Props {
  readonly day: ShownDay;
  readonly position: Position;
  readonly marking: Marking;
}

/** One frame: what it was, its picture, and its words over that. */
export function Viewer({ day, position: { frame, gap, at }, marking }: Props) {
  const { view, picture, problem } = useFrame(frame.id, marking) ?? {};
  const [mode, setMode] = useState<Mode>('Fit');
  const [stage, room] = useMeasured<HTMLDivElement>();
  useEffect(() => {
    if (view && mode !== 'Fit')
      stage.current
        ?.querySelector('.frame-mark, mark')
        ?.scrollIntoView({ block: 'center', inline: 'center' });
  }, [view, mode, stage]);

  const content = () => {
    if (!view)
      return (
        problem && (
          <Notice title="This frame cannot be shown" isProblem>
            <Message text={problem} />
          </Notice>
        )
      );
    if (!picture || mode === 'Text') return <Text view={view} problem={problem} />;
    const fitted = Math.min(1, room.width / view.width, room.height / view.height);
    return <Picture view={view} picture={picture} scale={mode === 'Fit' ? fitted : 1 / devicePixelRatio} />;
  };
  // The caption is that of the picture, which lags behind a drag.
  const { app, title } = view?.front ?? frame;
  return (
    <section class="viewer" aria-label="Frame" aria-busy={view?.id !== frame.id && !problem}>
      <header>
        <time>{secondOf(view?.at ?? frame.at)}</time>
        <span class="swatch" style={{ background: day.colourOf(app) }} />
        <strong class="one-line">{appName(app)}</strong>
        <span class="one-line muted viewer-title" title={title}>
          {title}
        </span>
        <div class="segments">
          {MODES.map((choice) => (
            <button
              key={choice}
              type="button"
              aria-pressed={choice === (view && !picture ? 'Text' : mode)}
              disabled={view && !picture && choice !== 'Text'}
              onClick={() => setMode(choice)}
            >
              {choice}
            </button>
          ))}
        </div>
      </header>
      <div class="stage" ref={stage} data-mode={picture ? mode : 'Text'}>
        {content()}
      </div>
      {gap && (
        <p class="viewer-gap" role="status">
          {gap.stay ? REASONS[gap.stay.state] : 'Nothing was recorded'} at {secondOf(at)}. This is the nearest
          frame.
        </p>
      )}
    </section>
  );
}
