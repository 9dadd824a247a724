import type { RobotExtension } from "espalier";
import type { Surroundings } from "espalier/testing";
import type { HomeRobot } from "./robot.js";

export default function simulatedHomeRobot(room: Surroundings): RobotExtension<HomeRobot> {
  return {
    atKitchen: () => room.isAt("kitchen"),
    childMm: () => room.distanceTo("child"),
    chime: () => {},
  };
}
