import { relative } from "node:path";
import { checksum } from "../../base/checksum.js";
import { BUILD_ID, firmwareSource, motorPins } from "../../robot/firmware-source.js";
import { firmwareId, type Firmware } from "../../robot/firmware.js";
import type { Project } from "../../robot/project.js";
import { FileName } from "../../runtime/protocol.js";

/** Bundles the runtime, the drivers in use, and the project's leaves and robot extension. */
export async function buildFirmware(project: Project): Promise<Firmware> {
  // TypeScript and rollup take a second to load, which `upload` need not pay.
  const { bundle } = await import("./bundle.js");
  const roots = [project.config.leaves, project.config.robot].filter((file) => file !== undefined);
  const bundled = await bundle(firmwareSource(project), roots);
  const files = bundled.projectFiles.map((file) => relative(project.root, file)).sort();
  const id = firmwareId(project, files);
  const code = bundled.code.replace(BUILD_ID, `${id}`);
  const read = `require("Storage").read("${FileName.Firmware}")`;
  // From a timer it starts with the stack all but empty, and alike at power-up and under `flash`.
  const bootCode = `digitalWrite([${motorPins(project).join()}],0);if(E.CRC32(${read}||"")==${checksum(code)})setTimeout(${read},0)`;
  return { code, bootCode, size: code.length + bootCode.length, id, files };
}
