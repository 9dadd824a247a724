import { join } from "node:path";
import { desk, simulate } from "espalier/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { console } from "../../src/node/console.js";
import { findBoard } from "../../src/robot/boards.js";
import type { Config } from "../../src/robot/config.js";
import { defaultConfig } from "../../src/robot/project.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";
import { guards } from "../support/suites/uploading-suite.js";

const TREE = "trees/main.btc";
const nested = (depth: number): string =>
  depth ? `Timeout (ms <- 500) { Sequence { Wait (ms <- 1)\n ${nested(depth - 1)} } }` : "Stop";

function projectWith(tree: string, board: string, changes: Partial<Config> = {}): string {
  const config = { ...defaultConfig(findBoard(board)), ...changes };
  return folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(config)}`,
    [TREE]: tree,
  });
}

function warnings(): string[] {
  const printed: string[] = [];
  const spy = vi.spyOn(console, "error").mockImplementation((text) => void printed.push(text));
  onTestFinished(() => spy.mockRestore());
  return printed;
}

const sim = (cwd: string) => espalier(["sim", "--seconds", "0.1"], { cwd });

describe.each<[string, string, string, Partial<Config>]>([
  ["bytes of the code pool", guards(200), "pico", {}],
  ["nested JavaScript calls", `tree main = ${nested(8)}`, "pico", { emitter: "js" }],
])("a tree that needs another config for more %s", (what, tree, board, changes) => {
  test("fails check, as it does build", async () => {
    const cwd = projectWith(tree, board, changes);
    const checked = await espalier(["check"], { cwd });
    const built = await espalier(["build"], { cwd });
    const figures = new RegExp(`\\d+ ${what}, and there are \\d+`).exec(built.stderr)![0];
    expect(checked).toMatchObject({ code: 1, stdout: expect.stringContaining(figures) });
    expect(checked.stdout).toMatch(/raise `pools.code`|use `emitter: "thumb"`/);
  });

  test("runs in the simulator and at the desk, with one warning", async () => {
    const cwd = projectWith(tree, board, changes);
    const warning = expect.stringMatching(new RegExp(`main.btc:\\d+:\\d+: warning: .*${what}`));
    expect(await sim(cwd)).toMatchObject({ code: 0, stderr: warning });

    const printed = warnings();
    for (let i = 0; i < 2; i++) expect((await desk(join(cwd, TREE))).tick().stopped).toBe(false);
    expect(printed.filter((text) => text.includes(what))).toEqual([warning]);
  });
});

test.each([
  ["bytes of Storage", guards(600), "original"],
  ["nested JavaScript calls", `tree main = ${nested(12)}`, "esp8266"],
])("a tree that no config could give enough %s is refused by all", async (what, tree, board) => {
  const cwd = projectWith(tree, board);
  const error = expect.stringMatching(
    new RegExp(`error: the tree does not fit .*${what}[^]*No .pools. would`),
  );
  expect(await espalier(["check"], { cwd })).toMatchObject({ code: 1, stdout: error });
  expect(await sim(cwd)).toMatchObject({ code: 1, stderr: error });
  await expect(desk(join(cwd, TREE))).rejects.toThrow(what);
  await expect(simulate(join(cwd, TREE))).rejects.toThrow(what);
});

test("with stubs, size is only warned of", async () => {
  const tree = guards(600).replace(/}\s*$/, "Unwritten\n}");
  const cwd = projectWith(tree, "original");
  expect(await espalier(["check", "--stubs"], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("warning: the tree does not fit"),
  });
  const printed = warnings();
  await desk(join(cwd, TREE), { stubs: { Unwritten: "success" } });
  expect(printed.join()).toContain("bytes of Storage");
});

test("nothing is said once the pool is raised, or where there is no config", async () => {
  const raised = projectWith(guards(200), "pico", { pools: { code: 7000 } });
  for (const cwd of [raised, folderWith({ [TREE]: guards(200) })]) {
    expect(await espalier(["check", TREE], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.not.stringContaining("does not fit"),
    });
  }
});
