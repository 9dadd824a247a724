/** What `"espalier"` is to code for the board. */

export {
  FAILURE,
  HALTED,
  RUNNING,
  SUCCESS,
  action,
  bool,
  condition,
  int,
  leavesFor,
  ref,
  symbol,
} from "./leaf.js";
export type { Leaf, Outcome, Status } from "./leaf.js";
export type { I2cBus, Pin } from "./espruino.js";
export type { IRobot, RobotExtension } from "./robot.js";

/** For a leaf that imports the config. */
export function defineConfig<Config>(config: Config): Config {
  return config;
}
