import { writeBoardTypes } from "../node/board-types.js";
import { console } from "../node/console.js";
import { requireProject } from "../node/project.js";

export async function run({ config }: { config?: string }): Promise<void> {
  const project = await requireProject({ config });
  console.log(`Wrote the types for the ${project.board.name} to ${writeBoardTypes(project)}.`);
}
