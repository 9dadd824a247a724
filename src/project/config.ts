/** The shape of `espalier.config.ts`. Units are whole millimetres, milliseconds and percent. */

import type { BoardDescription } from "./board.js";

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

/** What the runtime allocates at boot. */
export interface PoolSizes {
  /** Words of node state. */
  nodes: number;
  /** Words of variables. */
  blackboard: number;
  /** Variables and literals of type `ref`. */
  refs: number;
  /** Bytes of generated code. */
  code: number;
}

/** The robot's build, for the simulator. */
export interface Body {
  radiusMm: number;
  wheelBaseMm: number;
  /** A wheel's speed at 100 percent. */
  topSpeedMmPerSecond: number;
  /** How long a wheel takes to make most of a change of speed. */
  motorLagMs: number;
}

export interface Config {
  /** A board's id from `espalier boards`, or a description of another. */
  board: string | BoardDescription;
  /** The tree that commands use when given none. */
  tree?: string;
  /** A module whose named exports are the project's leaves. */
  leaves?: string;
  /** A module whose default export is a function that makes the project's `RobotExtension`. */
  robot?: string;
  tickMs?: number;
  /** Stop when the root finishes, where the default is to start it again. */
  once?: boolean;
  /** By default Thumb on ARM boards and JavaScript elsewhere. */
  emitter?: "thumb" | "js";
  motors: { left: MotorConfig; right: MotorConfig };
  sonars?: Record<string, SonarConfig>;
  /** The time from one ping to the next sonar's. */
  pingGapMs?: number;
  inputs?: Record<string, InputConfig>;
  outputs?: Record<string, OutputConfig>;
  /** The start and stop button. By default it connects the pin to ground. */
  button?: { pin: PinName; pressed?: "low" | "high" };
  statusLed?: PinName;
  /** Start this long after a clean power-up, without waiting for the button. */
  startAfterMs?: number;
  /** Leave the console open to anyone in Bluetooth range. */
  bluetoothConsole?: boolean;
  /** Leave an ESP board's console open to anyone on its Wi-Fi. */
  telnetConsole?: boolean;
  /** Makes random choices repeat. By default each start takes a seed from the clock. */
  seed?: number;
  pools?: Partial<PoolSizes>;
  body?: Partial<Body>;
}

/** Gives `espalier.config.ts` its type. */
export function defineConfig(config: Config): Config {
  return config;
}
