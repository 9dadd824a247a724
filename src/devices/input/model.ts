import {
  carried,
  clamp,
  distance,
  nearestOnSegment,
  radians,
  segmentsOf,
  wrapAngle,
} from "../../world/geometry.js";
import type { Pose } from "../../world/room.js";
import type { Habitat } from "../device.js";

/** To either side of the way that it faces. */
const BUMPER_REACH = radians(75);
const LINE_SPOT_MM = 8;

/** How strongly the room acts on a sensor, from 0 to 1. */
export function stimulus(
  senses: "bumper" | "line" | "battery",
  mount: Pose,
  { chassis, obstacles }: Habitat,
): () => number {
  const tape = obstacles.room.tape.flatMap(({ points, width }) =>
    segmentsOf(points).map((segment) => ({ ...segment, width })),
  );
  return {
    battery: () => chassis.batteryPercent / 100,
    bumper() {
      const { contact } = chassis;
      return Number(
        contact !== undefined && Math.abs(wrapAngle(contact - mount.heading)) <= BUMPER_REACH,
      );
    },
    line() {
      const spot = carried(chassis.pose, mount);
      let inside = -Infinity;
      for (const strip of tape) {
        inside = Math.max(inside, strip.width / 2 - distance(spot, nearestOnSegment(strip, spot)));
      }
      return clamp(0.5 + inside / LINE_SPOT_MM, 0, 1);
    },
  }[senses];
}
