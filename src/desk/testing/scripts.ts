import { UserError } from "../../base/errors.js";
import { Random } from "../../world/random.js";

/** A sensor that has stopped answering. */
export const DEAD: unique symbol = Symbol.for("espalier.dead");

export type Reading = number | boolean | typeof DEAD;

/**
 * What a sensor reads: one reading; a list with one for each tick, of which the last stays; or a
 * function of the milliseconds since it was set.
 */
export type Script = Reading | readonly Reading[] | ((ms: number) => Reading);

/** Goes evenly from one value to another, and stays there. */
export function ramp({
  from,
  to,
  ms,
}: {
  from: number;
  to: number;
  ms: number;
}): (ms: number) => number {
  if (![from, to, ms].every(Number.isFinite) || ms <= 0) {
    throw new UserError(
      "A ramp is written ramp({ from: 1000, to: 100, ms: 2000 }), with `ms` above 0.",
    );
  }
  return (elapsed) => Math.round(from + (to - from) * Math.min(1, elapsed / ms));
}

/** Adds up to `spread` to a value, or takes it off. The same seed gives the same noise. */
export function noisy(
  base: number | ((ms: number) => number),
  { spread, seed = 1 }: { spread: number; seed?: number },
): (ms: number) => number {
  if (!(spread >= 0)) throw new UserError("Noise is written noisy(500, { spread: 20 }).");
  return (ms) => {
    const value = typeof base === "function" ? base(ms) : base;
    return Math.round(value + new Random(seed, ms).between(-spread, spread));
  };
}

/** Gives a list's items in turn, and then the last for ever. */
export function inTurn<Item>(items: Item | readonly Item[], name: string): () => Item {
  const list: readonly Item[] = Array.isArray(items) ? [...items] : [items];
  if (list.length === 0) throw new UserError(`The list for \`${name}\` is empty.`);
  let next = 0;
  return () => list[Math.min(next++, list.length - 1)];
}
