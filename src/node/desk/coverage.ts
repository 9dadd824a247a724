import { resolve } from "node:path";
import { UserError } from "../../base/errors.js";
import type { MappedNode } from "../../compiler/tree-map.js";
import { nodeText } from "../../views/marks.js";
import { placeOf } from "../../desk/frames.js";

interface Visit {
  readonly file: string;
  readonly nodes: readonly MappedNode[];
  /** It goes on changing as the tree is ticked. */
  readonly reached: readonly boolean[];
}

const visits: Visit[] = [];

export function trackCoverage(visit: Visit): void {
  visits.push({ ...visit, file: resolve(visit.file) });
}

/**
 * The nodes of a tree that no `desk()` in this test file has ticked, as `file:line:column node`.
 * A node in a subtree counts as reached if any use of the subtree has reached it.
 */
export function unreached(tree: string): string[] {
  const linesOf = (nodes: readonly MappedNode[]): string[] =>
    nodes.map((node) => `${placeOf(node)} ${nodeText(node)}`);
  const ofTree = visits.filter(({ file }) => file === resolve(tree));
  if (ofTree.length === 0) {
    throw new UserError(`No desk() has loaded ${tree} yet. Call unreached() after the tests.`);
  }
  const reached = new Set(
    visits.flatMap(({ nodes, reached }) => linesOf(nodes.filter((_, node) => reached[node]))),
  );
  const all = new Set(ofTree.flatMap(({ nodes }) => linesOf(nodes)));
  return [...all].filter((line) => !reached.has(line));
}
