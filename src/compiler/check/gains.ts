import { meaningOf } from "../../language/loose-text.js";
import type { Literal } from "../value.js";
import type { Type } from "./type.js";

/** Finds the decimals: whatever reaches a gain, and need not be an int or a ref for another use. */
export class Gains {
  /** The types of what is given as a gain. */
  readonly given: Type[] = [];
  /** Those of what a leaf takes or gives as a ref. */
  readonly sharedWithLeaves: Type[] = [];
  /** Those of what is compared or converted, which whole numbers can be and decimals cannot. */
  readonly lookedInto: Type[] = [];

  /** To be called once every use has joined its types, and before literals have their say. */
  settle(literals: readonly Literal[]): void {
    if (this.given.length === 0) return;
    const leaders = (types: readonly Type[]): Set<Type> =>
      new Set(types.map((type) => type.leader()));
    const [refs, lookedInto] = [leaders(this.sharedWithLeaves), leaders(this.lookedInto)];
    const fractions = leaders(literals.filter(isFraction).map(({ type }) => type));
    for (const type of leaders(this.given)) {
      const staysWhole = lookedInto.has(type) && !fractions.has(type);
      if (type.known === "ref" ? !refs.has(type) : !type.known && !staysWhole) type.makeDecimal();
    }
  }
}

export function isFraction({ written }: Literal): boolean {
  const value = typeof written === "string" ? meaningOf(written) : written;
  return typeof value === "number" && !Number.isInteger(value);
}
