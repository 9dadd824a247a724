import type { MappedNode, NodeStatus } from "../compiler/tree-map.js";
import { STATUS_MARKS, nodeText } from "./marks.js";
import { oneLine, paint, type Style } from "./terminal.js";

export interface TreeTextOptions {
  /** By node number. Without them the tree is drawn bare. */
  readonly statuses?: readonly NodeStatus[];
  readonly colour?: boolean;
  /** Longer lines are cut. */
  readonly width?: number;
  /** A taller tree has its resting branches folded, and is then cut around what is running. */
  readonly height?: number;
}

const STATUS_STYLES: Readonly<Record<NodeStatus, Style>> = {
  idle: "dim",
  running: ["bold", "cyan"],
  success: "green",
  failure: "red",
  skipped: "dim",
  halted: "yellow",
};

interface Row {
  readonly node: number;
  readonly branches: string;
  readonly folded: boolean;
}

/** Draws a tree for a terminal, one node to a line. */
export function treeLines(nodes: readonly MappedNode[], options: TreeTextOptions = {}): string[] {
  const { statuses, colour = false, width = Infinity } = options;
  return fittingRows(nodes, options).map(({ node, branches, folded }) => {
    const status = statuses?.[node];
    const mark = status ? `${STATUS_MARKS[status]} ` : "";
    const line = oneLine(
      `${branches}${mark}${nodeText(nodes[node])}${folded ? " {…}" : ""}`,
      width,
    );
    return (
      paint(line.slice(0, branches.length), "dim", colour) +
      paint(line.slice(branches.length), status && STATUS_STYLES[status], colour)
    );
  });
}

/** What the marks mean. */
export function statusLegend(colour = false): string {
  return (["running", "success", "failure", "halted", "idle"] as const)
    .map((status) => paint(`${STATUS_MARKS[status]} ${status}`, STATUS_STYLES[status], colour))
    .join("  ");
}

function fittingRows(
  nodes: readonly MappedNode[],
  { statuses = [], height = Infinity }: TreeTextOptions,
): Row[] {
  const isRunning = (node: number): boolean => statuses[node] === "running";
  const isAwake = (node: number): boolean => statuses[node] !== "idle";
  let rows: Row[] = [];
  for (const isOpen of [(): boolean => true, isAwake, isRunning]) {
    rows = rowsOf(nodes, (node) => node === 0 || isOpen(node));
    if (rows.length <= height) return rows;
  }
  const end = Math.max(height, rows.findLastIndex(({ node }) => isRunning(node)) + 1);
  return rows.slice(end - height, end);
}

function rowsOf(nodes: readonly MappedNode[], isOpen: (node: number) => boolean): Row[] {
  const rows: Row[] = [];
  const visit = (node: number, branches: string, indent: string): void => {
    const { children } = nodes[node];
    const folded = children.length > 0 && !isOpen(node);
    rows.push({ node, branches, folded });
    if (folded) return;
    children.forEach((child, place) => {
      const isLast = place === children.length - 1;
      visit(child, indent + (isLast ? "└─" : "├─"), indent + (isLast ? "  " : "│ "));
    });
  };
  visit(0, "", "");
  return rows;
}
