import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { compileFile } from "../../src/compiler/compile.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { printPalette } from "../../src/compiler/convert/palette.js";
import { BUILT_INS } from "../../src/compiler/nodes/catalogue.js";
import { MockRobot } from "../../src/desk/mock/mock-robot.js";
import { TreeRun } from "../../src/desk/mock/tree-run.js";
import { SUCCESS, bool, int, ref } from "../../src/index.js";
import { disk } from "../../src/node/disk.js";
import { fixtureCases, quirksOf, runCase } from "../conformance/cases.js";
import { filesWith } from "../language/support.js";
import { dice, RANDOM_ROBOT, randomLeaves, randomTree } from "../support/random-tree.js";
import { xml } from "./support.js";

const tick = () => SUCCESS;
const Scan = { inputs: { gain: ref(1), wide: bool(false) }, outputs: { heading: int() }, tick };
const ROBOT = { ...RANDOM_ROBOT, leaves: new Map([["Scan", Scan]]) };
const toBtc = (text, options = {}) => convertFile(disk, "t.xml", ROBOT, { text, ...options });
const toXml = (text, options = {}) => convertFile(disk, "t.btc", ROBOT, { text, ...options });

test.each([
  ["btc", "t.btc", 0],
  ["btcpp", "t.xml", 3],
])("the %s cases keep their traces in the other form", (peer, file, refusals) => {
  const refused = [];
  for (const each of fixtureCases(peer).filter((each) => quirksOf(each).length === 0)) {
    const leaves = new Map(Object.keys(each.leaves).map((name) => [name, { tick }]));
    let source;
    try {
      source = convertFile(disk, file, { ...ROBOT, leaves }, { text: each.source }).text;
    } catch (error) {
      refused.push(error.message);
      continue;
    }
    expect(runCase({ ...each, source }, "js")).toEqual({ id: each.id, ticks: each.ticks });
  }
  expect(refused).toEqual(Array(refusals).fill(expect.stringMatching(/this is a decimal/)));
});

function history(file, text, seed) {
  const events = [];
  const compiled = compileFile(
    disk,
    file,
    { ...ROBOT, leaves: randomLeaves(seed, events) },
    { text },
  );
  const roll = dice(seed);
  const robot = new MockRobot(compiled.shape);
  const run = new TreeRun(compiled, robot, {});
  run.start(seed);
  for (let count = 0; count < 20; count++) {
    robot.time += 20;
    robot.set("front", roll(1200));
    robot.set("bumper", roll(2) === 0);
    run.tick();
    events.push(
      { ...robot.motors, ...robot.outputs },
      ["a", "b", "place"].map((n) => run.get(n)),
    );
  }
  run.stop();
  return events;
}

test("random trees behave the same as XML, and again as .btc, or are refused", () => {
  const seeds = Number(process.env.ESPALIER_SEEDS ?? 40);
  let converted = 0;
  for (let seed = 0; seed < seeds; seed++) {
    const original = randomTree(seed, 2 + (seed % 20))
      .replace(/^tree (Twice|Any)\(.*\n/gm, "")
      .replace(/\bTwice\b/g, "Inverter")
      .replace("tree main = Sequence {", "$& OneShot { Wait (ms <- 20) }")
      .replace(/\bAny\b/g, "Fallback")
      .replace(/= Finally {\n.*sum -> y\) }/, (body) =>
        seed % 4 ? "= Fallback {\n Sequence { z = z + 1  Ask (n <- x)  Act  y = z  Plain }" : body,
      );
    const shape = { ...ROBOT, leaves: randomLeaves(seed, []) };
    let asXml;
    try {
      asXml = convertFile(disk, "t.btc", shape, { text: original }).text;
    } catch (error) {
      if (/no equal for how|from asking again|too large for an int/.test(error.message)) continue;
      throw error;
    }
    const back = convertFile(disk, "t.xml", shape, { text: asXml }).text;
    const expected = history("t.btc", original, seed);
    expect(history("t.xml", asXml, seed), `${original}${asXml}`).toEqual(expected);
    expect(history("t.btc", back, seed), `${original}${back}`).toEqual(expected);
    converted++;
  }
  expect(converted).toBeGreaterThan(seeds * 0.6);
});

