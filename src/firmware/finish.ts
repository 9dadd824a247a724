import { checksum } from "../base/checksum.js";
import { stopWheels } from "../link/flash/stop-wheels.js";
import { call } from "../link/scripts/call.js";
import { startFirmware } from "../link/scripts/minified.js";
import { logBytesOf } from "../robot/black-box/plan.js";
import { firmwareProgram } from "../robot/firmware-program.js";
import { firmwareId, type Firmware } from "../robot/firmware.js";
import type { Project } from "../robot/project.js";
import { tokenise } from "./tokenise.js";

/** What a firmware has of the project's own code, and of the modules which that requires. */
export type OwnCode = Pick<
  Firmware,
  "facts" | "files" | "modules" | "modulesOnBoard" | "moduleWarnings"
>;

/** Makes a firmware of the joined program. `complete` puts in what had to stay out of that. */
export function finishFirmware(
  project: Project,
  joined: string,
  own: OwnCode,
  complete = (text: string): string => text,
): Firmware {
  const { machine, inJavaScript } = firmwareProgram(project, 0, own.facts).drivers;
  const source = complete(joined);
  const code = machine ? complete(tokenise(joined, machine.base64)) : source;
  const bootCode = `${stopWheels(project)};${call(startFirmware, checksum(code))}`;
  return {
    ...own,
    source,
    code,
    bootCode,
    size: code.length + bootCode.length,
    machineCodeBytes: machine?.memoryBytes ?? 0,
    logBytes: logBytesOf(project),
    needsTimerModule: machine?.isPolled ?? false,
    inJavaScript,
    id: firmwareId(project, own.files),
  };
}
