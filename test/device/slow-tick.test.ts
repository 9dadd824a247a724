import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { isCramped } from "../../src/chips/board.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject, resolveProject } from "../../src/node/project.js";
import { BOARDS, findBoard } from "../../src/robot/boards.js";
import { buildTree } from "../../src/robot/built-tree.js";
import type { Config } from "../../src/robot/config.js";
import { defaultConfig } from "../../src/robot/project.js";
import { refuseSlowTick, slowTickWarnings } from "../../src/robot/slow-tick.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import * as initLeaves from "../../templates/leaves.js";

const repeat = (times: number, body = "x = x + 1", node = "RepeatUntilFailure (num_cycles") =>
  `${node} <- ${times}, yield <- false) { ${body} }`;
const forever = (body: string) => `var x = 0\ntree main = Forever {\n  ${body}\n}\n`;

function judge(body: string, id = "rp2040", changes: Partial<Config> = { emitter: "js" }) {
  const config = { ...defaultConfig(findBoard(id)), ...changes };
  const project = resolveProject(config, { root: "no such folder" });
  const tree = buildTree(project, "main.btc", { text: forever(body) });
  refuseSlowTick(project, tree);
  return slowTickWarnings(project, tree).map(({ span, message }) => `${span.line}: ${message}`);
}

describe("a loop that must outlast the watchdog", () => {
  test.each(BOARDS.filter(({ watchdog }) => watchdog))("is refused on $id", ({ id }) => {
    expect(() => judge(repeat(20000), id)).toThrow(
      /^main.btc:3:3: error: 20000 rounds in one tick would take an estimated [\d.]+ s[^]*leave out `yield <- false`/,
    );
  });

  test("is refused when it is made of short loops", () => {
    expect(() => judge(repeat(150, repeat(150)))).toThrow("main.btc:3:3: error: 150 rounds");
  });

  test("is blamed, and not a loop round it that may end early", () => {
    const outer = repeat(2, `Sequence {\nx < 5\n${repeat(15000)} }`);
    expect(() => judge(outer)).toThrow("main.btc:5:1: error: 15000 rounds");
  });

  test("is quick enough as Thumb code", () => {
    expect(judge(repeat(20000), "rp2040", {})).toEqual([]);
  });
});

describe("a tick that may be slow gets only a warning", () => {
  const retry = "RetryUntilSuccessful (num_attempts";
  test.each<[string, ...Parameters<typeof judge>]>([
    ["if the loop may fail early", repeat(20000, "Sequence { x = x + 1\n x < 5 }")],
    ["if it may succeed early", repeat(20000, "front > 100", retry)],
    ["if its child takes time", repeat(5000, "Wait (ms <- 100)")],
    ["if it is near the watchdog's limit", repeat(4000)],
    ["with no watchdog", repeat(20000), "esp8266"],
    [
      "on a board whose speed is unknown",
      repeat(20000),
      "rp2040",
      { emitter: "js", board: { like: "rp2040", name: "Mine" } },
    ],
  ])("%s", (_, ...given) => {
    expect(judge(...given).join()).toMatch(/^3: \d+ rounds in one tick could take an estimated/);
  });

  test("as Thumb code too", () => {
    expect(judge(repeat(50000, "x = x * x % 1000 + x / 7"), "puck", {}).join()).toContain("blind");
  });

  test("at the root, if no loop is the cause", () => {
    const row = Array.from({ length: 500 }, () => "x = abs(x % 7)").join("\n");
    expect(judge(`Sequence { ${row} }`, "puck").join()).toMatch(/^2: one tick could take/);
  });

  test("by the board's clock", () => {
    expect([judge(repeat(300), "esp32").length, judge(repeat(300), "puck").length]).toEqual([0, 1]);
  });
});

describe.each(BOARDS)("on $id there is no warning, with either emitter, for", (board) => {
  const emitters = board.thumb ? (["js", "thumb"] as const) : (["js"] as const);

  test("the tree from `init`", () => {
    const file = packagePath(`templates/${isCramped(board) ? "small/" : ""}trees/main.btc`);
    for (const emitter of emitters) {
      const project = resolveProject({ ...defaultConfig(board), emitter }, { leaves: initLeaves });
      expect(slowTickWarnings(project, buildTree(project, file))).toEqual([]);
    }
  });

  test.each(readdirSync(packagePath("trees")).filter((name) => name !== "rooms"))(
    "the example %s",
    async (name) => {
      const example = await loadProject({ from: join(packagePath("trees"), name) });
      for (const emitter of emitters) {
        const project = { ...example, board, config: { ...example.config, emitter } };
        expect(slowTickWarnings(project, buildTree(project))).toEqual([]);
      }
    },
  );
});

describe("the command", () => {
  const config = { ...defaultConfig(findBoard("rp2040")), emitter: "js", tree: "main.btc" };
  const projectWith = (body: string) => ({
    cwd: folderWith({
      "espalier.config.ts": `export default ${JSON.stringify(config)}`,
      "main.btc": forever(body),
    }),
  });

  test.each([["build"], ["flash", "--port", "none"], ["upload", "--port", "none"]])(
    "`%s` refuses",
    async (...args) => {
      const { code, stderr } = await espalier(args, projectWith(repeat(20000)));
      expect([code, stderr]).toEqual([1, expect.stringContaining("main.btc:3:3: error: 20000")]);
    },
  );

  test("`build` warns, and builds", async () => {
    const { code, stderr } = await espalier(["build"], projectWith(repeat(1000)));
    expect([code, stderr]).toEqual([0, expect.stringContaining("main.btc:3:3: warning: 1000")]);
  });
});
