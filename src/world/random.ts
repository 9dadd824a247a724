/** Seeded random numbers, the same on every machine. */
export class Random {
  private state: number;

  /** Generators with one seed and different `stream`s have nothing to do with each other. */
  constructor(seed: number, stream = 0) {
    this.state = scramble(scramble(seed) + stream);
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return scramble(this.state) / 2 ** 32;
  }

  between(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** Runs `work` with these numbers in place of `Math.random`'s. */
  asMathRandom<Result>(work: () => Result): Result {
    const unseeded = Math.random;
    Math.random = () => this.next();
    try {
      return work();
    } finally {
      Math.random = unseeded;
    }
  }

  /** Normally distributed about 0. */
  normal(deviation: number): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.next()));
    return deviation * radius * Math.cos(2 * Math.PI * this.next());
  }
}

/** MurmurHash3's finaliser: neighbouring numbers give unrelated results. */
function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
