import { Slot } from "../../runtime/abi.js";
import { minus, over, plus, times } from "../../ir/arithmetic.js";
import { abs, binary, increase, load, shared, store, when } from "../../ir/build.js";
import type { Block } from "../../ir/types.js";
import type { WheelControl } from "./wheel-control.js";

/** Takes each wheel to a speed of its own, so that both get there together and the robot keeps its line. */
export class Cruise {
  /** Slots, in millimetres a second. They are set before each `plan`, which uses them up. */
  readonly goals: readonly number[];
  /** For each tick but a move's first. */
  readonly advance: Block;
  /** For every tick: sets the speeds that the wheels should have. */
  readonly plan: Block;

  constructor({ wheels, acceleration, stepMs, isFlatOut, newSlot }: WheelControl) {
    const gaps = (this.goals = wheels.map(newSlot));
    const ticksToGo = newSlot();
    this.advance = shared(
      wheels.map(({ behind, wanted }) => increase(behind, over(times(load(wanted), stepMs), 1000))),
    );

    const change = times(stepMs, acceleration);
    const widest = binary(abs(load(gaps[0])), "max", abs(load(gaps[1])));
    this.plan = shared(
      when(
        isFlatOut,
        gaps.map((gap) => store(gap, 0)),
      ),
      wheels.map(({ wanted }, side) =>
        store(gaps[side], minus(times(load(gaps[side]), 1000), load(wanted))),
      ),
      store(ticksToGo, over(plus(widest, change, -1), change)),
      wheels.map(({ wanted }, side) => increase(wanted, over(load(gaps[side]), load(ticksToGo)))),
      when(
        load(Slot.Held),
        wheels.map(({ wanted }) => store(wanted, 0)),
      ),
    );
  }
}
