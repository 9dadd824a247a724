import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { disk } from "../../src/node/disk.js";
import { brief, filesWith } from "../language/support.js";
import { RANDOM_ROBOT } from "../support/random-tree.js";
import { xml } from "./support.js";

const ROBOT = { ...RANDOM_ROBOT, leaves: new Map() };
const check = (text, stubs = false) => checkFile(disk, "t.xml", ROBOT, { text, stubs }).diagnostics;
const found = (text, severity) =>
  check(text)
    .filter((each) => each.severity === severity)
    .map(brief);
const script = (code) => `<Script code="${code}"/>`;

test.each([
  ["<Sequnce><Stop/></Sequnce>", /^2:2 unknown node `Sequnce`/],
  ['<Repeat num_cycle="2"><Stop/></Repeat>', /^2:9 .*Did you mean `num_cycles`/],
  ["<Repeat><Stop/></Repeat>", /^2:2 .*`num_cycles="\.\.\."`/],
  ['<Sleep msec="soon"/>', /^2:14 `soon` is not a whole number.*`{soon}`/],
  ['<Drive left="50"/>', /^2:2 .*Add `right="\.\.\."`/],
  ['<Drive left="0.5" right="0"/>', /^2:14 .*whole number/],
  ['<Drive left="500" right="0"/>', /^2:14 500 is out of range/],
  ['<RandomInt min="0" max="5" value="heading"/>', /^2:35 .*`value="{heading}"`/],
  ["<Inverter><Stop/><Stop/></Inverter>", /^2:2 `Inverter` takes 1 child, but has 2/],
  ["<Sequence/>", /^2:2 `Sequence` takes at least 1 child/],
  ["<Action/>", /^2:2 .*needs `ID`/],
  ['<Parallel success_count="2"><Stop/></Parallel>', /^2:2 `success_count` is 2/],
  ['<Precondition if="true" else="MAYBE"><Stop/></Precondition>', /^2:31 .*SUCCESS/],
  ["<SequenceStar><Stop/></SequenceStar>", /^2:2 .*`SequenceWithMemory`/],
  ['<SubTree ID="Main"/>', /^2:2 `Main` uses itself/],
  ["<Sequence><Stop></Sequence>", /^2:12 `<Stop>` is never closed/],
  ["<Sequence><Stop/></Sequense>", /^2:20 .*Did you mean `<\/Sequence>`/],
  ["<Sequence>Stop/><Stop/></Sequence>", /^2:11 Text cannot stand/],
  ['<Sleep msec="1" msec="2"/>', /^2:17 `msec` is given twice/],
  ["<Sleep msec=“1”/>", /^2:8 `msec` has curly quotes/],
  ['<Sleep\u00a0msec="1"/>', /^2:2 .*non-breaking space/],
  [script("a := 1 &lt; frnt"), /^2:27 unknown variable `frnt` Did you mean `front`/],
  [script("front := 1"), /^2:15 `front` is a reading/],
  [script("a := (1"), /^2:22 Expected `\)`/],
  [script("a := front % 2"), /^2:20 .*`IntScript`/],
  [script("a := front / 2"), /^2:20 .*gives decimals.*`IntScript`/],
  [script("a := 0.5; b := a * front"), /^2:30 .*this is a decimal/],
  [script("a := front &lt; 0.3"), /^2:31 .*this is a decimal.*mm/],
  [script("a := 'n' .. front"), /^2:20 Text cannot be joined/],
  [script("a := 'n'; a += 'm'"), /^2:25 Text cannot be joined/],
  [script("a := 'n'; b := a &lt; 'o'"), /^2:30 .*cannot order text/],
  [script("a := b := 1"), /^2:22 An assignment cannot stand inside/],
  [script("a := 3000000000"), /^2:20 .*too large for an int/],
  [
    '<SetBlackboard output_key="a" value="1" _post="b := a + a"/>',
    /^2:53 `SetBlackboard` stores text/,
  ],
  ['<LoopInt queue="{q}"><Stop/></LoopInt>', /^2:17 A queue cannot come from a key/],
  ['<UnsetBlackboard key="@a"/>', /^2:23 .*another tree/],
])("%s is an error, at its place", (main, expected) => {
  expect(found(xml(main), "error")).toEqual([expect.stringMatching(expected)]);
});

test.each([
  [xml('<Stop _skipif="true"/>'), /Did you mean `_skipIf`/],
  [
    xml('<SubTree ID="S" sped="1" speed="1"/>', { S: '<Sleep msec="{speed}"/>' }),
    /never uses `sped`/,
  ],
  [xml('<IfThenElse><Stop _skipIf="bumper"/><Stop/></IfThenElse>'), /condition can be skipped/],
  [xml(script("a := 1; a *= 2")), /may pass 2147483647/],
  [
    xml('<Repeat num_cycles="2"><Stop/></Repeat>').replace(' BTCPP_format="4"', ""),
    /read as version 3/,
  ],
])("a doubt is a warning (%#)", (text, expected) => {
  expect(check(text).map(brief)).toEqual([expect.stringMatching(expected)]);
  expect(found(text, "error")).toEqual([]);
});

