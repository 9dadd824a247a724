import type { RobotExtension } from "espalier";
import type { Surroundings } from "espalier/testing";
import type { PatrolRobot } from "./robot.js";

export default function simulatedPatrolRobot(room: Surroundings): RobotExtension<PatrolRobot> {
  return { bearingTo: room.bearingTo, isAt: room.isAt };
}
