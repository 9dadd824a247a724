import type { MappedNode, NodeStatus } from "../../compiler/tree-map.js";
import { Lines } from "../text.js";
import { itemAt, pathAt, type Item, type Outline } from "./outline.js";

/**
 * The numbers of the compiled nodes that each written one stands for: one for each use of its tree.
 * Of the several that an `until` or an XML condition becomes, it is the outermost.
 */
export function numbersOf(
  outline: Outline,
  source: string,
  nodes: readonly MappedNode[],
  isThisFile: (file: string) => boolean,
): Map<Item, number[]> {
  const lines = new Lines(source);
  const numbers = new Map<Item, number[]>();
  const visit = (number: number, above?: Item): void => {
    const { span, children } = nodes[number];
    const path = isThisFile(span.file) ? pathAt(outline, lines.offsetOf(span)) : undefined;
    const item = path && itemAt(outline, path);
    if (item && item !== above) numbers.set(item, [...(numbers.get(item) ?? []), number]);
    for (const child of children) visit(child, item);
  };
  if (nodes.length > 0) visit(0);
  return numbers;
}

const MOST_TELLING_FIRST: readonly NodeStatus[] = [
  "running",
  "failure",
  "success",
  "halted",
  "skipped",
];

export function statusOf(numbers: readonly number[], statuses: readonly NodeStatus[]): NodeStatus {
  return (
    MOST_TELLING_FIRST.find((status) => numbers.some((each) => statuses[each] === status)) ?? "idle"
  );
}
