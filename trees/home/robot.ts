import type { IRobot, RobotExtension } from "espalier";

declare const D7: unknown, D18: unknown, D26: unknown;
declare function analogRead(pin: unknown): number;
declare function digitalRead(pin: unknown): number;
declare function digitalWrite(pin: unknown, level: boolean): void;

export interface HomeRobot extends IRobot {
  /** Whether the robot is over the magnet in the kitchen's floor. */
  atKitchen(): boolean;
  /** How far away the child's radio tag is. */
  childMm(): number;
  chime(on: boolean): void;
}

const TAG_RANGE_MM = 10000;

export default function homeRobot(): RobotExtension<HomeRobot> {
  return {
    atKitchen: () => digitalRead(D18) === 1,
    childMm: () => Math.round(analogRead(D26) * TAG_RANGE_MM),
    chime: (on) => digitalWrite(D7, on),
    stop: () => digitalWrite(D7, false),
  };
}
