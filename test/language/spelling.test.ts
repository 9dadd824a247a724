import { join } from "node:path";
import { expect, test } from "vitest";
import { checkDocument, checkFile } from "../../src/compiler/check.js";
import { disk } from "../../src/node/disk.js";
import { builder } from "../../src/tree.js";
import { folderWith } from "../support/folders.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { xml } from "../xml/support.js";

const shape = { ...RANDOM_ROBOT, leaves: new Map() };
const hintsOf = ({ diagnostics }) => diagnostics.map(({ hint }) => hint);
const inFile = (file, text) => hintsOf(checkFile(disk, file, shape, { text }));

const CHECKS = {
  btc: (root) => inFile("t.btc", `tree main = ${root}`),
  xml: (root) => inFile("t.xml", xml(root)),
  yaml: (root) => inFile("t.yaml", `behavior_tree: ${root}`),
  builder(root) {
    const { nodes, variable, main } = builder();
    return hintsOf(checkDocument(main(root(nodes, variable)), shape));
  },
};

const MISTAKES = {
  "a missing port": {
    btc: ["Drive (left <- 1)", "Add it: `Drive (right <- ...)`."],
    xml: ['<Drive left="1"/>', 'Add `right="..."`.'],
    yaml: ["{ type: Drive, ports: { left: 1 } }", "Add `right: ...` to its `ports`."],
    builder: [({ Drive }) => Drive({ left: 1 }), "Add it: `Drive({ right: ... })`."],
  },
  "a missing child": {
    btc: ["Forever", "Put its children in braces after it."],
    xml: ["<Forever/>", "Put its children before its closing tag."],
    yaml: ["{ type: Forever }", "List its children under `children`."],
    builder: [({ Forever }) => Forever(), "Give it its children as arguments, after any ports."],
  },
  "a leaf with a child": {
    btc: ["Stop { Stop }", "Remove the braces."],
    xml: ["<Stop><Stop/></Stop>", "End its tag with `/>`."],
    yaml: ["{ type: Stop, children: [{ type: Stop }] }", "Remove its `children`."],
    builder: [({ Stop }) => Stop(Stop()), "Give it no children."],
  },
  "an unknown variable": {
    btc: ["Wait (ms <- pause)", "Declare it with `var pause`,"],
    xml: ['<Wait ms="{pause}"/>', "Set it in a `Script` with `pause := 0`,"],
    yaml: ["{ type: Wait, ports: { ms: pause } }", "Set it through a node's output port,"],
    builder: [({ Wait }, variable) => Wait({ ms: variable("pause") }), '`global("pause")`'],
  },
  "an output with no variable": {
    btc: ['RandomInt (min <- 1, max <- 2, value -> "n")', "Write `value -> n`, with no quotes."],
    xml: ['<RandomInt min="1" max="2" value="n"/>', 'Write `value="{n}"`, with the braces.'],
    yaml: ["{ type: RandomInt, ports: { min: 1, max: 2, value: 3 } }", "`value: value`"],
    builder: [
      ({ RandomInt }) => RandomInt({ min: 1, max: 2, value: "n" }),
      '`value: variable("n")`',
    ],
  },
  "text for a variable": {
    btc: ['Wait (ms <- "pause")', "leave out the quotes: `pause`"],
    xml: ['<Wait ms="pause"/>', "write `{pause}` in a port"],
    builder: [({ Wait }) => Wait({ ms: "pause" }), 'write `variable("pause")`'],
  },
  "a truth for a number": {
    btc: ["Wait (ms <- now > 1)", "`int(x)`"],
    xml: ['<Wait ms="{front.dead}"/>', "`x ? 1 : 0`"],
    builder: [({ Wait }, variable) => Wait({ ms: variable("now").gt(1) }), "`x.choose(1, 0)`"],
  },
};

const cases = Object.entries(MISTAKES).flatMap(([mistake, dialects]) =>
  Object.entries(dialects).map(([dialect, [root, hint]]) => [mistake, dialect, root, hint]),
);

test.each(cases)("the hint for %s is spelt as in %s", (_, dialect, root, hint) => {
  expect(CHECKS[dialect](root)).toEqual([expect.stringContaining(hint)]);
});

test("a hint is spelt as in its own file, whichever imports that", () => {
  const folder = folderWith({
    "main.btc": 'import "part.yaml"\ntree main = Sequence { Part Forever }',
    "part.yaml": "behavior_tree: { Part: { type: Forever } }",
  });
  expect(hintsOf(checkFile(disk, join(folder, "main.btc"), shape)).toSorted()).toEqual([
    "List its children under `children`.",
    "Put its children in braces after it.",
  ]);
});
