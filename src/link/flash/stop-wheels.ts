import { openDrainFor } from "../../chips/board.js";
import { devicesOf } from "../../devices/devices.js";
import type { Project } from "../../robot/project.js";
import { motorPins } from "../../robot/wiring/pin-uses.js";
import { call, code } from "../scripts/call.js";
import { stopMotorChip } from "../scripts/minified.js";

/** Code that stops the wheels of a board on which no firmware is running. */
export function stopWheels(project: Project): string {
  const [wheel] = devicesOf(project);
  const chip = wheel.kind.motorChip?.(wheel);
  if (!chip) return `digitalWrite([${motorPins(project).join()}],0)`;
  const { scl, sda, address, registers } = chip;
  const mend = openDrainFor(project.board, [scl, sda]) ?? 0;
  return call(stopMotorChip, code(scl), code(sda), address, [...registers, ...registers], mend);
}
