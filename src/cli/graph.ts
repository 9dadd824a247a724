import { shortPath } from "../base/paths.js";
import { compileFile } from "../compiler/compile.js";
import { disk } from "../node/disk.js";
import { loadProject } from "../node/project.js";
import { drawGraph, type GraphFormat } from "../views/graph.js";

interface Options {
  readonly format: GraphFormat;
  readonly stubs?: boolean;
  readonly config?: string;
}

export async function run(
  tree: string | undefined,
  { format, stubs, config }: Options,
): Promise<void> {
  const project = await loadProject({ from: tree, config });
  const { map } = compileFile(disk, tree ?? shortPath(project.config.tree), project.shape, {
    stubs,
  });
  process.stdout.write(drawGraph(map.nodes, format));
}
