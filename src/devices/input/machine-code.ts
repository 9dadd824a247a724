import { ANALOG_BITS } from "../../chips/registers/registers.js";
import { binary, load, shift, slotIs, store, when } from "../../ir/build.js";
import type { MachineCode, MachineTools } from "../machine-code.js";

const STEPS = 2 ** ANALOG_BITS;

export function voltageInMachineCode(
  tools: MachineTools,
  channel: string,
  { pin, min, max }: { pin: string; min: number; max: number },
): MachineCode {
  const raw = tools.word();
  const span = Math.abs(max - min);
  // In two parts, since a wide span times a reading overflows a word.
  const rounded = binary(binary(load(raw), "*", span % STEPS), "+", STEPS / 2);
  const fine = shift(rounded, ">>>", ANALOG_BITS);
  const coarse = binary(load(raw), "*", Math.floor(span / STEPS));
  const scaled = span < STEPS ? fine : binary(fine, "+", coarse);
  return {
    sense: [
      store(raw, tools.analog(pin)),
      when(slotIs(raw, "<", 0), tools.giveUp),
      tools.answer(channel, max < min ? binary(min, "-", scaled) : binary(scaled, "+", min)),
    ],
  };
}
