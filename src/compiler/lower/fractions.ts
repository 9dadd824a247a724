/** Arithmetic with fractions, in whole words. */

import { minus, over, plus, times } from "../../ir/arithmetic.js";
import { binary, block, exit, increase, load, routine, select, shift } from "../../ir/build.js";
import { slotIs, store, type Operand } from "../../ir/build.js";
import type { Block, Expr } from "../../ir/types.js";

const FINEST_MULTIPLIER = 2048;

/** The two whole numbers that come nearest to a ratio, and can scale `mostAmount` within a word. */
export function fractionFor(ratio: number, mostAmount = 1): [multiplier: number, divisor: number] {
  let best: [number, number] = [Math.round(ratio), 1];
  const errorOf = ([multiplier, divisor]: number[]) => Math.abs(multiplier / divisor - ratio);
  const most = Math.min(FINEST_MULTIPLIER, 2 ** 30 / mostAmount);
  for (let multiplier = 1; multiplier <= most; multiplier++) {
    const next: typeof best = [multiplier, Math.round(multiplier / ratio)];
    if (errorOf(next) < errorOf(best)) best = next;
  }
  return best;
}

/**
 * Puts `amount / divisor` in `result`, to the nearest. What is left over stays in `carry` for the
 * next time, so that a sum of the results never drifts.
 */
export function carryOver(result: number, amount: Expr, divisor: number, carry: number): Block {
  const half = (divisor - 1) >> 1;
  return block(
    increase(carry, amount),
    store(result, over(plus(load(carry), select(slotIs(carry, "<", 0), -half, half)), divisor)),
    store(carry, minus(load(carry), times(load(result), divisor))),
  );
}

/** What `sineOf` gives for a right angle. */
export const FULL_SINE = 2 ** 12;

/** The odd powers' terms for a quarter of a turn, in 16,384ths. They are out by 1 in 9,000 at most. */
const SINE_TERMS = [25_733, 10_539, 1191];

/** The sine of the angle in a slot, where a whole turn is 2³². */
export function sineOf(angle: number, newSlot: () => number): Expr {
  const [fromLevel, squared] = [newSlot(), newSlot()];
  const scaled = (left: Operand, right: Operand) => shift(times(left, right), ">>>", 14);
  const [first, third, fifth] = SINE_TERMS;
  const series = minus(first, scaled(load(squared), minus(third, scaled(load(squared), fifth))));
  const size = shift(plus(times(load(fromLevel), series), 2 ** 15), ">>>", 16);
  return routine(
    block(
      store(fromLevel, shift(shift(load(angle), "<<", 1), ">>>", 17)),
      store(fromLevel, binary(load(fromLevel), "min", minus(2 ** 15, load(fromLevel)))),
      store(squared, scaled(load(fromLevel), load(fromLevel))),
      exit(times(size, select(slotIs(angle, "<", 0), -1, 1))),
    ),
  );
}
