import { AssertionError } from "node:assert";
import { isDeepStrictEqual } from "node:util";
import { onlyKeys } from "../../base/only-keys.js";
import { shortPath } from "../../base/paths.js";
import { realExtension } from "../../desk/extension.js";
import { Desk } from "../../desk/testing/desk.js";
import { compileWithStubs } from "../../desk/testing/stub-ports.js";
import { Stubs, type Stub } from "../../desk/testing/stubs.js";
import type { IRobot, RobotExtension } from "../../runtime/robot.js";
import { deskText } from "../../views/desk-text.js";
import { loadProject } from "../project.js";
import { trackCoverage } from "./coverage.js";
import { vetSize } from "./vet-size.js";
import { explainVitestFailures } from "./vitest-hook.js";

export interface DeskOptions<Robot extends IRobot = IRobot> {
  /** The config file, if not the nearest to the tree. */
  readonly config?: string;
  /** Which of the file's trees, if not its main one. */
  readonly tree?: string;
  /** By the name of a node, written or not. For one with children it may name a built-in node. */
  readonly stubs?: Readonly<Record<string, Stub | Capitalize<string>>>;
  /** A mock of what the project adds to `IRobot`, to use in place of `robot.ts`. */
  readonly extension?: Partial<RobotExtension<Robot>> & object;
  /** For the tree's random choices. By default the config's, or else 1. */
  readonly seed?: number;
}

/** Loads a tree, by default the project's own, and starts it on a mock robot. */
export async function desk<Robot extends IRobot = IRobot>(
  path?: string,
  options: DeskOptions<Robot> = {},
): Promise<Desk> {
  const {
    config,
    tree,
    stubs: given = {},
    extension,
    seed,
  } = onlyKeys(options, ["config", "tree", "stubs", "extension", "seed"]);
  const project = await loadProject({ from: path, config });
  const file = path ?? shortPath(project.config.tree);
  const compiled = compileWithStubs(project.files, file, project.shape, given, tree);
  vetSize(project, compiled);
  const stubs = new Stubs(compiled.shape.leaves);
  for (const [name, stub] of Object.entries(given)) {
    if (compiled.shape.leaves.has(name)) stubs.set(name, stub as Stub);
  }
  const onUse = await explainVitestFailures(() => robot.toString());
  const robot: Desk = new Desk({
    file,
    compiled,
    stubs,
    onUse,
    onLoad: (reached) => trackCoverage({ file, nodes: compiled.map.nodes, reached }),
    draw: deskText,
    isEqual: isDeepStrictEqual,
    failure: (message, stackStartFn) => new AssertionError({ message, stackStartFn }),
    extension: extension ?? realExtension(project, "desk"),
    seed: seed ?? project.config.seed ?? 1,
  });
  return robot;
}
