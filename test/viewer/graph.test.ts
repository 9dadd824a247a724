import { expect, test } from "vitest";
import { drawGraph } from "../../src/views/graph.js";
import { treeLines } from "../../src/views/tree-text.js";

const node = (kind, name, children = [], ports = "") => ({ kind, name, children, ports });
const TREE = [
  node("composite", "Fallback", [1, 3]),
  node("decorator", "Inverter", [2]),
  node("condition", "front < 9"),
  { ...node("subtree", "Turn", [4], "ms <- 5"), label: "away" },
  node("action", "Stop"),
];
const STATUSES = ["running", "idle", "idle", "running", "running"];
const AWKWARD = [node("action", 'a"]\\ <b>&amp;`x`\n\x1b[2J')];

test("text shows each status by its shape", () => {
  expect(
    treeLines(TREE, { statuses: ["running", "failure", "success", "halted", "idle"] }),
  ).toEqual([
    "► Fallback",
    "├─✗ Inverter",
    "│ └─✓ front < 9",
    "└─■ away: Turn (ms <- 5)",
    "  └─· Stop",
  ]);
});

test("text that must fit folds what is resting, and then keeps what is running", () => {
  expect(treeLines(TREE, { statuses: STATUSES, height: 4, width: 16 })).toEqual([
    "► Fallback",
    "├─· Inverter {…}",
    "└─► away: Turn …",
    "  └─► Stop",
  ]);
  expect(treeLines(TREE, { statuses: STATUSES, height: 1 })).toEqual(["  └─► Stop"]);
});

test("DOT and Mermaid have every node, and the edges in order", () => {
  const dot = drawGraph(TREE, "dot");
  expect(dot).toContain('n3 [label="away: Turn\\nms <- 5", shape=box, peripheries=2];');
  expect(dot.match(/n\d -> n\d/g)).toEqual(["n0 -> n1", "n0 -> n3", "n1 -> n2", "n3 -> n4"]);
  const mermaid = drawGraph(TREE, "mermaid");
  expect(mermaid).toContain('n2(["front #60; 9"])');
  expect(mermaid.match(/n\d --- n\d/g)).toEqual([
    "n0 --- n1",
    "n0 --- n3",
    "n1 --- n2",
    "n3 --- n4",
  ]);
});

test.each([
  ["text", 'a"]\\ <b>&amp;`x` \uFFFD[2J\n'],
  ["dot", 'label="a\\"]\\\\ <b>&amp;amp;`x` \uFFFD[2J"'],
  ["mermaid", '("a#34;#93;#92; #60;b#62;#38;amp#59;#96;x#96; #65533;#91;2J")'],
  ["svg", ">a&#34;]\\ &#60;b&#62;&#38;amp;`x` \uFFFD[2J</text>"],
])("a name stays text in %s", (format, expected) => {
  expect(drawGraph(AWKWARD, format)).toContain(expected);
});
