import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TreeError } from "../../src/base/errors.js";
import { describeCost } from "../../src/node/build/build.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { packagePath } from "../../src/node/package-path.js";
import { resolveProject } from "../../src/node/project.js";
import { fallbackWarnings, fittedFirmware } from "../../src/robot/black-box/fit.js";
import { logBytesOf } from "../../src/robot/black-box/plan.js";
import { BOARDS, findBoard } from "../../src/robot/boards.js";
import { buildTree } from "../../src/robot/built-tree.js";
import type { Config } from "../../src/robot/config.js";
import { cpuShare } from "../../src/robot/cpu-share.js";
import { firmwareId } from "../../src/robot/firmware.js";
import { buildDemands, refuseExcess } from "../../src/robot/fit.js";
import { defaultConfig, type Project } from "../../src/robot/project.js";
import { LEAST_FIRMWARE } from "../../src/robot/too-large.js";
import { Drivers } from "../../src/runtime/abi.js";
import { folderWith } from "../support/folders.js";
import { guards } from "../support/suites/uploading-suite.js";
import * as initLeaves from "../../templates/leaves.js";

const projectOn = (board: string, changes: Partial<Config> = {}) =>
  resolveProject({ ...defaultConfig(findBoard(board)), ...changes }, { root: "no such folder" });
const project = projectOn("rp2040", { pools: { log: 0 } });
const firmware = await buildFirmware(project);

test("the firmware for one sonar and two motors, with no black box, is at most 11,700 bytes", () => {
  expect(firmware.size).toBeLessThanOrEqual(11_700);
  expect(firmware.size).toBe(Buffer.byteLength(firmware.code + firmware.bootCode, "latin1"));
});

test("the barest firmware is no smaller than `check` takes it to be", async () => {
  const { board, motors } = defaultConfig(findBoard("esp8266"));
  const bare = resolveProject({ board, motors }, { root: "no such folder" });
  expect((await buildFirmware(bare)).size).toBeGreaterThanOrEqual(LEAST_FIRMWARE.size);
});

test("says what a tree costs", () => {
  const tree = buildTree(project, "guards.btc", { text: guards(25) });
  const { code, worstInstructions } = tree.image.emitted;
  const cost = describeCost(project, firmware, tree);
  expect(cost).toContain(`guards.btc: 77 nodes in ${tree.image.bytes.length} bytes`);
  expect(cost).toContain(`at most ${worstInstructions} instructions and 0 leaf calls`);
  expect(cost).toContain(`${code.length} of 3072 bytes of the code pool`);
});

test.each(BOARDS.filter(({ id }) => id !== "esp8266"))(
  "the tree that `init` makes fits the $name",
  ({ id }) => {
    const leaves = { ...initLeaves };
    const robot = resolveProject(defaultConfig(findBoard(id)), { leaves });
    const demands = buildDemands(
      robot,
      { ...firmware, logBytes: logBytesOf(robot) },
      buildTree(robot, packagePath("templates/trees/main.btc")),
    );
    expect(demands.filter(({ needed, available }) => needed > available)).toEqual([]);
  },
);

