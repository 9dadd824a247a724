/** The shape of `espalier.config.ts`. Units are whole millimetres, milliseconds and percent. */

import type { BoardDescription } from "../chips/board.js";
import type { Body } from "../world/chassis.js";
import type {
  ButtonConfig,
  InputConfig,
  Motors,
  OutputConfig,
  PinName,
  SonarConfig,
} from "./hardware.js";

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
  motors: Motors;
  sonars?: Record<string, SonarConfig>;
  /** The time from one ping to the next sonar's. */
  pingGapMs?: number;
  inputs?: Record<string, InputConfig>;
  outputs?: Record<string, OutputConfig>;
  /** The start and stop button. By default it connects the pin to ground. */
  button?: ButtonConfig;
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
