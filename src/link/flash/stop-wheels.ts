import { openDrainFor } from "../../chips/board.js";
import { MOTOR_CHIP_ADDRESS, REGISTERS } from "../../devices/maqueen/device.js";
import type { Project } from "../../robot/project.js";
import { motorPins } from "../../robot/wiring/pin-uses.js";
import { call, code } from "../scripts/call.js";
import { stopMotorChip } from "../scripts/minified.js";

/** Code that stops the wheels of a board on which no firmware is running. */
export function stopWheels(project: Project): string {
  const { left } = project.config.motors;
  if (left.driver !== "maqueen") return `digitalWrite([${motorPins(project).join()}],0)`;
  const { scl, sda } = left;
  const mend = openDrainFor(project.board, [scl, sda]) ?? 0;
  const twice = [...REGISTERS, ...REGISTERS];
  return call(stopMotorChip, code(scl), code(sda), MOTOR_CHIP_ADDRESS, twice, mend);
}
