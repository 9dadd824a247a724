import type { Diagnostic } from "../base/diagnostics.js";
import type { CompiledTree } from "../compiler/compile.js";
import type { Emitter } from "../compiler/emit.js";
import { makeImage } from "../compiler/image.js";
import type { RobotShape } from "../compiler/shape.js";
import { capacityWith, demandsOn, exceeded, poolsNeeded, type Capacity } from "./fit.js";
import type { Project } from "./project.js";

/** No firmware is smaller. Learning the true size would take a build of several seconds. */
export const LEAST_FIRMWARE = { size: 6500 };

/** The most that a robot could have for a tree, and how the tree is to be emitted. It is plain data. */
export type Limits = Capacity & { readonly emitter: Emitter };

/** Without a config there is no board to fit. */
export function limitsOf(project: Project): Limits | undefined {
  if (!project.configFile) return undefined;
  return { ...capacityWith(project, LEAST_FIRMWARE), emitter: project.config.emitter };
}

/**
 * What `build` would be sure to refuse the tree for. Stubs make it a warning, as the code that they
 * stand for may be smaller.
 */
export function sizeProblem(project: Project, compiled: CompiledTree): Diagnostic | undefined {
  const limits = limitsOf(project);
  return limits && excessOver(limits, project.shape, compiled);
}

/** The same, for whoever has the robot only as data. */
export function excessOver(
  limits: Limits,
  shape: RobotShape,
  compiled: CompiledTree,
): Diagnostic | undefined {
  const tree = { compiled, image: makeImage(compiled, limits.emitter) };
  const excess = exceeded(demandsOn(limits, shape, tree));
  if (excess.length === 0) return undefined;
  const needs = excess.map(
    ({ what, needed, available }) => `${needed} ${what}, and there are ${available}`,
  );
  return {
    severity: compiled.shape.leaves.size > shape.leaves.size ? "warning" : "error",
    code: "too-large",
    message: `the tree does not fit the ${limits.board.name}: it needs at least ${needs.join("; ")}`,
    hint: couldBeMadeToFit(limits, shape, compiled)
      ? excess.map(({ cure }) => `${cure}.`).join(" ")
      : "No `pools` would make room. Make the tree smaller, or use a larger board.",
    span: compiled.map.nodes[0].span,
  };
}

/** Whether some choice of `pools` and `emitter` might make room for the tree on this board. */
export function couldBeMadeToFit(
  capacity: Capacity,
  shape: RobotShape,
  compiled: CompiledTree,
): boolean {
  const emitters: Emitter[] = capacity.board.thumb ? ["thumb", "js"] : ["js"];
  return emitters.some((emitter) => {
    const tree = { compiled, image: makeImage(compiled, emitter) };
    const pools = poolsNeeded(tree);
    return exceeded(demandsOn({ ...capacity, pools }, shape, tree)).length === 0;
  });
}
