import { DUTY_BITS } from "../../chips/registers/registers.js";
import { binary, block, exit, load, not, or, routine } from "../../ir/build.js";
import { select, shift, store, when } from "../../ir/build.js";
import type { Expr } from "../../ir/types.js";
import type { MachineChip, MachineTools, Wheel } from "../machine-code.js";
import { dutyCurve, type Tuning } from "../motor/machine-code.js";
import { Command } from "./board.js";

/** How soon an interrupt tries again with a stop that did not get through. */
const RETRY_MS = 10;

export interface ChipWheel {
  readonly wheel: Wheel;
  /** For every tick: whether the chip has taken the command since the last, or else takes it now. */
  readonly confirm: Expr;
}

export function chipWheel(
  tools: MachineTools,
  { write, breakIn }: MachineChip,
  register: number,
  { minDuty, sign }: Tuning,
): ChipWheel {
  const [command, isTaken] = [tools.word(), tools.word()];
  const once = binary(write(register, 2, load(command)), ">=", 0);
  const deliver = routine([exit(or([once, once]))]);
  const deliverAnyTime = breakIn(deliver);
  const retry = tools.timer(RETRY_MS, (self) => when(not(deliverAnyTime), self.start));

  const drive: Wheel["drive"] = (speed, trim) => {
    const duty = binary(dutyCurve(speed, trim, minDuty), "*", Command.FullDuty);
    const rounded = shift(binary(duty, "+", 1 << (DUTY_BITS - 1)), ">>>", DUTY_BITS);
    const way = select(binary(speed, sign > 0 ? "<" : ">", 0), Command.Backward, 0);
    return block(
      store(command, select(speed, binary(rounded, "+", way), 0)),
      store(isTaken, deliver),
    );
  };
  return {
    wheel: { drive, stop: block(store(command, 0), when(not(deliverAnyTime), retry.start)) },
    confirm: routine(block(when(load(isTaken), [store(isTaken, 0), exit(1)]), exit(deliver))),
  };
}
