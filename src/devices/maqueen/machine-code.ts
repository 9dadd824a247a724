import { DUTY_BITS } from "../../chips/registers/registers.js";
import { binary, block, exit, load, not, or, routine } from "../../ir/build.js";
import { select, shift, store, when } from "../../ir/build.js";
import type { Expr } from "../../ir/types.js";
import type { MachineTools, Wheel } from "../machine-code.js";
import { dutyCurve, type Tuning } from "../motor/machine-code.js";
import { Command } from "./board.js";

/** How soon an interrupt tries again with a stop that did not get through. */
const RETRY_MS = 10;

export interface ChipWheel {
  readonly wheel: Wheel;
  /** For every tick: whether the chip has taken the command since the last, or else takes it now. */
  readonly confirm: Expr;
}

/** `write` gives less than 0 if it fails, as it does in an interrupt that finds the bus in use. */
export function chipWheel(
  tools: MachineTools,
  write: (command: Expr) => Expr,
  { minDuty, sign }: Tuning,
): ChipWheel {
  const [command, isTaken] = [tools.word(), tools.word()];
  const once = binary(write(load(command)), ">=", 0);
  const deliver = routine([exit(or([once, once]))]);
  const retry = tools.timer(RETRY_MS, (self) => when(not(deliver), self.start));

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
    wheel: { drive, stop: block(store(command, 0), when(not(deliver), retry.start)) },
    confirm: routine(block(when(load(isTaken), [store(isTaken, 0), exit(1)]), exit(deliver))),
  };
}
