import { carried, radians } from "../../world/geometry.js";
import type { Pose } from "../../world/room.js";
import type { Habitat, Model } from "../device.js";
import { createSonarFilter } from "../sonar/board.js";

/** The middle of its view, from which most of the light comes back. */
const HALF_CONE = radians(5);
const MEASURING_MS = 33;
const NOISE_MM = 2;
const NOISE_SHARE = 0.01;

/** Light, unlike sound, comes back from a slanting wall too. */
export function laserModel(
  mount: Pose,
  maxMm: number,
  { chassis, obstacles, random }: Habitat,
): Model {
  const filter = createSonarFilter(maxMm);
  let reading: number | undefined;
  function measure(): void {
    const { x, y, heading } = carried(chassis.pose, mount);
    const ranges = [-HALF_CONE, 0, HALF_CONE].map((aside) =>
      obstacles.rangeAlong({ x, y, heading: heading + aside }),
    );
    const mm = Math.min(...ranges);
    const noise = mm < maxMm ? random.normal(NOISE_MM + NOISE_SHARE * mm) : 0;
    reading = filter(Math.max(0, Math.round(mm + noise)));
  }
  return {
    cone: { mount, halfAngle: HALF_CONE },
    timer: { firstMs: MEASURING_MS, everyMs: MEASURING_MS, run: measure },
    warmUpMs: MEASURING_MS,
    read() {
      const fresh = reading;
      reading = undefined;
      return fresh;
    },
  };
}
