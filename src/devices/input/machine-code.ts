import { ANALOG_BITS } from "../../chips/registers/registers.js";
import { binary, load, shift, slotIs, store, when, type Parts } from "../../ir/build.js";
import type { Expr } from "../../ir/types.js";
import type { MachineCode, MachineTools } from "../machine-code.js";

const STEPS = 2 ** ANALOG_BITS;

interface Scale {
  readonly pin: string;
  readonly min: number;
  readonly max: number;
}

export function voltageInMachineCode(
  tools: MachineTools,
  channel: string,
  scale: Scale,
): MachineCode {
  const { take, value } = readVoltage(tools, scale, tools.word());
  return { sense: [take, tools.answer(channel, value)] };
}

/** `take` leaves the converter's reading in the word `raw`, from which `value` is worked out. */
export function readVoltage(
  tools: MachineTools,
  { pin, min, max }: Scale,
  raw: number,
): { take: Parts; value: Expr } {
  const span = Math.abs(max - min);
  // In two parts, since a wide span times a reading overflows a word.
  const rounded = binary(binary(load(raw), "*", span % STEPS), "+", STEPS / 2);
  const fine = shift(rounded, ">>>", ANALOG_BITS);
  const coarse = binary(load(raw), "*", Math.floor(span / STEPS));
  const scaled = span < STEPS ? fine : binary(fine, "+", coarse);
  return {
    take: [store(raw, tools.analog(pin)), when(slotIs(raw, "<", 0), tools.giveUp)],
    value: max < min ? binary(min, "-", scaled) : binary(scaled, "+", min),
  };
}