describe("the usual black box", () => {
  /** Stands for a build, which takes seconds. The box has 3,500 bytes of code. */
  async function fitted(robot: Project, text = guards(7), machineCodeBytes = 2000) {
    const tree = buildTree(robot, "main.btc", { text });
    const built = await fittedFirmware(robot, tree, async (variant) => {
      const logBytes = logBytesOf(variant);
      const size = firmware.size + (logBytes > 0 ? 3500 : 0);
      return { ...firmware, machineCodeBytes, logBytes, size };
    });
    return built.logBytes;
  }
  const picoWith = (board: object, pools = {}) =>
    projectOn("pico", { board: { like: "pico", name: "Cramped", ...board }, pools });

  test("is there but for the smallest boards", async () => {
    const ids = ["rp2040", "pico", "microbit2", "pixl", "mdbt42q", "puck", "esp8266"];
    const sizes = await Promise.all(ids.map((id) => fitted(projectOn(id))));
    expect(sizes).toEqual([6144, 6144, 6144, 1024, 1024, 0, 0]);
  });

  test("gives way to a tree that needs its memory, its Storage or its time", async () => {
    expect(await fitted(projectOn("pico", { pools: { nodes: 11_000 } }))).toBe(0);
    expect(await fitted(picoWith({ storageBytes: 15_000 }))).toBe(0);
    const inScript = (tickMs: number) => projectOn("rp2040", { emitter: "js", tickMs });
    const sizes = [
      await fitted(inScript(10), undefined, 0),
      await fitted(inScript(20), undefined, 0),
    ];
    expect(sizes).toEqual([0, 6144]);
    const slow =
      "var n = 0\ntree main = RepeatUntilFailure (num_cycles <- 1000, yield <- false) { n += 1 }";
    expect(await fitted(inScript(20), slow, 0)).toBe(0);
  });

  test("gives way to a tree whose quiet ticks keep up, though its busiest never did", async () => {
    const robotAt = (tickMs: number) => projectOn("rp2040", { emitter: "js", tickMs });
    const inScript = { ...firmware, machineCodeBytes: 0 };
    const shareOf = (robot: Project) =>
      cpuShare(robot, inScript, buildTree(robot, "main.btc", { text: guards(2) }));
    const robot = robotAt(Math.ceil(5 * shareOf(robotAt(5)).quiet));
    const { quiet, busiest } = shareOf(robot);
    expect([quiet < 1, busiest > 1]).toEqual([true, true]);
    expect(await fitted(robot, guards(2), 0)).toBe(0);
  });

  test("is warned of if it slows a board that has fallen back to JavaScript", () => {
    const said = (tickMs: number, drivers: Drivers, pools: object = { log: 6144 }) => {
      const robot = projectOn("pico", { tickMs, pools });
      const tree = buildTree(robot, "main.btc", { text: guards(7) });
      return fallbackWarnings(robot, { ...firmware, logBytes: 6144 }, tree, drivers).join("\n");
    };
    expect(said(10, Drivers.NoTimerModule)).toMatch(/2v29[^]*set `pools.log` to 0/);
    expect(said(20, Drivers.NoTimerModule)).toMatch(/^The drivers are in JavaScript.*later\.$/);
    expect(said(20, Drivers.NoTimerModule, {})).toMatch(
      /logs nothing until the robot has been watched/,
    );
    expect(said(10, Drivers.MachineCode)).toBe("");
  });

  test("never gives way once the config asks for it", async () => {
    await expect(fitted(picoWith({ storageBytes: 15_000 }, { log: 1024 }))).rejects.toThrow(
      "bytes of Storage",
    );
  });

  test("leaves a firmware current when it gives way", () => {
    const robot = projectOn("pico");
    expect(firmwareId({ ...robot, omitsLog: true }, [])).toBe(firmwareId(robot, []));
  });
});

test("the ESP8266 has room for a small tree", () => {
  const robot = projectOn("esp8266");
  const demands = buildDemands(robot, firmware, buildTree(robot, "main.btc", { text: guards(7) }));
  expect(demands.filter(({ needed, available }) => needed > available)).toEqual([]);
});

const nested = (depth: number): string =>
  depth
    ? `Timeout (ms <- 500) { Sequence { Wait (ms <- ${depth})\n ${nested(depth - 1)} } }`
    : "Stop";

test.each([
  [
    "rp2040",
    { pools: { nodes: 2 } },
    `tree main = ${nested(5)}`,
    /needs \d+ words of the nodes pool, and there are 2\./,
  ],
  [
    "original",
    { pools: { code: 9000 } },
    guards(400),
    /needs \d+ bytes of Storage, and there are 20480\./,
  ],
  [
    "puck",
    { pools: { blackboard: 8000 } },
    guards(1),
    /needs \d+ Espruino variables, and there are 2630\./,
  ],
  [
    "esp8266",
    {},
    `tree main = ${nested(12)}`,
    /needs \d+ nested JavaScript calls, and there are \d+\./,
  ],
])("refuses what cannot fit the %s, with figures", (board, changes, text, figures) => {
  const small = projectOn(board, changes);
  const demands = buildDemands(small, firmware, buildTree(small, "main.btc", { text }));
  expect(() => refuseExcess(demands, "main.btc")).toThrow(figures);
});

