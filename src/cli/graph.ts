import { shortPath } from "../base/paths.js";
import { outlineOf } from "../compiler/outline.js";
import { keepOutputClear } from "../node/console.js";
import { disk } from "../node/disk.js";
import { loadProject } from "../node/project.js";
import { drawGraph, type GraphFormat } from "../views/graph.js";

interface Options {
  readonly format: GraphFormat;
  readonly stubs?: boolean;
  readonly tree?: string;
  readonly config?: string;
}

export async function run(
  given: string | undefined,
  { format, stubs, tree, config }: Options,
): Promise<void> {
  keepOutputClear();
  const project = await loadProject({ from: given, config });
  const file = given ?? shortPath(project.config.tree);
  process.stdout.write(drawGraph(outlineOf(disk, file, project.shape, { stubs, tree }), format));
}
