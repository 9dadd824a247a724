import { devicesOf } from "../../devices/devices.js";
import { firmwareProgram } from "../../robot/firmware-program.js";
import type { Project } from "../../robot/project.js";
import { checkWiring } from "../../robot/wiring/check.js";

/** Gives warnings. Throws a `UserError` for a robot that could be simulated, but not flashed. */
export function checkRobot(project: Project): string[] {
  const warnings = checkWiring(project);
  // Only the making of its drivers tells whether a board can run them as machine code.
  if (devicesOf(project).some(({ kind }) => kind.needsMachineCode)) firmwareProgram(project, 0);
  return warnings;
}
