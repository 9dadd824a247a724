import type { Diagnostic } from "../base/diagnostics.js";
import type { CompiledTree } from "../compiler/compile.js";
import type { Emitter } from "../compiler/emit.js";
import { makeImage } from "../compiler/image.js";
import { buildDemands, exceeded, poolsNeeded } from "./fit.js";
import type { Project } from "./project.js";

/** No firmware is smaller. Learning the true size would take a build of several seconds. */
export const LEAST_FIRMWARE = { size: 6500 };

/**
 * What `build` would be sure to refuse the tree for. Stubs make it a warning, as the code that they
 * stand for may be smaller. Without a config there is no board to fit.
 */
export function sizeProblem(project: Project, compiled: CompiledTree): Diagnostic | undefined {
  if (!project.configFile) return undefined;
  const tree = { compiled, image: makeImage(compiled, project.config.emitter) };
  const excess = exceeded(buildDemands(project, LEAST_FIRMWARE, tree));
  if (excess.length === 0) return undefined;
  const needs = excess.map(
    ({ what, needed, available }) => `${needed} ${what}, and there are ${available}`,
  );
  return {
    severity: compiled.shape.leaves.size > project.shape.leaves.size ? "warning" : "error",
    code: "too-large",
    message: `the tree does not fit the ${project.board.name}: it needs at least ${needs.join("; ")}`,
    hint: couldBeMadeToFit(project, compiled)
      ? excess.map(({ cure }) => `${cure}.`).join(" ")
      : "No `pools` would make room. Make the tree smaller, or use a larger board.",
    span: compiled.map.nodes[0].span,
  };
}

/** Whether some choice of `pools` and `emitter` might make room for the tree on this board. */
export function couldBeMadeToFit(project: Project, compiled: CompiledTree): boolean {
  const emitters: Emitter[] = project.board.thumb ? ["thumb", "js"] : ["js"];
  return emitters.some((emitter) => {
    const tree = { compiled, image: makeImage(compiled, emitter) };
    const config = { ...project.config, emitter, pools: poolsNeeded(tree) };
    return exceeded(buildDemands({ ...project, config }, LEAST_FIRMWARE, tree)).length === 0;
  });
}
