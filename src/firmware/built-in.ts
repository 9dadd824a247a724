import { dirname, join } from "pathe";
import type { rollup as Rollup } from "rollup";
import { firmwareProgram } from "../robot/firmware-program.js";
import { firmwareId, type Firmware } from "../robot/firmware.js";
import type { Project } from "../robot/project.js";
import { UNREAD } from "../robot/source-facts.js";
import { finishFirmware, type OwnCode } from "./finish.js";
import { joinProgram } from "./join.js";

/** The runtime and the devices' board code as ES5, by their paths from `src/` without an ending. */
export type LoweredCode = Readonly<Record<string, string>>;

const NO_OWN_CODE: OwnCode = {
  facts: UNREAD,
  files: [],
  modules: [],
  modulesOnBoard: [],
  moduleWarnings: [],
};

/** The firmware of a project with no code of its own, for which nothing is left to compile. */
export async function buildBuiltInFirmware(
  project: Project,
  lowered: LoweredCode,
  rollup: typeof Rollup,
): Promise<Firmware> {
  const { stages } = firmwareProgram(project, firmwareId(project, []));
  const joined = await joinProgram(rollup, {
    stages: async () => stages,
    ownModule: (path) => path,
    plugins: [
      {
        name: "lowered",
        resolveId: (name, importer) => join(dirname(importer!), name).replace(/\.js$/, ""),
        load: (id) => lowered[id],
      },
    ],
  });
  return finishFirmware(project, joined, NO_OWN_CODE);
}
