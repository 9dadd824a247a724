import type { MappedNode, NodeKind } from "../compiler/tree-map.js";
import { graphSvg } from "./graph-svg.js";
import { captionOf } from "./marks.js";
import { oneLine } from "./terminal.js";
import { treeLines } from "./tree-text.js";

type Nodes = readonly MappedNode[];

const GRAPH_FORMATS = {
  text: (nodes: Nodes): string[] => treeLines(nodes),
  dot: graphDot,
  mermaid: graphMermaid,
  svg: graphSvg,
};

export type GraphFormat = keyof typeof GRAPH_FORMATS;

export function drawGraph(nodes: Nodes, format: GraphFormat): string {
  return `${GRAPH_FORMATS[format](nodes).join("\n")}\n`;
}

const DOT_SHAPES: Readonly<Record<NodeKind, string>> = {
  composite: "shape=box, style=bold",
  decorator: "shape=hexagon",
  subtree: "shape=box, peripheries=2",
  action: "shape=box, style=rounded",
  condition: "shape=ellipse",
};

function graphDot(nodes: Nodes): string[] {
  // Graphviz reads HTML entities even in a quoted label.
  const escape = (line: string): string =>
    oneLine(line).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;");
  const label = (node: MappedNode): string => captionOf(node).map(escape).join("\\n");
  return [
    "digraph tree {",
    '  ordering=out; node [fontname="sans-serif"]; edge [arrowhead=none];',
    ...nodes.map((node, id) => `  n${id} [label="${label(node)}", ${DOT_SHAPES[node.kind]}];`),
    ...edges(nodes, (parent, child) => `  n${parent} -> n${child};`),
    "}",
  ];
}

const MERMAID_BRACKETS: Readonly<Record<NodeKind, readonly [string, string]>> = {
  composite: ["[", "]"],
  decorator: ["{{", "}}"],
  subtree: ["[[", "]]"],
  action: ["(", ")"],
  condition: ["([", "])"],
};

function graphMermaid(nodes: Nodes): string[] {
  // Mermaid finds HTML, Markdown, icons and directives in labels, so all punctuation is spelt out.
  const escape = (line: string): string =>
    oneLine(line).replace(/[^\p{L}\p{N} ,]/gu, (character) => `#${character.codePointAt(0)};`);
  return [
    "flowchart TD",
    ...nodes.map((node, id) => {
      const [open, close] = MERMAID_BRACKETS[node.kind];
      return `  n${id}${open}"${captionOf(node).map(escape).join("<br>")}"${close}`;
    }),
    ...edges(nodes, (parent, child) => `  n${parent} --- n${child}`),
  ];
}

function edges(nodes: Nodes, write: (parent: number, child: number) => string): string[] {
  return nodes.flatMap(({ children }, parent) => children.map((child) => write(parent, child)));
}
