import type { ContentKind } from '../../domain/forgetting.ts';
import type { Content } from './content.ts';
import { frames, pictures, shortenedFrames } from './frames.ts';
import { inputEvents } from './inputs.ts';
import { memories, tags, transcripts } from './notes.ts';
import { presenceSpans } from './presence.ts';

/** Everything that can be forgotten. A new stream adds its entry here. */
export const CONTENTS: Readonly<Record<ContentKind, Content>> = {
  frames,
  shortened_frames: shortenedFrames,
  pictures,
  transcripts,
  memories,
  tags,
  presence_spans: presenceSpans,
  input_events: inputEvents,
};

export function isKind(name: string): name is ContentKind {
  return name in CONTENTS;
}

/** Each FTS5 table. */
export const INDEXES = ['scene_words', 'transcript_words'] as const;
export type Index = (typeof INDEXES)[number];
