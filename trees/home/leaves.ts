import { RUNNING, SUCCESS, int, leavesFor } from "espalier";
import type { HomeRobot } from "./robot.js";

const { action, condition } = leavesFor<HomeRobot>();

export const AtKitchen = condition({
  test: ({ robot }) => robot.atKitchen(),
});

export const FindChild = action({
  outputs: { mm: int() },
  tick({ robot, outputs }) {
    outputs.mm(robot.childMm());
    return SUCCESS;
  },
});

export const Chime = action({
  inputs: { ms: int() },
  setup: () => ({ since: 0 }),
  start({ robot, state }) {
    state.since = robot.now();
    robot.chime(true);
  },
  tick: ({ robot, state, inputs }) => (robot.now() - state.since < inputs.ms ? RUNNING : SUCCESS),
  end: ({ robot }) => robot.chime(false),
});
