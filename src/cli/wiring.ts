import { console } from "../node/console.js";
import { requireProject, resolveProject } from "../node/project.js";
import { findBoard } from "../robot/boards.js";
import { defaultConfig } from "../robot/project.js";
import { checkWiring } from "../robot/wiring/check.js";
import { describeWiring } from "../robot/wiring/describe.js";

export async function run({ board, config }: { board?: string; config?: string }): Promise<void> {
  const project =
    board === undefined
      ? await requireProject({ config })
      : resolveProject(defaultConfig(findBoard(board)));
  const warnings = checkWiring(project);
  console.log(describeWiring(project));
  for (const warning of warnings) console.error(`warning: ${warning}`);
}
