import { basename } from "pathe";
import { hasErrors } from "../base/diagnostics.js";
import { TreeError } from "../base/errors.js";
import type { Files } from "../base/files.js";
import { startOf, type Span } from "../base/span.js";
import { checkFile, type CheckOptions } from "./check.js";
import { flatten, mapNodes } from "./checked.js";
import { BUILT_INS } from "./nodes/catalogue.js";
import { subtreeType } from "./nodes/language.js";
import type { CheckedNode, NodeType } from "./nodes/node-type.js";
import type { RobotShape } from "./shape.js";
import type { MappedNode } from "./tree-map.js";

/** The nodes to draw, even of a tree that cannot run yet. A file with no entry shows each top tree. */
export function outlineOf(
  files: Files,
  file: string,
  shape: RobotShape,
  options: CheckOptions = {},
): MappedNode[] {
  const { document, diagnostics, entry, unused = [] } = checkFile(files, file, shape, options);
  if (hasErrors(diagnostics)) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    throw new TreeError(errors, document.sources);
  }
  if (entry) return mapNodes(flatten(entry.tree.root));
  const tops = [...unused].map(([name, root]) =>
    heading(subtreeType(new Map()), name, root.span, [root]),
  );
  return mapNodes(
    flatten(heading(BUILT_INS.get("Sequence")!, basename(file), startOf(file), tops)),
  );
}

function heading(
  type: NodeType,
  name: string,
  span: Span,
  children: readonly CheckedNode[],
): CheckedNode {
  return { type, name, ports: "", span, inputs: new Map(), outputs: new Map(), children };
}
