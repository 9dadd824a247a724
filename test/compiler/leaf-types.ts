import {
  action,
  condition,
  int,
  leavesFor,
  ref,
  RUNNING,
  SUCCESS,
} from "../../src/runtime/leaf.js";
import type { IRobot } from "../../src/runtime/robot.js";

// library.test.ts compiles this file, which fails if any expected error is missing.

export const Ports = action({
  inputs: { speed: int(), arm: ref<{ reach: number }>() },
  outputs: { count: int() },
  setup: () => ({ ticks: 0 }),
  tick(leaf) {
    leaf.state.ticks += leaf.inputs.speed + leaf.inputs.arm.reach;
    leaf.outputs.count(leaf.state.ticks);
    // @ts-expect-error An output cannot be read as an input.
    leaf.state.ticks = leaf.inputs.count;
    // @ts-expect-error An output has no value to read.
    leaf.state.ticks = leaf.outputs.count;
    // @ts-expect-error An input cannot be assigned.
    leaf.inputs.speed = 1;
    // @ts-expect-error An input cannot be written as an output.
    leaf.outputs.speed(1);
    // @ts-expect-error An int port takes a number.
    leaf.outputs.count("three");
    // @ts-expect-error Only a leaf that says `drives` may.
    leaf.drive(1, 1);
    // @ts-expect-error Leaves never reach the motors directly.
    leaf.robot.drive(1, 1);
    return SUCCESS;
  },
});

// @ts-expect-error A condition cannot return running.
export const Slow = condition({ test: () => RUNNING });

// @ts-expect-error An action returns a status.
export const Vague = action({ tick: () => true });

interface HomeRobot extends IRobot {
  atKitchen(): boolean;
}

export const Walk = leavesFor<HomeRobot>().action({
  drives: true,
  tick({ drive, robot }) {
    drive(50, 50);
    return robot.atKitchen() ? SUCCESS : RUNNING;
  },
});
