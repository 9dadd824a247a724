import type { MappedNode, NodeStatus } from "../compiler/tree-map.js";

/** Each status has a shape of its own, so that nothing rests on colour. */
export const STATUS_MARKS: Readonly<Record<NodeStatus, string>> = {
  idle: "·",
  running: "►",
  success: "✓",
  failure: "✗",
  skipped: "»",
  halted: "■",
};

/** A node's label and name, without its ports. */
export function nodeTitle({ label, name }: MappedNode): string {
  return label ? `${label}: ${name}` : name;
}

export function nodeText(node: MappedNode): string {
  return node.ports ? `${nodeTitle(node)} (${node.ports})` : nodeTitle(node);
}

export function formatSeconds(ms: number): string {
  return `${(ms / 1000).toFixed(2)} s`;
}

/** The lines in a node's box in a diagram. */
export function captionOf(node: MappedNode): string[] {
  return node.ports ? [nodeTitle(node), node.ports] : [nodeTitle(node)];
}
