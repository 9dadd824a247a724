import type { Span } from "../base/span.js";
import type { Document } from "./model.js";
import type { OutsideNames } from "./read-options.js";
import { namesUsedBy, nodesIn } from "./walk.js";

/** Every name that stands for a variable or a node, leaving aside the places that are in doubt. */
export function takenNames(
  { trees, leaves, globals }: Document,
  { names = [], stubs }: OutsideNames,
  doubts: ReadonlyMap<Span, string> = new Map(),
): Set<string> {
  const declared = [
    ...globals,
    ...[...trees, ...leaves].flatMap((each) => [each, ...each.ports]),
    ...trees.flatMap(({ children }) => children),
  ];
  const used = trees
    .flatMap(({ root }) => nodesIn(root))
    .flatMap((node) => [...namesUsedBy(node), ...(stubs && node.kind === "call" ? [node] : [])])
    .filter(({ span }) => !doubts.has(span));
  return new Set([...names, ...[...declared, ...used].map(({ name }) => name)]);
}
