import { binary, block, load, select, shared, shift, slotIs, store, when } from "../../ir/build.js";
import type { Block, ShiftBits } from "../../ir/types.js";
import { Signal } from "../../runtime/robot.js";
import type { MachineCode, MachineTools } from "../machine-code.js";
import { Blink } from "./board.js";

const STEADY = 2 ** Blink.Steps - 1;

export function statusLedInMachineCode(tools: MachineTools, pin: string): MachineCode {
  const light = tools.output(pin, 0);
  const pattern = tools.word();
  const lowest = binary(load(pattern), "&", 1);
  const rotated = binary(
    shift(lowest, "<<", (Blink.Steps - 1) as ShiftBits),
    "|",
    shift(load(pattern), ">>>", 1),
  );

  let step: Block = [];
  tools.timer(Blink.StepMs, (self) => {
    step = shared(
      light(lowest),
      store(pattern, rotated),
      when(slotIs(pattern, "!=", STEADY), self.start),
    );
    return step;
  });

  return {
    show(signal) {
      const is = (wanted: Signal) => binary(signal, "==", wanted);
      const trouble = select(is(Signal.Fault), Blink.Fault, Blink.DeadSensor);
      const blinking = select(is(Signal.Stopped), Blink.Stopped, trouble);
      return block(store(pattern, select(is(Signal.Running), STEADY, blinking)), step);
    },
  };
}