test("a non-breaking space between attributes is a space", () => {
  expect(check(xml('\u00a0<Drive left="1"\u00a0right="2"\u00a0/>'))).toEqual([]);
});

test("every error is reported in one run", () => {
  const main = [
    "<Sequence>",
    "<Stp/>",
    script("a :="),
    "<Sleep/>",
    '<Drive left="1"/>',
    "</Sequence>",
  ];
  expect(check(xml(main.join("\n"))).map(({ span }) => span.line)).toEqual([3, 4, 5, 6]);
});

test("another robot's nodes pass with stubs, its controls as warnings", () => {
  const text = xml(
    '<RecoveryNode tries="1"><Plan path="{p}"/><Wait seconds="0.5"/></RecoveryNode>',
  );
  expect(check(text, true).map(({ severity, code }) => `${severity} ${code}`)).toEqual([
    "warning stubbed-parent",
    "warning foreign-node",
  ]);
});

test("a model declares a leaf's ports", () => {
  const model =
    '<TreeNodesModel><Action ID="Beep"><input_port name="hz" type="int"/><input_port name="ms"/></Action></TreeNodesModel>';
  expect(check(xml('<Beep hz="440"/>', {}, model), true)).toEqual([]);
  expect(check(xml('<Beep hx="440"/>', {}, model), true).map(brief)).toEqual([
    expect.stringMatching(/Did you mean `hz`/),
  ]);
});

describe("files", () => {
  test("a project includes XML and .btc files, each once, and a later tree wins", () => {
    const tree = (id, root) => `<BehaviorTree ID="${id}">${root}</BehaviorTree>`;
    const path = filesWith({
      "p.btproj":
        '<root BTCPP_format="4"><include path="lib/a.xml"/><include path="lib/b.xml"/></root>',
      "lib/a.xml": `<root><include path="../p.btproj"/><include path="c.btc"/>${tree("B", "<Stop/>")}
        ${tree("A", '<Twice><SubTree ID="B"/></Twice>')}</root>`,
      "lib/b.xml": `<root>${tree("B", '<Sleep msec="{@pause}"/>')}</root>`,
      "lib/c.btc": "param pause = 5\ntree Twice(child body) = Repeat (n <- 2) { body }",
    });
    const { document, diagnostics, entry } = checkFile(disk, path("p.btproj"), ROBOT);
    expect(document.entry).toBe("A");
    expect(diagnostics).toMatchObject([
      { code: "repeated-tree", span: { file: path("lib/a.xml") } },
    ]);
    expect(entry.lowered.map.nodes.at(-1).name).toBe("Wait");
    expect(Object.keys(entry.lowered.manifest.params)).toEqual(["pause"]);
  });

  test("a .btc file can use an imported XML tree through its model's ports", () => {
    const model =
      '<TreeNodesModel><SubTree ID="Main"><input_port name="ms"/></SubTree></TreeNodesModel>';
    const path = filesWith({
      "main.btc": 'import "nap.xml"\ntree main = Main (ms <- 5)',
      "nap.xml": xml('<Sleep msec="{ms}"/>', {}, model),
    });
    expect(checkFile(disk, path("main.btc"), ROBOT).diagnostics).toEqual([]);
  });

  test.each([
    [xml("<Stop/>", {}, '<include ros_pkg="nav" path="a.xml"/>'), /ROS packages/],
    [xml("<Stop/>", {}, '<include path="no such file.xml"/>'), /no such file/],
    [xml("<Stop/>").replace('execute="Main"', 'execute="Mian"'), /Did you mean `Main`/],
    ["<launch/>", /one `<root>`/],
    ["", /one `<root>`/],
    [
      `<!DOCTYPE root [<!ENTITY e SYSTEM "e.txt">]>${xml('<Log text="&e;"/>')}`,
      /`&e;` is not expanded/,
    ],
    [xml("<Inverter>".repeat(50_000)), /more than 64 levels/],
    [xml(`<Sequence>${"<Stop/>".repeat(5000)}</Sequence>`), /more than 4096 nodes/],
    [
      xml(`<A ${Array.from({ length: 5000 }, (_, n) => `p${n}="{k${n}}"`).join(" ")}/>`),
      /more than 4096 keys/,
    ],
    [xml(script(`a := ${"(".repeat(50_000)}`)), /more than 64 levels/],
    [xml(script(`a := 1${"+a".repeat(50_000)}`)), /more than 64 levels/],
    [xml(script(`a := ${"0<(".repeat(30)}1${")<2".repeat(30)}`)), /more than 64 levels/],
  ])("a refusal names its cause (%#)", (text, expected) => {
    expect(found(text, "error")).toEqual([expect.stringMatching(expected)]);
  });
});
