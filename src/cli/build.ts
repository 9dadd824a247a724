import { buildToFit, describeCost, writeBuild } from "../device/build.js";
import { refuseSlowTick } from "../device/slow-tick.js";
import { buildTree } from "../device/upload.js";
import { requireProject } from "../project/project.js";
import { checkWiring } from "../project/wiring-check.js";
import { warn, warnAboutTree } from "./robot-output.js";

export async function run(
  file: string | undefined,
  { config }: { config?: string },
): Promise<void> {
  const project = await requireProject({ from: file, config });
  warn(checkWiring(project));
  const tree = buildTree(project, file);
  refuseSlowTick(project, tree);
  warnAboutTree(project, tree);
  const firmware = await buildToFit(project, tree);
  console.log(describeCost(project, firmware, tree));
  console.log(`\nWritten to ${writeBuild(project, firmware, tree)}.`);
}
