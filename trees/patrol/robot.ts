import type { IRobot, RobotExtension } from "espalier";

declare const D19: unknown, D20: unknown, D21: unknown, D27: unknown;
declare function analogRead(pin: unknown): number;
declare function digitalRead(pin: unknown): number;
declare function digitalWrite(pins: unknown[], bits: number): void;

/** A robot with a receiver for infrared beacons. */
export interface PatrolRobot extends IRobot {
  /** Degrees to the left of straight ahead. */
  bearingTo(beacon: string): number;
  isAt(beacon: string): boolean;
}

const CHANNELS = ["dock", "door", "window", "safe"];

function tuneTo(beacon: string): void {
  digitalWrite([D19, D20], CHANNELS.indexOf(beacon));
}

export default function patrolRobot(): RobotExtension<PatrolRobot> {
  return {
    bearingTo(beacon) {
      tuneTo(beacon);
      return Math.round(analogRead(D27) * 360) - 180;
    },
    isAt(beacon) {
      tuneTo(beacon);
      return digitalRead(D21) === 1;
    },
  };
}