describe("to .btc", () => {
  test("arrows, types and names are spelt out", () => {
    const main = `<Sequence name="look round">
      <Scan gain="0.5" wide="1"/>
      <Script code="if := 0 &lt; front &lt; 9; heading := 1"/>
      <SubTree ID="Drive" speed="{if}" ms="3"/>
    </Sequence>`;
    const drive = '<Sleep msec="5" _skipIf="speed || ms == 2"/>';
    expect(toBtc(xml(main, { Drive: drive })).text).toBe(`tree main = "look round": Sequence {
    Scan (gain <- 0.5, wide <- true, heading -> unused_heading)
    Sequence {
        if_2 = 0 < int(front) && front < 9
        heading = 1
    }
    Drive_2 (speed <-> if_2, ms <- 3)
}

tree Drive_2(inout speed, inout ms) = if (speed || ms == 2) {
    Skip
} else {
    Wait (ms <- 5)
}
`);
  });

  test("YAML gets its arrows from the leaves, and says where it guesses", () => {
    const text = `behavior_tree:
      { type: Sequence, children: [{ type: Scan, ports: { heading: x } }, { type: Beep, ports: { hz: x } }] }`;
    const result = convertFile(disk, "t.yaml", ROBOT, { text, stubs: true });
    expect(result.text).toContain("Scan (heading -> x)\n    Beep (hz <-> x)");
    expect(result.notes.map(({ message }) => message)).toEqual([
      expect.stringMatching(/`Beep`.*guesses/),
    ]);
  });

  test("a leaf that would hide a built-in node is refused", () => {
    const shape = { ...ROBOT, leaves: new Map([["Wait", { tick }]]) };
    expect(() => convertFile(disk, "t.xml", shape, { text: xml('<Sleep msec="1"/>') })).toThrow(
      /built-in `Wait`/,
    );
  });
});

describe("to XML", () => {
  test("text stays text", () => {
    const text = '<b> & "c"\n{d}';
    const { text: written } = toXml(
      `tree main = ${JSON.stringify(text)}: Log (text <- ${JSON.stringify(text)})`,
    );
    const { map } = compileFile(disk, "t.xml", ROBOT, { text: written });
    expect([map.nodes[0].label, map.logs[0].text]).toEqual([text, text]);
  });

  test("a param is said to be no longer tunable", () => {
    expect(toXml("param near = 1\ntree main = front < near").notes).toMatchObject([
      { message: expect.stringMatching(/`near` can no longer be tuned/) },
    ]);
  });

  test("a variable with no first value is said to be a risk in BehaviorTree.CPP", () => {
    expect(toXml("tree main = Sequence { var a  a  a = true }").notes).toMatchObject([
      { message: expect.stringMatching(/would throw if it read `a`/) },
    ]);
  });

  test.each([
    [
      "tree main = Twice { Stop }\ntree Twice(child body) = body",
      /t\.btc:2:18.*cannot take children/,
    ],
    ['tree main = Sequence { word = "it\'s" }', /t\.btc:1:31.*cannot hold/],
    ["node Beep { in name }\ntree main = Beep (name <- 1)", /own use for `name`/],
    ["node Script {}\ntree main = Script", /`Script` means another node/],
  ])("what cannot be kept is refused at its line (%#)", (text, reason) => {
    expect(() => toXml(text)).toThrow(reason);
  });
});

test("the palette describes the leaves and the built-ins, and does not hide them", () => {
  const palette = printPalette(ROBOT);
  expect(palette).toMatch(/<Action ID="Scan">\s*<output_port name="heading" type="int"\/>/);
  expect(palette).toMatch(/<Decorator ID="EspalierTimeout">/);
  expect(palette).not.toMatch(/ID="(Sequence|Timeout|Repeat)"/);
  expect(palette.match(/ ID="/g).length).toBeGreaterThan(BUILT_INS.size / 2);

  const tree = '<EspalierTimeout ms="40"><Drive left="1" right="2"/></EspalierTimeout>';
  const path = filesWith({
    "palette.xml": palette,
    "main.xml": xml(tree, {}, '<include path="palette.xml"/>'),
  });
  const { diagnostics, entry } = checkFile(disk, path("main.xml"), ROBOT);
  expect(diagnostics).toEqual([]);
  expect(entry.tree.root.children[0].type).toBe(BUILT_INS.get("Drive"));
});
