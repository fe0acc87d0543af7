import { join } from 'node:path';
import sharp from 'sharp';
import { progress } from '../progress.js';
import { scoreText, totalScore } from '../scoring.js';
import { sameScreen } from './likeness.js';
import { highest, median } from './statistics.js';

const FETCHES_PER_FRAME = 3;
const MISSED_WORDS_LISTED = 30;

async function decode(picture) {
  const { data, info } = await sharp(picture).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

function mostFrequent(words) {
  const counts = new Map();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, MISSED_WORDS_LISTED);
}

/** Scores the text that the daemon gives for the instant of each screenshot. No answer finds no words. */
export async function checkTexts(daemon, screens) {
  const scores = [];
  for (const screen of screens) {
    scores.push(scoreText(screen.text, (await daemon.screenAt(screen.at))?.text ?? ''));
  }
  return { ...totalScore(scores), mostMissed: mostFrequent(scores.flatMap((score) => score.words.missed)) };
}

/** Compares the frame that the daemon gives for the instant of each screenshot with that screenshot. */
export async function checkPictures(daemon, screens, { folder, scale }) {
  const inexact = [];
  for (const { file, at, videos } of screens) {
    progress(`comparing ${file}`);
    const id = (await daemon.screenAt(at))?.frame_id;
    const pair = id && (await Promise.all([join(folder, file), await daemon.exactFrame(id)].map(decode)));
    if (!pair || !sameScreen(...pair, { videos, scale })) inexact.push(file);
  }
  return { share: 1 - inexact.length / screens.length, inexact };
}

/** The time to rebuild each stored frame, at its best of three, against that of the median key frame. */
export async function timeFetches(daemon, frameCount) {
  const best = new Map();
  // In whole passes, and backwards, so that the frame just fetched is of no use for the next.
  for (let pass = 1; pass <= FETCHES_PER_FRAME; pass++) {
    for (let id = frameCount; id >= 1; id--) {
      progress(`fetching frame ${id}, pass ${pass} of ${FETCHES_PER_FRAME}`);
      const rebuild = await daemon.rebuild(id);
      if (pass === 1 || rebuild.ms < best.get(id).ms) best.set(id, rebuild);
    }
  }
  const times = [...best.values()].map(({ ms }) => ms);
  const keyTimes = [...best.values()].filter(({ isKey }) => isKey).map(({ ms }) => ms);
  return {
    keyFrames: keyTimes.length,
    keyMs: median(keyTimes),
    medianMs: median(times),
    worstMs: highest(times),
  };
}
