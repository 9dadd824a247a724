/** What a config says is wired to the board. */

/** A pin as Espruino names it: `D2`, `A6`, `H0`. */
export type PinName = string;

export interface MotorTuning {
  /** Swaps forward and reverse. */
  invert?: boolean;
  /** Percent added to this wheel's speed, or taken off if negative. On a servo it moves the centre. */
  trim?: number;
  /** The least duty, in percent, that turns the wheel. Speed 1 gives this much. */
  minDuty?: number;
  /** What speed 0 does. */
  idle?: "coast" | "brake";
}

export type MotorConfig = MotorTuning &
  (
    | { driver: "two-input"; in1: PinName; in2: PinName }
    | { driver: "three-pin"; in1: PinName; in2: PinName; pwm: PinName }
    | { driver: "direction-pwm"; direction: PinName; pwm: PinName }
    | { driver: "servo"; pin: PinName }
    | { driver: "jolt"; in1: PinName; in2: PinName }
  );

/** Where a sensor sits, for the simulator: from the robot's centre, with angles to the left. */
export interface Mounting {
  forwardMm?: number;
  leftMm?: number;
  degrees?: number;
}

export interface SonarConfig {
  trigger: PinName;
  echo: PinName;
  /** The reading when nothing is in range. */
  maxMm?: number;
  /** 3.3 if the echo comes through a divider, or from a sonar that runs on 3.3 V. */
  echoVolts?: 5 | 3.3;
  /** Let the motors run while this sonar is dead. */
  optional?: boolean;
  at?: Mounting;
}

export type InputConfig = {
  pin: PinName;
  /** What the simulator feeds it. Without this it reads 0 there. */
  senses?: "bumper" | "line" | "battery";
  at?: Mounting;
} & (
  | { type: "digital"; pull?: "up" | "down" | "none"; invert?: boolean }
  /** Reads `min` at 0 V and `max` at full scale. */
  | { type: "analog"; min?: number; max?: number }
);

export type OutputConfig = { pin: PinName } & (
  | { type: "digital"; invert?: boolean; safe?: boolean }
  /** 0 to 100 percent. */
  | { type: "pwm"; safe?: number }
  /** 0 to 180 degrees. */
  | { type: "servo"; safe?: number }
);

export interface Motors {
  left: MotorConfig;
  right: MotorConfig;
}

export interface ButtonConfig {
  pin: PinName;
  pressed?: "low" | "high";
}
