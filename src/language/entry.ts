import { reachable } from "../base/reachable.js";
import type { Document, TreeDefinition } from "./model.js";
import { childrenOf } from "./walk.js";

function namesCalledBy({ root }: TreeDefinition): string[] {
  // The builder may use one node in many places, and so make more places than could be visited.
  return [...reachable([root], childrenOf)].flatMap((node) =>
    node.kind === "call" && !node.builtIn ? node.name : [],
  );
}

/** The trees that no other calls. */
export function topTrees(trees: readonly TreeDefinition[]): TreeDefinition[] {
  const called = new Set(
    trees.flatMap((tree) => namesCalledBy(tree).filter((name) => name !== tree.name)),
  );
  return trees.filter(({ name }) => !called.has(name));
}

/** The document with this tree as its entry, and without the trees that it does not use. */
export function withEntry(document: Document, entry: string | undefined): Document {
  if (entry === undefined) return document;
  // Of two trees with one name, the first wins.
  const byName = new Map(document.trees.toReversed().map((tree) => [tree.name, tree]));
  if (!byName.has(entry)) return { ...document, entry };
  const used = reachable([entry], (name) => {
    const tree = byName.get(name);
    return tree ? namesCalledBy(tree) : [];
  });
  return { ...document, entry, trees: document.trees.filter(({ name }) => used.has(name)) };
}
