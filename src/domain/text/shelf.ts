import type { Moments } from './moments.ts';
import type { Template } from './template.ts';

/** In pixels. Spill from neighbours and a change of colour move a glyph's moments by about half of this. */
export const SPREAD_SLACK = 0.18;
const CENTRE_SLACK = 0.3;
const LEVEL_SLACK = 0.25;
/** Ink can be thinner than a pixel, so its darkest pixel tells its strength only roughly. */
const STRENGTH_SLACK = 0.2;
const FEATURES = 4;

/** Templates of one width and about one spread, with their moments side by side for a quick first look. */
export class Shelf {
  readonly #templates: Template[] = [];
  #features = new Float32Array(4 * FEATURES);

  add(template: Template): void {
    const at = this.#templates.length * FEATURES;
    if (at === this.#features.length) {
      const larger = new Float32Array(2 * at);
      larger.set(this.#features);
      this.#features = larger;
    }
    this.#features.set(
      [template.peak / template.mass, template.centreX, template.spread, template.centreY],
      at,
    );
    this.#templates.push(template);
  }

  /** The index of the first template from `start` on whose moments are like these, or -1. */
  next(start: number, { mass, centreX, centreY, spread }: Moments, peak: number): number {
    const features = this.#features;
    const sharpness = peak / mass;
    const slack = STRENGTH_SLACK * sharpness;
    for (let index = start, count = this.#templates.length; index < count; index++) {
      const at = index * FEATURES;
      if (Math.abs((features[at] ?? 0) - sharpness) > slack) continue;
      if (Math.abs((features[at + 1] ?? 0) - centreX) > CENTRE_SLACK) continue;
      if (Math.abs((features[at + 2] ?? 0) - spread) > SPREAD_SLACK) continue;
      // Baselines fall on whole rows, so only the fraction of the centre's height must agree.
      const rise = centreY - (features[at + 3] ?? 0);
      if (Math.abs(rise - Math.floor(rise + 0.5)) <= LEVEL_SLACK) return index;
    }
    return -1;
  }

  at(index: number): Template | undefined {
    return this.#templates[index];
  }
}
