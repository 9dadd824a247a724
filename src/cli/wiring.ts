import { findBoard } from "../project/boards.js";
import { describeWiring } from "../project/describe.js";
import { defaultConfig, requireProject, resolveProject } from "../project/project.js";
import { checkWiring } from "../project/wiring-check.js";

export async function run({ board, config }: { board?: string; config?: string }): Promise<void> {
  const project =
    board === undefined
      ? await requireProject({ config })
      : resolveProject(defaultConfig(findBoard(board)));
  const warnings = checkWiring(project);
  console.log(describeWiring(project));
  for (const warning of warnings) console.error(`warning: ${warning}`);
}
