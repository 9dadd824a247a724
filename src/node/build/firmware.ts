import { relative } from "node:path";
import { checksum } from "../../base/checksum.js";
import { firmwareProgram } from "../../robot/firmware-program.js";
import { firmwareId, type Firmware } from "../../robot/firmware.js";
import type { Project } from "../../robot/project.js";
import { motorPins } from "../../robot/wiring/pin-uses.js";
import { FileName } from "../../runtime/protocol.js";

/** Bundles the runtime, the drivers in use, and the project's leaves and robot extension. */
export async function buildFirmware(project: Project): Promise<Firmware> {
  // TypeScript and rollup take a second to load, which `upload` need not pay.
  const { bundle } = await import("./bundle.js");
  const fromRoot = (paths: readonly string[]) =>
    paths.map((path) => relative(project.root, path)).sort();
  const { code, projectFiles } = await bundle(
    project.root,
    firmwareProgram(project, 0).projectModules,
    (sources, facts) =>
      firmwareProgram(project, firmwareId(project, fromRoot(sources)), facts).stages,
  );
  const files = fromRoot(projectFiles);
  const id = firmwareId(project, files);
  const read = `require("Storage").read("${FileName.Firmware}")`;
  // From a timer it starts with the stack all but empty, and alike at power-up and under `flash`.
  const bootCode = `digitalWrite([${motorPins(project).join()}],0);if(E.CRC32(${read}||"")==${checksum(code)})setTimeout(${read},0)`;
  return { code, bootCode, size: code.length + bootCode.length, id, files };
}
