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

/** How far each wheel goes in a turn on the spot, in millimetres. */
export function travelToTurn(degrees: number, { wheelBaseMm }: Drivetrain): number {
  return (degrees * Math.PI * wheelBaseMm) / 360;
}

/** A signal that is dead makes the other one count back and forth by 1. */
export const HEADWAY_COUNTS = 2;

type Measures = Pick<Drivetrain, "topSpeedMmPerSecond" | "motorLagMs"> & {
  readonly wheels: readonly { readonly mmPerCount: number }[];
};

/** How long a count of the coarser encoder takes, at this share of the top speed. */
export function msPerCount({ wheels, topSpeedMmPerSecond }: Measures, share: number): number {
  const mm = Math.max(...wheels.map(({ mmPerCount }) => mmPerCount));
  return (1000 * mm) / (share * topSpeedMmPerSecond);
}

const PATIENCE_MS = { least: 300, most: 7500 };

/** How long a wheel that is pushed hard may take to show headway. */
export function patienceMs(measures: Measures): number {
  const { motorLagMs } = measures;
  const toCount = motorLagMs + (HEADWAY_COUNTS + 1) * msPerCount(measures, 1 / 4);
  return Math.min(PATIENCE_MS.most, Math.max(PATIENCE_MS.least, 1.5 * motorLagMs, toCount));
}
