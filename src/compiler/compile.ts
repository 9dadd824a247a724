import type { Files } from "../base/files.js";
import { withEntry } from "../language/entry.js";
import type { Document } from "../language/model.js";
import { hasErrors, type Diagnostic } from "../base/diagnostics.js";
import { TreeError } from "../base/errors.js";
import type { Manifest } from "../runtime/abi.js";
import { checkDocument, checkFile, type Checked, type CheckOptions } from "./check.js";
import { UNWRITTEN_LEAF } from "./check/definitions.js";
import { NO_ENTRY } from "./check/entry.js";
import type { Program } from "../ir/types.js";
import { lowerTree, type ProofHints } from "./lower/frame.js";
import type { PoolUse } from "./lower/slots.js";
import type { RobotShape } from "./shape.js";
import type { TreeMap } from "./tree-map.js";

export interface CompiledTree {
  readonly shape: RobotShape;
  /** The name of the tree, if it was chosen in place of the file's own entry. */
  readonly treeName?: string;
  readonly map: TreeMap;
  readonly warnings: readonly Diagnostic[];
  readonly sources: ReadonlyMap<string, string>;
  readonly usage: PoolUse;
  readonly manifest: Manifest;
  readonly program: Program;
  /** @internal */
  readonly hints: ProofHints;
  /** The same program on the same slots, which also reports each node's result to the host. */
  traced(): Program;
}

export function compileTree(
  whole: Document,
  shape: RobotShape,
  options: CheckOptions = {},
): CompiledTree {
  const document = withEntry(whole, options.tree);
  return finish(document, checkDocument(document, shape, options), options);
}

export function compileFile(
  files: Files,
  file: string,
  shape: RobotShape,
  options: CheckOptions & { readonly text?: string } = {},
): CompiledTree {
  const checked = checkFile(files, file, shape, options);
  return finish(checked.document, checked, options);
}

function finish({ sources }: Document, checked: Checked, options: CheckOptions): CompiledTree {
  const diagnostics = checked.diagnostics.map((each): Diagnostic => {
    const stopsARun = each.code === NO_ENTRY || each.code === UNWRITTEN_LEAF;
    return stopsARun ? { ...each, severity: "error" } : each;
  });
  if (!checked.entry || hasErrors(diagnostics)) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    throw new TreeError(errors, sources);
  }
  return { ...compiledOf(checked.entry, sources, diagnostics), treeName: options.tree };
}

/** The entry tree of a document that has been checked. */
export function compiledOf(
  { tree, shape, lowered }: NonNullable<Checked["entry"]>,
  sources: CompiledTree["sources"],
  warnings: readonly Diagnostic[] = [],
): CompiledTree {
  const { map, usage, manifest, program, outcomes, hints } = lowered;
  let traced: Program | undefined;
  return {
    shape,
    map,
    warnings,
    sources,
    usage,
    manifest,
    program,
    hints,
    traced: () => (traced ??= lowerTree(tree, shape, outcomes).program),
  };
}
