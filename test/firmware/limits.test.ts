import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import {
  LATER_MEMBERS,
  MISSING_GLOBALS,
  MISSING_MEMBERS,
} from "../../src/node/build/espruino-library.js";
import { resolveProject } from "../../src/node/project.js";
import { moduleLoader } from "../../src/node/user-modules.js";
import { buildDemands, uploadDemands } from "../../src/robot/fit.js";
import { defaultConfig } from "../../src/robot/project.js";
import { RP2040 } from "../support/board-kinds.js";
import type { Rp2040Board } from "../support/boards/index.js";
import { describeOnRp2040 } from "../support/suites/firmware-suites.js";
import { folderWith } from "../support/folders.js";
import { blankRig, flashedRigs, testRobotFolder, type Rig } from "../support/rig.js";
import { busyTree } from "../support/suites/stopping-suite.js";
import { guards } from "../support/suites/uploading-suite.js";

const folder = testRobotFolder();
const needed = (demands: { what: string; needed: number; available: number }[], what: string) =>
  demands.find((demand) => demand.what.includes(what))!;

function memory({ board }: Rig<Rp2040Board>): { usage: number; gc: number } {
  board.write("\x10(function(m){print(m.usage,m.gc)})(process.memory())\n").run(40).closePort();
  const [usage, gc] = /(\d+) (\d+)/.exec(board.read())!.slice(1).map(Number);
  return { usage, gc };
}

describeOnRp2040("what the firmware takes of a board", () => {
  test("is at most 1,000 variables with 77 nodes and no black box, and does not grow", async () => {
    const project = resolveProject(
      { ...defaultConfig(), pools: { log: 0 } },
      { root: folderWith() },
    );
    const rig = await (await blankRig(RP2040, project)).flash(guards(25));
    const widths: number[] = [];
    rig.board.onEdge("D10", (high) =>
      widths.push(high ? rig.board.ms : rig.board.ms - widths.pop()!),
    );
    const before = memory(rig.powerCycle().drive());
    for (let i = 0; i < 20; i++) {
      rig.sonar.mm = i % 2 ? 1000 : 30;
      rig.board.run(500);
    }
    const after = memory(rig);
    expect(before.usage).toBeLessThanOrEqual(1000);
    expect([Math.abs(after.usage - before.usage) <= 2, after.gc]).toEqual([true, 0]);
    expect(Math.min(...widths), "the 10 µs that a sonar wants").toBeGreaterThan(0.01);
  });

  describe.each(["thumb", "js"] as const)("with %s code", (emitter) => {
    let newRig: () => Rig<Rp2040Board>;
    const pools = { nodes: 400, blackboard: 64, refs: 8, code: 16_000 };
    beforeAll(
      async () => void (newRig = await flashedRigs({ ...RP2040, emitter }, folder, { pools })),
    );

    test.each([
      ["leaves", busyTree()],
      ["many nodes", guards(40)],
    ])("is no more than `build` and `upload` expect for %s", async (_, text) => {
      const rig = newRig();
      const tree = rig.tree(text);
      const info = await rig.talk((client) => client.info());
      const loading = needed(uploadDemands(tree, rig.project.board, info), "memory").needed / 14;
      const whole = needed(buildDemands(rig.project, rig.firmware, tree), "variables").needed;
      expect(memory(rig).usage + loading).toBeLessThanOrEqual(whole);

      rig.board.evaluate(`var ballast=new Uint8Array(14*(process.memory().free-${loading}));0`);
      await rig.talk((client) => client.install(tree.image.bytes));
      expect(rig.drive().wheels).toEqual([70, 70]);
    });

    if (emitter === "thumb") return;
    test("runs the deepest JavaScript that `build` allows", async () => {
      const rig = newRig();
      const nested = (depth: number): string =>
        depth
          ? `Timeout (ms <- 5000) { ReactiveSequence { front > ${depth}\n ${nested(depth - 1)} } }`
          : "Cruise (since -> since)";
      const calls = (depth: number) =>
        needed(
          buildDemands(rig.project, rig.firmware, rig.tree(`tree main = ${nested(depth)}`)),
          "nested",
        );
      let depth = 1;
      while (calls(depth + 1).needed <= calls(depth).available) depth++;
      await rig.upload(`tree main = ${nested(depth)}`);
      expect(rig.drive().wheels).toEqual([35, 35]);
    });
  });

  test("has the library that the build's check of leaves assumes", () => {
    const samples: Record<string, string> = {
      Object: "({})",
      ObjectConstructor: "Object",
      Function: "(function(){})",
      String: '""',
      Number: "(1)",
      Math: "Math",
      Date: "(new Date())",
      DateConstructor: "Date",
      RegExp: "/a/",
      Error: 'Error("a")',
      Array: "[]",
      ArrayBuffer: "(new ArrayBuffer(4))",
      ArrayBufferConstructor: "ArrayBuffer",
      TypedArray: "(new Int32Array(1))",
      TypedArrayConstructor: "Int32Array",
    };
    const board = RP2040.make();
    const expressions = (lists: typeof LATER_MEMBERS) =>
      Object.entries(lists).flatMap(([owner, names]) =>
        [...names!].map((name) => `${samples[owner]}.${name}`),
      );
    const exists = (expression: string) =>
      board.evaluate(`var r;try{r=${expression}!==undefined}catch(e){r=false}r`);
    board.openPort();
    expect([...expressions(MISSING_MEMBERS), ...MISSING_GLOBALS].filter(exists)).toEqual([]);
    expect(expressions(LATER_MEMBERS).filter((each) => !exists(each))).toEqual([]);
  });
});

