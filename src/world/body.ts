import { measured, object, optional, whole, type Checked } from "../base/schema.js";
import { radians } from "./geometry.js";
import type { Pose } from "./room.js";

/** The robot's build, for the simulator and for moves. */
export const BODY = {
  radiusMm: optional(whole(10, 1000, "mm"), 80),
  wheelBaseMm: optional(measured(10, 2000, "mm"), 130),
  /** A robot with encoders must give it, and its wheel base too. */
  wheelDiameterMm: optional(measured(10, 500, "mm")),
  /** A wheel's speed at 100 percent. */
  topSpeedMmPerSecond: optional(whole(10, 5000), 400),
  /** How long a wheel takes to make most of a change of speed. */
  motorLagMs: optional(whole(0, 5000, "ms"), 80),
  /** How briskly moves speed up and slow down. */
  accelerationMmPerSecondSquared: optional(whole(50, 10_000), 600),
  /** In the simulator, a wheel does not turn at this speed or less. */
  deadBandPercent: optional(whole(0, 90, "percent"), 0),
  /** In the simulator, each wheel loses up to this much of its travel. */
  slipPercent: optional(whole(0, 50, "percent"), 0),
};

export type Body = Checked<typeof BODY>;

const offset = optional(whole(-2000, 2000, "mm"));
const MOUNTING = { forwardMm: offset, leftMm: offset, degrees: optional(whole(-360, 360), 0) };

export type Mounting = Partial<Checked<typeof MOUNTING>>;

/** Where a sensor sits, for the simulator: from the robot's centre, with angles to the left. */
export const mounting = optional(object(MOUNTING), {});

/** A sensor with no stated position is this far out from the centre, as a share of the radius. */
const RIM = 0.85;

export function mountOn(body: Body, { forwardMm, leftMm, degrees = 0 }: Mounting): Pose {
  const heading = radians(degrees);
  const rim = RIM * body.radiusMm;
  return { x: forwardMm ?? rim * Math.cos(heading), y: leftMm ?? rim * Math.sin(heading), heading };
}
