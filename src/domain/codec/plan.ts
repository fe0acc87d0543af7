/** Decides what a frame's record holds, and whether it starts a new chain. */
import { area, enclose, intersect, type Rect } from '../pixels/rect.ts';
import { albumSources } from './album.ts';
import { ByteWriter } from './bytes.ts';
import { CHAIN_COST, type ChainState, clearChainState, KEY_COST } from './chain-state.ts';
import { countOf, DictionaryFullError, INSTRUCTIONS, PIXELS, SHAPES } from './dictionary.ts';
import { DirtyTiles } from './dirty-tiles.ts';
import { dictionaryCost, paintingCost, recordCost, tracingCost, videoCost } from './fetch-cost.ts';
import {
  type Copy,
  createStreams,
  type Image,
  MAX_OPERATIONS,
  type Operation,
  type Streams,
} from './format.ts';
import { writeInk } from './ink.ts';
import { layOut } from './layout.ts';
import { findCopies } from './motion.ts';
import { writeOperations } from './operations.ts';
import { photoOperations, planPhoto } from './plan-photo.ts';
import { findRegions } from './regions.ts';
import { ShapeWriter } from './shape-writer.ts';
import { copyRect, type Screen, wholeSurface } from './surface.ts';
import { tracingSteps } from './trial-fetch.ts';
import { outside, rememberAsLossy, usableVideoAreas, videoDiffers } from './video-areas.ts';
import { writeInstructions } from './write-instructions.ts';

/** Erasing one frame encodes the rest of its chain again, and a damaged record costs those after it. */
const MAX_CHAIN_FRAMES = 512;
/**
 * The dearest fetch, as a multiple of the key frame's. The project allows 5 and aims at 2, but every new
 * chain learns its fonts again, so the last step down to 2 costs about half as many bytes again.
 */
const MAX_FETCH_RATIO = 2.5;
/** Comparing more rectangles, which may overlap, can cost more than comparing all that lies around them. */
const MAX_CHANGED_RECTS = 64;

export interface Frame {
  readonly screen: Screen;
  readonly changed: readonly Rect[];
  readonly video: readonly Rect[];
}

export interface Plan {
  /** The frame's place in its chain. */
  readonly frame: number;
  readonly operations: readonly Operation[];
  readonly streams: Streams<ByteWriter>;
}

/** Brings `state` up to date with the frame, which would be number `frame` if the chain went on. */
export function planFrame(state: ChainState, frame: number, input: Frame): Plan {
  const { screen } = input;
  const video = usableVideoAreas(input.video, screen.bounds);
  const sharedCost = (): number =>
    video.reduce(
      (sum, rect) => sum + videoCost(rect),
      paintingCost(state) + dictionaryCost(state.dictionary),
    );
  const { progress } = state;

  const delta =
    frame > 0 && frame < MAX_CHAIN_FRAMES ? planDelta(state, frame, { ...input, video }) : undefined;
  if (delta) {
    const chainCost = (progress[CHAIN_COST] ?? 0) + recordCost(delta.operations);
    progress[CHAIN_COST] = chainCost;
    const cost = sharedCost() + chainCost + tracingCost(tracingSteps(state, frame, delta.operations));
    if (cost <= (progress[KEY_COST] ?? 0) * MAX_FETCH_RATIO) return delta;
  }
  const key = planKey(state, screen, video);
  tracingSteps(state, 0, key.operations);
  progress[CHAIN_COST] = recordCost(key.operations);
  progress[KEY_COST] = sharedCost() + recordCost(key.operations);
  return key;
}

function planKey(state: ChainState, screen: Screen, video: readonly Rect[]): Plan {
  const regions = outside([screen.bounds], video);
  clearChainState(state);
  const drawn = planPixels(state, 0, screen, [], regions, video);
  if (drawn) return drawn;
  // The screen has more detail than a dictionary holds.
  clearChainState(state);
  const photos = regions.flatMap(photoOperations);
  return finish(state, screen, { frame: 0, operations: photos, streams: newStreams() }, regions, video);
}

function planDelta(state: ChainState, frame: number, { screen, changed, video }: Frame): Plan | undefined {
  const previous = wholeSurface(state.previous, state);
  const dirty = new DirtyTiles(screen, previous);
  const inside = changed.flatMap((rect) => intersect(rect, screen.bounds) ?? []);
  const suspects = inside.length > MAX_CHANGED_RECTS ? [inside.reduce(enclose)] : inside;
  for (const rect of outside(suspects, video)) dirty.compare(rect);

  // The previous frame is the source of the copies, so it may change only after all of them are found.
  const { copies, photos } = findCopies(dirty, frame - 1, albumSources(state));
  for (const { rect } of copies) copyRect(screen, previous, rect);
  for (const { rect } of copies) dirty.recheck(rect);

  const regions = outside(findRegions(dirty), [...video, ...photos]);
  const playing = video.filter(
    (rect) => inside.some((part) => intersect(part, rect)) && videoDiffers(screen, previous, rect),
  );
  return planPixels(state, frame, screen, copies, regions, playing);
}

/** Undefined if the record would not fit in the chain, which is then of no further use. */
function planPixels(
  state: ChainState,
  frame: number,
  screen: Screen,
  copies: readonly Copy[],
  regions: readonly Rect[],
  video: readonly Rect[],
): Plan | undefined {
  const { dictionary } = state;
  const firstInstruction = countOf(dictionary, INSTRUCTIONS);
  const firstShape = countOf(dictionary, SHAPES);
  const firstPixel = countOf(dictionary, PIXELS);
  const streams = newStreams();
  const shapes = new ShapeWriter(state, screen, streams);
  const operations: Operation[] = [...copies];
  try {
    for (const rect of regions) {
      const { drawing, photos } = layOut(screen, rect, dictionary, shapes);
      const isAllPhoto = drawing.length === 0 && photos.some((photo) => area(photo) === area(rect));
      if (!isAllPhoto) operations.push(drawing);
      for (const photo of photos) operations.push(...planPhoto(state, frame, screen, copies, photo));
    }
  } catch (error) {
    if (error instanceof DictionaryFullError) return undefined;
    throw error;
  }
  if (operations.length + video.length > MAX_OPERATIONS) return undefined;
  writeInk(state, firstPixel, streams);
  writeInstructions(state, firstInstruction, firstShape, streams);
  return finish(state, screen, { frame, operations, streams }, regions, video);
}

/** Adds the video, and notes what the decoder will have. */
function finish(
  state: ChainState,
  screen: Screen,
  plan: Plan,
  exact: readonly Rect[],
  video: readonly Rect[],
): Plan {
  const previous = wholeSurface(state.previous, state);
  for (const rect of exact) copyRect(screen, previous, rect);
  for (const rect of video) rememberAsLossy(screen, previous, rect);
  const operations = [...plan.operations, ...video.map((rect): Image => ({ kind: 'video', rect }))];
  writeOperations(plan.streams.operations, operations, plan.frame);
  return { ...plan, operations };
}

function newStreams(): Streams<ByteWriter> {
  return createStreams(() => new ByteWriter());
}
