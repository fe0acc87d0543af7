/** Characters that the model mistakes for each other even when it is sure of itself. */
const TWINS = '10O';
/** A verdict that rests on one reading is checked against another before it is used more often than this. */
const USES_BEFORE_AUDIT = 6;
/** The winner needs this many times the votes of all the others. */
const MAJORITY = 3;
/** After this many votes, more would not end a dispute: the font draws two characters alike. */
const ENOUGH_VOTES = 6;

/** What the model's readings of one shape add up to. A sure reading of a cleanly cut glyph is one vote. */
export class Verdict {
  text = '';
  #votes = 0;
  #rivals: Map<string, number> | undefined;
  #total = 0;
  #lastReading = -1;
  #uses = 0;
  #settled = false;
  #confidence = 0;

  /** Whether `text` may be used without asking the model. */
  get trusted(): boolean {
    return this.#settled && (this.#votes > 1.2 || this.#uses < USES_BEFORE_AUDIT);
  }

  /** Whether `text` outweighs a fresh reading that disagrees. */
  get firm(): boolean {
    return this.#settled && this.#votes >= 2;
  }

  /** Whether the shape has been read as something else often enough for its context to matter. */
  get disputed(): boolean {
    return this.#votes < 0.85 * this.#total;
  }

  get confidence(): number {
    return this.#confidence;
  }

  use(): void {
    this.#uses++;
  }

  /** One reading has one vote, however often the shape occurs in it. */
  vote(reading: number, text: string, weight: number, confidence: number): void {
    if (reading === this.#lastReading) return;
    this.#lastReading = reading;
    this.#total += weight;
    if (text === this.text || this.text === '') {
      this.text = text;
      this.#votes += weight;
      this.#confidence = Math.max(this.#confidence, confidence);
    } else {
      this.#rivals ??= new Map();
      const votes = (this.#rivals.get(text) ?? 0) + weight;
      this.#rivals.set(text, votes);
      if (votes > this.#votes) {
        this.#rivals.set(this.text, this.#votes).delete(text);
        this.text = text;
        this.#votes = votes;
        this.#confidence = confidence;
      }
    }
    const needed = TWINS.includes(this.text) ? 2 : 1;
    const clear = this.#votes >= needed && this.#votes >= MAJORITY * (this.#total - this.#votes);
    this.#settled = clear || (this.#total >= ENOUGH_VOTES && this.#votes >= this.#total / 2);
  }
}
