import { Slot } from "../../runtime/abi.js";
import { binary, exit, load, routine, shift, store } from "../../ir/build.js";
import type { Expr, Shift, ShiftBits, Statement } from "../../ir/types.js";

/** Odd, with well-spread bits. Multiplying by it keeps seeds 1, 2, 3... from starting alike. */
const SCRAMBLE = 0x2c1b3c6d;

/** Marsaglia's xorshift32, scrambled. It is IR, so both emitters give the same numbers. */
export function randomNumber(): Expr {
  const mix = (slot: number, operator: Shift, bits: ShiftBits): Statement =>
    store(slot, binary(shift(load(slot), operator, bits), "^", load(slot)));
  return routine([
    mix(Slot.Seed, "<<", 13),
    mix(Slot.Seed, ">>>", 17),
    mix(Slot.Seed, "<<", 5),
    store(Slot.A, binary(load(Slot.Seed), "*", SCRAMBLE)),
    mix(Slot.A, ">>>", 15),
    exit(shift(load(Slot.A), ">>>", 1)),
  ]);
}
