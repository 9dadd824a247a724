import { ESLint } from "eslint";
import { expect, test } from "vitest";
import { packagePath } from "../../src/node/package-path.js";

const eslint = new ESLint({ cwd: packagePath() });

async function complaints(file: string, code: string) {
  const [{ messages }] = await eslint.lintText(code, { filePath: packagePath(file) });
  return messages.map(({ message }) => message);
}

test.each([
  ["src/runtime/x.ts", 'import "node:fs";', "may not import"],
  ["src/runtime/x.ts", 'export type { Motor } from "../devices/motor/board.js";', "may not import"],
  ["src/language/btc/x.ts", 'import "../../compiler/check.js";', "may not import"],
  ["src/compiler/x.ts", 'await import("../runtime/machine.js");', "may not import"],
  ["src/language/x.ts", 'export type { Desk } from "../desk/desk.js";', "may not import"],
  ["src/world/x.ts", 'export type A = import("../desk/desk.js").Desk;', "may not import"],
  [
    "src/base/x.ts",
    'import type { Document } from "../language/model.js"; export type A = Document;',
    "may not import",
  ],
  ["boards/x.ts", 'export * from "../src/robot/boards.js";', "may not import"],
  ["src/devices/x/board.ts", "export const a = [...[1]];", "Spread"],
  ["src/devices/x/board.ts", "export const a = new Map();", "Map"],
  ["src/devices/x/board.ts", 'import "./device.js";', "only the runtime"],
  ["src/desk/x.ts", 'import "../views/marks.js";', "may not import"],
  ["src/link/x.ts", 'import "../node/disk.js";', "may not import"],
  ["src/runtime/x.ts", "export const a = Math.trunc(1.5);", "Math.trunc"],
  ["src/runtime/x.ts", "export const a = b; const b = 1;", "before it was defined"],
  ["src/runtime/x.ts", "export let a = 1; a += Date.now();", "after the call"],
])("%s may not hold %s", async (file, code, message) => {
  expect(await complaints(file, code)).toEqual([expect.stringContaining(message)]);
});

test("host code may use the layers below it, and all of JavaScript", async () => {
  const code = 'export type { Span } from "../base/span.js"; export const a = [...new Map()];';
  expect(await complaints("src/language/x.ts", code)).toEqual([]);
});

test.each([
  [
    "src/base/words.ts",
    'import "./errors.js";',
    "words.ts > errors.ts > diagnostics.ts > words.ts",
  ],
  ["src/base/words.ts", 'await import("./words.js");', "words.ts > words.ts"],
  [
    "src/robot/config.ts",
    'export type { Project } from "./project.js";',
    "config.ts > project.ts > config.ts",
  ],
  [
    "src/robot/config.ts",
    'export type A = import("./project.js").Project;',
    "config.ts > project.ts > config.ts",
  ],
])("%s may not close a cycle with %s", async (file, code, cycle) => {
  expect(await complaints(file, code)).toEqual([`This import closes a cycle: ${cycle}.`]);
});
