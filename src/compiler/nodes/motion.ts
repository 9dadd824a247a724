import { Result } from "../../runtime/abi.js";
import { block, exit, load, when } from "../../ir/build.js";
import { FULL_SPEED } from "../lower/motors.js";
import { DURATION, type Catalogue, type PortSpec } from "./node-type.js";
import { timer } from "./timed.js";

const SPEED: PortSpec = { direction: "in", type: "int", min: -FULL_SPEED, max: FULL_SPEED };

export const MOTION: Catalogue = {
  Drive: {
    kind: "action",
    drives: true,
    takesTime: true,
    ports: { left: SPEED, right: SPEED, ms: { ...DURATION, optional: true } },
    lower(node, lowering) {
      const motors = lowering.motorRequest(node.inputs.has("ms") ? "finite" : "endless");
      const ask = motors.ask(lowering.input("left"), lowering.input("right"));
      if (!node.inputs.has("ms")) {
        return { tick: block(ask, exit(Result.Running)), halt: motors.withdraw };
      }
      const { state, start, isUp, reset } = timer(lowering);
      return {
        tick: block(ask, start, when(isUp, [reset, exit(Result.Success)]), exit(Result.Running)),
        // A move that has just succeeded is not halted, so this leaves its last request alone.
        halt: motors.withdraw.length ? when(load(state), [motors.withdraw, reset]) : [reset],
      };
    },
  },

  Stop: {
    kind: "action",
    drives: true,
    lower: (_, lowering) => ({
      tick: block(lowering.motorRequest("instant").ask(0, 0), exit(Result.Success)),
    }),
  },
};
