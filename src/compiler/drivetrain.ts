import type { Sensor } from "./channels.js";

/** What the pose and the moves need to know of a robot that can measure its wheels' travel. */
export interface Drivetrain {
  /** Left and right. */
  readonly wheels: readonly { readonly counts: Sensor; readonly mmPerCount: number }[];
  /** If there is one, it is believed over the wheels for as long as it answers. */
  readonly heading?: Sensor;
  readonly wheelBaseMm: number;
  readonly topSpeedMmPerSecond: number;
  readonly motorLagMs: number;
  readonly accelerationMmPerSecondSquared: number;
}

/** The readings that a drivetrain brings, all since the start. */
export const ODOMETRY = [
  "pose.x",
  "pose.y",
  "pose.heading",
  "wheels.distance",
  "wheels.speed",
  "wheels.leftSpeed",
  "wheels.rightSpeed",
] as const;

export type OdometryName = (typeof ODOMETRY)[number];

/** With longer ticks, the wheels cannot be held to a path. */
export const LONGEST_MOVE_TICK_MS = 50;