describeOnRp2040("modern TypeScript in a robot extension", () => {
  const source = `
declare const global: { results: unknown };
enum Colour { Red, Green }
class Shape { protected marks: number[] = []; mark(n = 1) { this.marks.push(n); return this.marks.length; } }
class Square extends Shape { get area() { return 4; } override mark(n = 2) { return super.mark(n) + 10; } }
class Tile extends Square { override mark() { return super.mark() + 100; } }
const early = late(1, 2, 3);
function late(first: number, ...rest: number[]) { return first + rest.length; }
export function results() {
  const closures: (() => number)[] = [];
  for (let i = 0; i < 3; i++) closures.push(() => i);
  const { a = 5, ...others } = { a: undefined, b: 2, ["c" + 1]: 3 };
  const [x, , y = 9] = [1, 2] as number[];
  let maybe: { deep?: { n: number } } | undefined;
  let shadow = 1;
  switch (x) { case 1: { let shadow = 2; shadow **= 3; break; } default: shadow = 0; }
  maybe ||= { ...maybe };
  const of = \`\${Colour[1]}\${maybe.deep?.n ?? "none"}\`;
  new Tile().mark();
  return [early, closures.map((f) => f()), a, others, x, y, shadow, of, new Tile().mark(), new Tile().area];
}
export default () => ((global.results = results()), {});
`;

  test("hears of `init` once at power-up, as earlier boot code does", async () => {
    const listen = (name: string) => `E.on("init", function () { global.heard += "${name} " });`;
    const root = folderWith({
      "robot.ts": `declare const E: any, global: any; ${listen("robot")}
        global.onInit = () => (global.heard += "onInit "); export default () => ({});`,
    });
    const rig = await blankRig(RP2040, resolveProject(defaultConfig(), { root }));
    rig.board.evaluate(`require("Storage").write(".boot0",'heard="";${listen("boot0")}')`);
    const heard = (await rig.flash(guards(1))).powerCycle().board.evaluate<string>("heard");
    expect(heard.trim().split(" ").sort()).toEqual(["boot0", "onInit", "robot"]);
  });

  test("gives the same results on the board as in Node", async () => {
    const root = folderWith({ "robot.ts": source });
    const project = resolveProject(defaultConfig(), { root });
    const rig = await (await blankRig(RP2040, project)).flash(guards(1));
    const inNode = (moduleLoader(root)(join(root, "robot.ts")).results as () => unknown)();
    expect(rig.board.evaluate("results")).toEqual(inNode);
  });
});
