import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { int, ref, SUCCESS } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { leavesOf } from "../../src/robot/leaves.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { rig } from "../support/tree-rig.js";
import { xml } from "../xml/support.js";

const tick = () => SUCCESS;
const ROBOT = { ...RANDOM_ROBOT, leaves: new Map([["Beep", { inputs: { ms: int(1) }, tick }]]) };
const TREES = [
  "param @ = 7\ntree main = x = @",
  "const @ = 7\ntree main = x = @",
  "tree main = Sequence { @ = 7  x = @ }",
  "tree main = @: x = 7",
  "tree main = Sequence { @ (y -> x) }\ntree @(out y) = y = 7",
  "tree main = T (@ <- 7, y -> x)\ntree T(in @, out y) = y = @",
  'tree main = Sequence { y = "@"  x = y == "@" ? 7 : 0 }',
];
const MISTAKES = [
  "tree main = @",
  "tree main = @ { Stop }",
  "tree main = x = @(1)",
  "tree main = Sequence { var x: @ = 1 }",
  "tree main = Wait (@ <- 1)",
  "tree main = Beep (@ <- 1)",
  "tree main = Log (@ <- 1s)",
  "node N { in @ }\ntree main = N (@ <- 1)",
  "@ main = Stop",
  "behavior_tree: { type: @, ports: { @: 1 } }",
  "behavior_tree: { type: Stop, @: 1 }",
  ...[
    "<@/>",
    '<Action ID="@" @="{@}"/>',
    '<Sleep msec="1" @="1"/>',
    '<Wait ms="1" @="1"/>',
    '<Script code="x := 1 @ 2"/>',
    '<IntScript code="x := @(1, 2)"/>',
    '<Precondition if="true" else="@"><Stop/></Precondition>',
    '<SubTree ID="@"/>',
  ].map((node) => xml(node)),
];

const fileFor = (text) => (text[0] === "<" ? "t.xml" : /^behavior/.test(text) ? "t.yaml" : "t.btc");

describe.each(["__proto__", "constructor", "toString", "hasOwnProperty"])("`%s`", (name) => {
  const named = (text, as = name) => text.replaceAll("@", as);

  test.each(TREES)("is a name like any other in %j, also once converted", (tree) => {
    const asXml = convertFile(disk, "t.btc", ROBOT, { text: named(tree) }).text;
    const back = convertFile(disk, "t.xml", ROBOT, { text: asXml }).text;
    for (const text of [named(tree), asXml, back]) {
      const { ticks, run } = rig("js", text);
      expect([ticks(1), run.get("x")], text).toEqual(["S", 7]);
    }
  });

  test.each(MISTAKES)("gets the usual findings in %j", (tree) => {
    const codes = (text, stubs) =>
      checkFile(disk, fileFor(text), ROBOT, { text, stubs }).diagnostics.map(({ code }) => code);
    const plain = name.replace(/[a-z]/g, "q");
    for (const stubs of [false, true]) {
      expect(codes(named(tree), stubs)).toEqual(codes(named(tree, plain), stubs));
    }
  });

  test("as a port is converted or refused, and never dropped", () => {
    const convert = () =>
      convertFile(disk, "t.btc", ROBOT, { text: named("tree main = N (@ <- 7)"), stubs: true });
    if (name.startsWith("_")) expect(convert).toThrow("XML has its own use");
    else expect(convert().text).toContain(`${name}="7"`);
  });
});

test.each([
  { inputs: { ["__proto__"]: int() } },
  { outputs: { ["__proto__"]: int() } },
  { inputs: { a: ref([{ ["__proto__"]: 1 }]) } },
])("a leaf with %j, which a board could not hold, is refused", (ports) => {
  expect(() => leavesOf({ Odd: { tick, ...ports } }, "leaves.ts")).toThrow(/`Odd\.(in|out)puts/);
});
