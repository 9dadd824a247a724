import { hasErrors, TreeError, UserError, type Diagnostic } from "../language/diagnostics.js";
import type { Document } from "../language/model.js";
import type { Manifest } from "../runtime/abi.js";
import { checkDocument, checkFile, NO_ENTRY, type Checked, type CheckOptions } from "./check.js";
import { UNWRITTEN_LEAF } from "./check/definitions.js";
import type { Program } from "./ir/types.js";
import { lowerTree } from "./lower/frame.js";
import type { PoolUse } from "./lower/slots.js";
import type { RobotShape } from "./shape.js";
import type { TreeMap } from "./tree-map.js";

export interface CompileOptions extends CheckOptions {
  /** Refuse a tree that needs more than this. */
  readonly pools?: PoolUse;
}

export interface CompiledTree {
  readonly shape: RobotShape;
  readonly map: TreeMap;
  readonly warnings: readonly Diagnostic[];
  readonly sources: ReadonlyMap<string, string>;
  readonly usage: PoolUse;
  readonly manifest: Manifest;
  readonly program: Program;
  /** The same program on the same slots, which also reports each node's result to the host. */
  traced(): Program;
}

export function compileTree(
  document: Document,
  shape: RobotShape,
  options: CompileOptions = {},
): CompiledTree {
  return finish(document, checkDocument(document, shape, options), options);
}

export function compileFile(
  file: string,
  shape: RobotShape,
  options: CompileOptions & { readonly text?: string } = {},
): CompiledTree {
  const checked = checkFile(file, shape, options);
  return finish(checked.document, checked, options);
}

function finish(
  { file, sources }: Document,
  checked: Checked,
  options: CompileOptions,
): CompiledTree {
  const diagnostics = checked.diagnostics.map((each): Diagnostic => {
    const stopsARun = each.code === NO_ENTRY || each.code === UNWRITTEN_LEAF;
    return stopsARun ? { ...each, severity: "error" } : each;
  });
  if (!checked.entry || hasErrors(diagnostics)) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    throw new TreeError(errors, sources);
  }
  const { tree, shape, lowered } = checked.entry;
  const { map, usage, manifest, program, outcomes } = lowered;
  if (options.pools) refuseIfTooLarge(file, usage, options.pools);
  let traced: Program | undefined;
  return {
    shape,
    map,
    warnings: diagnostics,
    sources,
    usage,
    manifest,
    program,
    traced: () => (traced ??= lowerTree(tree, shape, outcomes).program),
  };
}

const POOL_CONTENTS: Record<keyof PoolUse, string> = {
  nodes: "words of node state",
  blackboard: "words of blackboard",
  refs: "refs",
};

function refuseIfTooLarge(file: string, usage: PoolUse, pools: PoolUse): void {
  const shortages = (["nodes", "blackboard", "refs"] as const)
    .filter((pool) => usage[pool] > pools[pool])
    .map(
      (pool) =>
        `  It needs ${usage[pool]} ${POOL_CONTENTS[pool]}, and \`pools.${pool}\` is ${pools[pool]}.`,
    );
  if (shortages.length === 0) return;
  const cure = "  Raise that in the config and flash again, or make the tree smaller.";
  throw new UserError([`${file} does not fit the robot's pools.`, ...shortages, cure].join("\n"));
}
