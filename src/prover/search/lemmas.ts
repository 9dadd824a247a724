import { ANY_WORD, Op, type Bounds } from "../terms/arithmetic.js";
import type { Choices } from "./system.js";
import {
  all,
  any,
  atMost,
  constant,
  equal,
  minus,
  choose,
  isConstant,
  type Term,
} from "../terms/terms.js";

/** What a lemma can speak of: a state, by its place in the system, less another if one is given. */
export interface Feature {
  readonly place: number;
  readonly less?: number;
  /** It has few values, which are listed. Any other is only given a bound. */
  readonly isKey: boolean;
  /** Beyond this, either way, one value is as good as another. So a clock that only grows gets no bound. */
  readonly reach: number;
}

/** A state that is taken to be one that the robot can reach, and the last tick on the way there. */
export interface Sample {
  readonly state: Int32Array;
  readonly cause?: Choices;
}

/** That a feature is within one of these bounds. */
interface Claim {
  readonly feature: Feature;
  readonly bounds: readonly Bounds[];
}

/** That one of these claims holds. */
export type Lemma = readonly Claim[];

/** How a state differs from the samples: by having this value, or one as high, or one as low. */
interface Oddity {
  readonly feature: Feature;
  readonly value: number;
  readonly side: "equal" | "high" | "low";
}

function valueOf({ place, less, reach }: Feature, state: Int32Array): number {
  const value = less === undefined ? state[place] : (state[place] - state[less]) | 0;
  return Math.max(-reach, Math.min(reach, value));
}

/** How far a state is from having the oddity. It has it if that is not above 0. */
function shortfall(state: Int32Array, { feature, value, side }: Oddity): number {
  const above = valueOf(feature, state) - value;
  return side === "equal" ? Math.abs(above) : side === "high" ? -above : above;
}

function lacks(state: Int32Array, oddity: Oddity): boolean {
  return shortfall(state, oddity) > 0;
}

function holds(lemma: Lemma, state: Int32Array): boolean {
  return lemma.some(({ feature, bounds }) => admits(bounds, valueOf(feature, state)));
}

function admits(bounds: readonly Bounds[], value: number): boolean {
  return bounds.some(({ min, max }) => value >= min && value <= max);
}

/** Guesses at what is true of every state that can be reached. They hold of the samples, and no more is known. */
export class Lemmas {
  readonly samples: Sample[] = [];
  private lemmas: Lemma[] = [];

  /** The values at which a bound is likeliest to lie. */
  constructor(private readonly thresholds: readonly number[]) {}

  get count(): number {
    return this.lemmas.length;
  }

  firstBrokenBy(state: Int32Array): Lemma | undefined {
    return this.lemmas.find((lemma) => !holds(lemma, state));
  }

  /** Drops the lemmas that it breaks. */
  addSample(sample: Sample): void {
    this.samples.push(sample);
    this.lemmas = this.lemmas.filter((lemma) => holds(lemma, sample.state));
  }

  /** All of them, as a truth about these words. */
  about(words: readonly Term[]): Term {
    const isMet = ({ feature: { place, less }, bounds }: Claim): Term => {
      const word = less === undefined ? words[place] : difference(words[place], words[less]);
      const isWithin = ({ min, max }: Bounds): Term =>
        min === max
          ? equal(word, constant(min))
          : all([atMost(constant(min), word), atMost(word, constant(max))]);
      return any(bounds.map(isWithin));
    };
    return all(this.lemmas.map((lemma) => any(lemma.map(isMet))));
  }

  /**
   * Adds a lemma that rules the state out by some of these features, the later ones if it can choose.
   * If the samples allow none, it gives a sample that has the same keys.
   */
  ruleOut(state: Int32Array, features: readonly Feature[]): Sample | undefined {
    const oddity = (feature: Feature, side: Oddity["side"]): Oddity => ({
      feature,
      side,
      value: valueOf(feature, state),
    });
    const keys = features.filter(({ isKey }) => isKey).map((feature) => oddity(feature, "equal"));
    const alike = this.samples.filter((sample) => !keys.some((key) => lacks(sample.state, key)));
    const margin = (each: Oddity): number =>
      alike.reduce((least, sample) => Math.min(least, shortfall(sample.state, each)), Infinity);
    const [extreme] = features
      .filter(({ isKey }) => !isKey && alike.length > 0)
      .flatMap((feature) => [oddity(feature, "high"), oddity(feature, "low")])
      .map((each) => ({ ...each, margin: margin(each) }))
      .filter(({ margin }) => margin > 0)
      .sort((a, b) => b.margin - a.margin);
    if (alike.length > 0 && !extreme) return alike[0];
    this.lemmas.push(this.widened(this.fewest(extreme ? [...keys, extreme] : keys)));
    return undefined;
  }

  /** Leaves out each oddity in turn, as long as no sample has all the rest. */
  private fewest(oddities: readonly Oddity[]): Oddity[] {
    const lacked = this.samples.map(({ state }) =>
      oddities.reduce((count, each) => count + Number(lacks(state, each)), 0),
    );
    return oddities.filter((oddity) => {
      const lacking = [...lacked.keys()].filter((place) =>
        lacks(this.samples[place].state, oddity),
      );
      if (lacking.some((place) => lacked[place] === 1)) return true;
      for (const place of lacking) lacked[place]--;
      return false;
    });
  }

  /** Turns each oddity into the narrowest claim that covers the samples which the others do not. */
  private widened(oddities: readonly Oddity[]): Lemma {
    const claims: Claim[] = [];
    oddities.forEach(({ feature, value, side }, place) => {
      const later = oddities.slice(place + 1);
      const seen = this.samples
        .filter(({ state }) => !holds(claims, state) && !later.some((each) => lacks(state, each)))
        .map(({ state }) => valueOf(feature, state));
      const values = [...new Set(seen)].sort((a, b) => a - b);
      const bounds = {
        equal: () => runsOf(values),
        high: () => [{ min: ANY_WORD.min, max: this.between(values.at(-1)!, value) }],
        low: () => [{ min: 0 - this.between(0 - values[0], 0 - value), max: ANY_WORD.max }],
      }[side]();
      claims.push({ feature, bounds });
    });
    return claims;
  }

  /** A bound with some room in it, since the samples seldom have the very highest value. */
  private between(highest: number, tooHigh: number): number {
    const above = this.thresholds.filter((each) => each >= highest);
    return Math.min(Math.floor((highest + tooHigh) / 2), ...above);
  }
}

/** Numbers that are in order, as runs of neighbours. */
function runsOf(values: readonly number[]): Bounds[] {
  const runs: Bounds[] = [];
  for (const value of values) {
    runs.push({ min: runs.at(-1)?.max === value - 1 ? runs.pop()!.min : value, max: value });
  }
  return runs;
}

/** Two timers that both run on keep their distance, which is far easier to see here than bit by bit. */
function difference(a: Term, b: Term): Term {
  if (a.op === Op.Plus && b.op === Op.Plus && a.operands[1] === b.operands[1])
    return minus(a.operands[0], b.operands[0]);
  const reset = [a, b].find(
    ({ op, operands }) => op === Op.Choose && operands.slice(1).some((each) => isConstant(each)),
  );
  if (!reset) return minus(a, b);
  const [test, ...options] = reset.operands;
  const [then, otherwise] = options.map((option) =>
    reset === a ? difference(option, b) : difference(a, option),
  );
  return choose(test, then, otherwise);
}
