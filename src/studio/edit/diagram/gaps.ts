/** Where a node goes, for each way of asking. */

import type { Gap } from "../../../editing/structure/edits.js";
import type { Path } from "../../../editing/structure/outline.js";
import { drawing, rowAt, type Row } from "./drawing.js";

export type Side = "before" | "after" | "into";
export type Step = "up" | "down" | "out" | "in";

function beside(path: Path, shift: number): Gap {
  return { parent: path.slice(0, -1), index: path.at(-1)! + shift };
}

export function gapAt({ path, item }: Row, side: Side): Gap {
  return side === "into"
    ? { parent: path, index: item.children.length }
    : beside(path, Number(side === "after"));
}

/** Into the selected node if it has room, and else after it. A tree stands for its root. */
export function placeToAdd(selected: Row | undefined): { row: Row; side: Side } | undefined {
  const rows = drawing.value?.rows ?? [];
  const row = selected ?? rows.find(({ item }) => item.title === "main") ?? rows.at(0);
  if (!row) return undefined;
  if (row.hasRoom) return { row, side: "into" };
  return row.item.role === "tree" ? placeToAdd(rowAt([...row.path, 0])) : { row, side: "after" };
}

/** For a pointer that is so far down a row, from 0 to 1. */
export function placeUnder(row: Row, depth: number): { row: Row; side: Side } | undefined {
  const { item, path, hasRoom } = row;
  const hasSiblings = item.role === "node" && path.length > 2;
  const first = rowAt([...path, 0]);
  if (hasSiblings && depth < (hasRoom ? 0.3 : 0.5)) return { row, side: "before" };
  if (hasRoom && depth > 0.7 && first) return { row: first, side: "before" };
  if (hasRoom && (depth <= 0.7 || !hasSiblings)) return { row, side: "into" };
  return item.role === "node" ? { row, side: "after" } : undefined;
}

/** There is none where the node can go no further. */
export function gapAfterStep({ item, path }: Row, step: Step): Gap | undefined {
  if (item.role !== "node" || path.length <= 2) return undefined;
  const neighbour = (of: Path, shift: number): Row | undefined =>
    rowAt([...of.slice(0, -1), of.at(-1)! + shift]);
  const parent = rowAt(path.slice(0, -1))!;
  const isInBranch = parent.item.role === "branch";
  const otherBranch = (shift: number): Row | undefined =>
    isInBranch ? neighbour(parent.path, shift) : undefined;
  switch (step) {
    case "up": {
      const branch = otherBranch(-1);
      return neighbour(path, -1) ? beside(path, -1) : branch && gapAt(branch, "into");
    }
    case "down": {
      const branch = otherBranch(1);
      return neighbour(path, 1) ? beside(path, 2) : branch && { parent: branch.path, index: 0 };
    }
    case "out": {
      const owner = path.slice(0, isInBranch ? -2 : -1);
      return owner.length > 2 ? beside(owner, 1) : undefined;
    }
    case "in": {
      const above = neighbour(path, -1);
      const last = above && rowAt([...above.path, above.item.children.length - 1]);
      const target = last?.item.role === "branch" ? last : above;
      return target?.hasRoom ? gapAt(target, "into") : undefined;
    }
  }
}
