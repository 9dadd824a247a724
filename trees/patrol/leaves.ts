import { RUNNING, SUCCESS, leavesFor, symbol } from "espalier";
import type { PatrolRobot } from "./robot.js";

const { action } = leavesFor<PatrolRobot>();

/** Turns to face a beacon, and drives to it. */
export const GoTo = action({
  drives: true,
  inputs: { beacon: symbol() },
  tick({ robot, inputs, drive }) {
    if (robot.isAt(inputs.beacon)) return SUCCESS;
    const bearing = robot.bearingTo(inputs.beacon);
    const speed = Math.abs(bearing) < 20 ? 60 : 0;
    const steer = Math.max(-30, Math.min(30, bearing));
    drive(speed - steer, speed + steer);
    return RUNNING;
  },
});
