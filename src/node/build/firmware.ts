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
  const [{ bundle }, { tokenise }] = [await import("./bundle.js"), await import("./tokenise.js")];
  const { root, config, shape } = project;
  const fromRoot = (paths: readonly string[]) => paths.map((path) => relative(root, path)).sort();
  const { source, projectFiles, facts } = await bundle(
    root,
    firmwareProgram(project, 0).projectModules,
    (sources, facts) =>
      firmwareProgram(project, firmwareId(project, fromRoot(sources)), facts).stages,
    config.leaves ? { path: config.leaves, byName: shape.leaves } : undefined,
  );
  const files = fromRoot(projectFiles);
  const { machine, inJavaScript } = firmwareProgram(project, 0, facts).drivers;
  const code = machine ? tokenise(source, machine.base64) : source;
  const read = `require("Storage").read("${FileName.Firmware}")`;
  // From a timer it starts with the stack all but empty, and alike at power-up and under `flash`.
  const bootCode = `digitalWrite([${motorPins(project).join()}],0);if(E.CRC32(${read}||"")==${checksum(code)})setTimeout(${read},0)`;
  return {
    source,
    code,
    bootCode,
    size: code.length + bootCode.length,
    machineCodeBytes: machine?.memoryBytes ?? 0,
    needsTimerModule: machine?.isPolled ?? false,
    inJavaScript,
    facts,
    id: firmwareId(project, files),
    files,
  };
}
