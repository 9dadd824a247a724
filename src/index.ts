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
} from "./runtime/leaf.js";
export type { Leaf, Outcome, Status } from "./runtime/leaf.js";
export type { IRobot, RobotExtension } from "./runtime/robot.js";
export { defineConfig } from "./robot/config.js";
export type { Config } from "./robot/config.js";
export { defineDevice, field } from "./devices/own-device.js";
export type { OwnDevice } from "./devices/own-device.js";
export type { I2cBus, Pin } from "./runtime/espruino.js";
