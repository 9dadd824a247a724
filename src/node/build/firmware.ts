import { relative } from "node:path";
import { firmwareProgram } from "../../robot/firmware-program.js";
import { firmwareId, type Firmware } from "../../robot/firmware.js";
import type { Project } from "../../robot/project.js";
import type { Reading } from "./bundle.js";

/** Stands for Espruino's modules until the rest is minified, which they must not be. */
const ADD_MODULES = "$espalierAddModules()";

/** Bundles the runtime, the drivers in use, and the project's leaves and robot extension. */
export async function buildFirmware(project: Project): Promise<Firmware> {
  // TypeScript and rollup take a second to load, which `upload` need not pay.
  const { bundle } = await import("./bundle.js");
  const { finishFirmware } = await import("../../firmware/finish.js");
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

  const { facts, files, modules, source } = await bundle(
    root,
    firmwareProgram(project, 0).projectModules,
    write,
    config.leaves ? { path: config.leaves, byName: shape.leaves } : undefined,
  );
  const { linked, onBoard: modulesOnBoard, warnings: moduleWarnings } = modules;
  const own = { facts, files, modules: linked, modulesOnBoard, moduleWarnings };
  return finishFirmware(project, source, own, (text) =>
    text.replace(ADD_MODULES, () => addingCode(linked)),
  );
}
