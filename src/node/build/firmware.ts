import { relative } from "node:path";
import { checksum } from "../../base/checksum.js";
import { stopWheels } from "../../link/flash/stop-wheels.js";
import { firmwareProgram } from "../../robot/firmware-program.js";
import { firmwareId, type Firmware } from "../../robot/firmware.js";
import type { Project } from "../../robot/project.js";
import { FileName } from "../../runtime/protocol.js";
import type { Reading } from "./bundle.js";

/** Stands for Espruino's modules until the rest is minified, which they must not be. */
const ADD_MODULES = "$espalierAddModules()";

/** Bundles the runtime, the drivers in use, and the project's leaves and robot extension. */
export async function buildFirmware(project: Project): Promise<Firmware> {
  // TypeScript and rollup take a second to load, which `upload` need not pay.
  const [{ bundle }, { tokenise }] = [await import("./bundle.js"), await import("./tokenise.js")];
  const { addingCode, resolveModules } = await import("./modules/resolve.js");
  const { root, config, shape } = project;

  async function write({ projectFiles, facts: own, requirements }: Reading) {
    const modules = await resolveModules(project, requirements);
    const { linked } = modules;
    const paths = [...projectFiles, ...linked.map(({ file }) => file)];
    const files = paths.map((path) => relative(root, path)).sort();
    const names = new Set([own, ...linked].flatMap((code) => [...code.names]));
    const facts = { ...own, names };
    const [first, ...rest] = firmwareProgram(project, firmwareId(project, files), facts).stages;
    // After the wheels are safe, and before any of the project's code.
    const stages = [linked.length > 0 ? `${first}\n${ADD_MODULES};` : first, ...rest];
    return { stages, facts, files, modules };
  }

  const { facts, files, modules, ...bundled } = await bundle(
    root,
    firmwareProgram(project, 0).projectModules,
    write,
    config.leaves ? { path: config.leaves, byName: shape.leaves } : undefined,
  );
  const { machine, inJavaScript } = firmwareProgram(project, 0, facts).drivers;
  const withModules = (text: string) => text.replace(ADD_MODULES, () => addingCode(modules.linked));
  const source = withModules(bundled.source);
  const code = machine ? withModules(tokenise(bundled.source, machine.base64)) : source;
  const read = `require("Storage").read("${FileName.Firmware}")`;
  // From a timer it starts with the stack all but empty, and alike at power-up and under `flash`.
  const bootCode = `${stopWheels(project)};if(E.CRC32(${read}||"")==${checksum(code)})setTimeout(${read},0)`;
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
    modules: modules.linked,
    modulesOnBoard: modules.onBoard,
    moduleWarnings: modules.warnings,
  };
}