describe("code for the board", () => {
  // A line that must be refused ends with a comment that holds part of the message.
  const source = `import { action, SUCCESS } from "espalier";
import type { Stats } from "node:fs";
import { join } from "node:path"; // cannot import "node:path"
import { helper } from "./helper.js";
declare const MY_SENSOR: { read(): number; name: string; size?: Stats };
let total = 0;
const list = [1, 2, 3];
function bump(): number { return (total = 5); }
function viaBump(): number { return bump(); }
class Oops extends Error {} // cannot extend \`Error\`
class Base { protected size = 1; get twice(): number { return 2 * this.size; } }
class Fine extends Base {}
async function later() {} // no async functions
function* counting() {} // or generators
function count() { return arguments.length; } // \`arguments\` differs
export const Leaf = action({
  tick() {
    const seen: Map<string, number> | undefined = undefined;
    new Map(); // has no \`Map\`
    Symbol("a"); // has no \`Symbol\`
    fetch("a"); // has no \`fetch\`
    new RangeError("a"); // has no \`RangeError\`
    Math.trunc(1.5); // has no \`trunc\`
    Number.isInteger(1); // has no \`isInteger\`
    Array.from(list); // has no \`from\`
    Object.freeze(list); // has no \`freeze\`
    list.flat(); // has no \`flat\`
    list.lastIndexOf(1); // has no \`lastIndexOf\`
    new Uint8Array(2).copyWithin(0, 1); // has no \`copyWithin\`
    new Error("a").name; // has no \`name\`
    Array.prototype.slice.call(list); // no \`Array.prototype.slice\`
    Math.max(...list); // Spread goes wrong
    list.length = 0; // length cannot be set
    list[-1]; // negative index
    /a{2}/.test("aa"); // do not have \`{2}\`
    /(?:a)/.test("a"); // do not have \`?\`
    new RegExp("(ab)+"); // do not have \`)+\`
    total += viaBump(); // reads too late
    total = total + bump(); // reads too late
    outer: for (;;) break outer; // no labels
    switch (total) { default: break; case 1: } // may follow \`default\`
    if (total) { var skipped = 1; }
    total = skipped; // does not hoist
    total += Math.abs(helper()) + MY_SENSOR.read() + MY_SENSOR.name.length;
    const { a = 1, ...others } = { a: 2, b: \`\${list.includes(1)}\`.padStart(3) };
    for (const item of list) total += item ** 2 + (seen?.size ?? Math.sign(a));
    digitalWrite(LED1, /^[?{]\\?+$/i.test("ab".lastIndexOf("a") + ""));
    console.log(Object.assign({}, others), new Fine().twice, new Int8Array(1).fill(1));
    return SUCCESS;
  },
});
`;

  test("is refused, line by line, where Espruino cannot run it", async () => {
    const helper = "export const helper = () =>\n  Math.hypot(3, 4);\n";
    const root = folderWith({ "leaves.ts": source, "helper.ts": helper });
    const error = await buildFirmware(resolveProject(defaultConfig(), { root })).catch(
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(TreeError);
    const expected = source.split("\n").flatMap((line, i) => {
      const reason = line.split(" // ")[1];
      return reason ? [[join(root, "leaves.ts"), i + 1, expect.stringContaining(reason)]] : [];
    });
    expect(
      (error as TreeError).diagnostics.map(({ span, message }) => [span.file, span.line, message]),
    ).toEqual([[join(root, "helper.ts"), 2, "Espruino has no `hypot` on `Math`."], ...expected]);
  });

  test("carries a mend only for a function that it takes from Espruino", async () => {
    const codeWith = async (body: string) => {
      const robot = `export default () => ({ f(x: number) { ${body} } });`;
      const root = folderWith({ "robot.ts": robot });
      return (await buildFirmware(resolveProject(defaultConfig(), { root }))).source;
    };
    const uses = (code: string) => code.match(/Math\.(sqrt|pow|cos|atan)|toFixed|\bString\b/g);
    const own = "const Math = { sqrt: (n: number) => n }; return Math.sqrt(x) << 2;";
    expect(await codeWith(own)).toMatch(/\.sqrt\(\w\)<<2/);
    expect(await codeWith("Math.sqrt = Math.abs; return Math.sqrt(x) ** 2;")).toMatch(
      /Math.sqrt=Math.abs;return Math.pow\(Math.sqrt\(\w\),2\)/,
    );
    const plain = await codeWith("return Math.exp(x);");
    const mended = await codeWith("return Math.sqrt(x);");
    expect([uses(plain), uses(mended)]).toEqual([null, ["Math.sqrt"]]);
    expect(mended.length - plain.length).toBeLessThan(90);
  });

  test("is refused if it is not TypeScript", async () => {
    const root = folderWith({
      "robot.ts": 'export { default } from "./old.js";',
      "old.js": "export default (...all) => all;",
    });
    await expect(buildFirmware(resolveProject(defaultConfig(), { root }))).rejects.toThrow(
      /old.js is not TypeScript/,
    );
  });
});
