import { readFileSync } from "node:fs";
import { join } from "node:path";
import { desk, simulate } from "espalier/testing";
import { compile } from "espalier/tree";
import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/compiler/check.js";
import { convertFile } from "../../src/compiler/convert/convert.js";
import { outlineOf } from "../../src/compiler/outline.js";
import { BARE_ROBOT } from "../../src/compiler/shape.js";
import { disk } from "../../src/node/disk.js";
import { brief, filesWith } from "../language/support.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import { PROJECT, xml } from "./support.js";

const FILES = {
  "p.xml": PROJECT,
  "p.btc": [
    "tree Creep = Go (speed <- 20)",
    "tree Dash = Go (speed <- 90)",
    "tree Go(in speed) = Drive (left <- speed, right <- speed)",
    "tree Twice(child body) = Repeat (n <- 2) { body }",
  ].join("\n"),
  "outer.btc": 'import "p.xml"',
  "outer.xml": '<root BTCPP_format="4"><include path="p.btc"/></root>',
  "p.yaml": "behavior_tree:\n  Creep:\n    type: Stop\n  Dash:\n    type: Stop",
};

const said = (file, tree?) => checkFile(disk, file, BARE_ROBOT, { tree }).diagnostics.map(brief);
const drawn = (file, options = {}) =>
  outlineOf(disk, file, BARE_ROBOT, options).map(({ name }) => name);

describe("a file with several top trees", () => {
  test.each(Object.keys(FILES))("%s lists them, and does not run", async (name) => {
    const file = filesWith(FILES)(name);
    const list = /top trees are `Creep`, `Dash`\s.*`--tree`/s;
    expect(said(file)).toEqual([expect.stringMatching(list)]);
    await expect(desk(file)).rejects.toThrow(list);
    expect(said(file, "Dash")).toEqual([]);
  });

  test.each(["p.xml", "p.btc", "outer.btc", "outer.xml"])(
    "%s runs the one chosen",
    async (name) => {
      const file = filesWith(FILES)(name);
      for (const [tree, speed] of Object.entries({ Creep: 20, Dash: 90 })) {
        const robot = await desk(file, { tree });
        robot.tick();
        expect(robot.motors).toEqual({ left: speed, right: speed });
      }
    },
  );

  test("`compile`, `simulate` and `convert` take the choice too", async () => {
    const file = filesWith(FILES)("p.xml");
    const travel = async (tree) => (await simulate(file, { tree, seconds: 1 })).distanceMm;
    expect(await travel("Dash")).toBeGreaterThan(2 * (await travel("Creep")));
    expect(compile({ file }, { tree: "Dash" }).warnings).toEqual([]);
    const { text } = convertFile(disk, file, BARE_ROBOT, { tree: "Dash" });
    expect(text).toMatch(/^tree main = Go \(speed <- 90\)/);
    expect(text).not.toContain("Creep");
  });

  test("the choice beats the file's own, and leaves the other trees unchecked", () => {
    const file = filesWith({ "t.xml": xml("<Nonsense/>", { Rest: "<Stop/>" }) })("t.xml");
    expect(drawn(file, { tree: "Rest" })).toEqual(["Stop"]);
  });

  test.each([
    ["p.xml", "Dahs", /no tree called `Dahs` Did you mean `Dash`/],
    ["p.xml", "Patrolling", /Choose from `Creep`, `Dash`, `Go`/],
    ["p.xml", "Go", /unknown variable `speed`/],
    ["outer.btc", "Go", /unknown variable `speed`/],
    ["p.btc", "Go", /nothing gives `speed` a value/],
    ["p.btc", "Twice", /takes children, so it cannot run alone/],
  ])("%s with %s chosen says what is wrong", (name, tree, expected) => {
    expect(said(filesWith(FILES)(name), tree)).toEqual([expect.stringMatching(expected)]);
  });

  test("the desk's commands take `--tree`", async () => {
    const cwd = folderWith(FILES);
    const run = (...args) => espalier([...args, "p.xml", "--tree", "Dash"], { cwd });
    expect((await run("check")).stdout).toContain("no errors, no warnings");
    expect((await run("graph")).stdout).toMatch(/^Go \(speed.*90.*\n.*Drive/);
    expect(await run("sim", "--seconds", "1")).toMatchObject({ code: 0, stderr: "" });
    await run("convert", "--output", "dash.btc");
    expect(readFileSync(join(cwd, "dash.btc"), "utf8")).toContain("90");
  });
});

describe("`graph` draws what `check` passes", () => {
  const beep = '<TreeNodesModel><Action ID="Beep"/></TreeNodesModel>';

  test.each([
    ["t.xml", xml("<Inverter><Beep/></Inverter>", {}, beep), ["Inverter", "Beep"]],
    ["t.btc", "node Beep {}\ntree main = !Beep", ["Inverter", "Beep"]],
    ["palette.xml", `<root>${beep}</root>`, ["palette.xml"]],
    ["t.xml", PROJECT, ["t.xml", "Creep", "Go", "Drive", "Dash", "Go", "Drive"]],
    ["t.btc", "tree Both(child a) = a && Stop", ["t.btc", "Both", "Sequence", "true", "Stop"]],
  ])("%s (%#)", (name, text, expected) => {
    expect(drawn(filesWith({ [name]: text })(name))).toEqual(expected);
  });

  test("and nothing else", () => {
    const path = filesWith({ "t.xml": xml("<Beep/>") });
    expect(() => drawn(path("t.xml"))).toThrow("unknown node `Beep`");
    expect(drawn(path("t.xml"), { stubs: true })).toEqual(["Beep"]);
  });
});
