import type { Drivetrain } from "../../compiler/drivetrain.js";
import { approach } from "../../world/motor.js";

/** Two perfect wheels on an endless floor, so that moves come to their end at the desk. */
export class MockWheels {
  isStalled = false;
  /** Left and right, in mm a second. */
  private readonly speeds = [0, 0];

  constructor(private readonly drivetrain: Drivetrain) {}

  /** By how much each channel that follows the wheels changes, in so long at these percentages. */
  roll(motors: readonly number[], ms: number): [channel: string, change: number][] {
    const { wheels, heading, topSpeedMmPerSecond, motorLagMs, wheelBaseMm } = this.drivetrain;
    if (this.isStalled) this.speeds.fill(0);
    if (this.isStalled || ms <= 0) return [];
    const travel = motors.map((percent, side) => {
      const wanted = (percent * topSpeedMmPerSecond) / 100;
      const { speed, mm } = approach(this.speeds[side], wanted, ms, motorLagMs);
      this.speeds[side] = speed;
      return mm;
    });
    const millidegrees = (((travel[1] - travel[0]) / wheelBaseMm) * 180_000) / Math.PI;
    const changes = wheels.map(({ counts, mmPerCount }, side): [string, number] => [
      counts.name,
      travel[side] / mmPerCount,
    ]);
    return heading ? [...changes, [heading.name, millidegrees]] : changes;
  }
}
