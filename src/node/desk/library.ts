import type { Diagnostic } from "../../base/diagnostics.js";
import { UserError } from "../../base/errors.js";
import { onlyKeys } from "../../base/only-keys.js";
import { compileFile, compileTree } from "../../compiler/compile.js";
import { BARE_ROBOT, type RobotShape } from "../../compiler/shape.js";
import { createInstance, type Instance, type InstanceOptions } from "../../desk/mock/instance.js";
import type { Document } from "../../language/model.js";
import type { Config, KitConfig } from "../../robot/config.js";
import { leavesOf } from "../../robot/leaves.js";
import type { Leaf } from "../../runtime/leaf.js";
import { disk } from "../disk.js";
import { resolveProject } from "../project.js";

/** A file's path, a file's text, or what the builder made. `file` picks the text's dialect. */
export type TreeSource = string | { readonly text: string; readonly file?: string } | Document;

export interface TreeOptions {
  readonly leaves?: Readonly<Record<string, Leaf>>;
  /** Gives the tree its sensors, outputs and tick period. Without it there are only two wheels. */
  readonly config?: Config | KitConfig;
  /** Which of the source's trees, if not its main one. */
  readonly tree?: string;
}

export interface Tree {
  readonly warnings: readonly Diagnostic[];
  createInstance(options?: InstanceOptions): Instance;
}

/** Checks and compiles a tree, once for any number of instances. Errors throw a `TreeError`. */
export function compile(source: TreeSource, options: TreeOptions = {}): Tree {
  const { leaves = {}, config, tree } = onlyKeys(options, ["leaves", "config", "tree"]);
  const shape: RobotShape = config
    ? resolveProject(config, { leaves }).shape
    : { ...BARE_ROBOT, leaves: leavesOf(leaves, "The leaves") };
  const given = typeof source === "string" ? { file: source, text: undefined } : source;
  if (!["trees", "text", "file"].some((key) => key in Object(given))) {
    throw new UserError(
      "compile() takes a path, { text }, or what the builder's main(root) gives.",
    );
  }
  const compiled =
    "trees" in given
      ? compileTree(given, shape, { tree })
      : compileFile(disk, given.file ?? "main.btc", shape, { text: given.text, tree });
  return {
    warnings: compiled.warnings,
    createInstance: (options) => createInstance(compiled, options),
  };
}
