import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatDiagnostic } from "../../src/base/diagnostics.js";
import { buildToFit } from "../../src/node/build/build.js";
import { simulate } from "../../src/node/desk/simulate.js";
import { initProject } from "../../src/node/init/init.js";
import { loadProject } from "../../src/node/project.js";
import { BOARDS, DEFAULT_BOARD, findBoard } from "../../src/robot/boards.js";
import { buildTree } from "../../src/robot/built-tree.js";
import { defaultConfig } from "../../src/robot/project.js";
import { folderWith } from "../support/folders.js";

const read = (folder: string, name: string) => readFileSync(join(folder, name), "utf8");

test.each(BOARDS)("a new $id project loads, with that board's wiring and a leaf", async (board) => {
  const folder = join(folderWith(), "new", "robot");
  initProject(folder, board);
  const { config, shape } = await loadProject({ from: folder });
  expect(config).toMatchObject(defaultConfig(board));
  expect([...shape.leaves.keys()]).toEqual(["Cruise"]);
});

test.each(["puck", "esp8266"])("a new project fits the %s, and keeps off the walls", async (id) => {
  const folder = folderWith();
  initProject(folder, findBoard(id));
  const project = await loadProject({ from: folder });
  const tree = buildTree(project);
  expect(tree.compiled.warnings).toEqual([]);
  expect((await buildToFit(project, tree)).size).toBeGreaterThan(0);
  expect(await simulate(project.config.tree, { runs: 3 })).toMatchObject({ collisions: 0 });
});

test("a new project does not ask the registry for Espalier", () => {
  const folder = folderWith();
  initProject(folder, DEFAULT_BOARD);
  expect(JSON.parse(read(folder, "package.json")).devDependencies.espalier).toMatch(/^file:/);
  expect(readdirSync(join(folder, "node_modules/.bin")).join()).toMatch(/espalier.*vitest/);
});

test.each([
  [{ "trees/main.btc": "mine" }, "has trees/main.btc already, so nothing was written"],
  [{ "package.json": "{" }, "Cannot read"],
])("nothing is written to a folder that holds %j", (files, message) => {
  const folder = folderWith(files);
  const before = readdirSync(folder, { recursive: true });
  expect(() => initProject(folder, DEFAULT_BOARD)).toThrow(message);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

test("a user's own settings are kept, and package.json only gains what it lacks", () => {
  const mine = {
    name: "mine",
    scripts: { test: "jest" },
    dependencies: { espalier: "file:a.tgz" },
  };
  const folder = folderWith({ "tsconfig.json": "{}", "package.json": JSON.stringify(mine) });
  expect(initProject(folder, DEFAULT_BOARD).kept).toEqual(["tsconfig.json"]);
  expect(read(folder, "tsconfig.json")).toBe("{}");
  expect(JSON.parse(read(folder, "package.json"))).toEqual({
    ...mine,
    scripts: { test: "jest", check: "espalier check trees/main.btc" },
    devDependencies: { vitest: expect.any(String) },
  });
});

test("the editor's task understands the checker's lines, Windows paths included", () => {
  const folder = folderWith();
  initProject(folder, DEFAULT_BOARD);
  const { pattern } = JSON.parse(read(folder, ".vscode/tasks.json")).tasks[0].problemMatcher;
  const span = { file: String.raw`C:\My robot\main.btc`, line: 3, column: 7, length: 1 };
  const line = formatDiagnostic(
    { severity: "error", code: "x", message: "No: 1:2", span },
    new Map(),
  );
  const match = new RegExp(pattern.regexp).exec(line)!;
  const parts = ["file", "line", "column", "severity", "message"].map((key) => match[pattern[key]]);
  expect(parts).toEqual([span.file, "3", "7", "error", "No: 1:2"]);
});
