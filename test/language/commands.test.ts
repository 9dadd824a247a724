import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

test("fmt goes through a folder, and a broken file neither stops it nor is changed", async () => {
  const cwd = folderWith({
    "a.btc": "tree main = {",
    "lib/b.btc": "tree main=Stop",
    "node_modules/c.btc": "tree main=Stop",
  });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  expect(await espalier(["fmt", "--check", "lib"], { cwd })).toMatchObject({ code: 1 });
  expect(read("lib/b.btc")).toBe("tree main=Stop");
  const { code, stderr } = await espalier(["fmt"], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringContaining("a.btc:1:13: error")]);
  expect(["a.btc", "lib/b.btc", "node_modules/c.btc"].map(read)).toEqual([
    "tree main = {",
    "tree main = Stop\n",
    "tree main=Stop",
  ]);
  expect(await espalier(["fmt", "--check", "lib"], { cwd })).toMatchObject({ code: 0 });
});

test("convert writes or prints, and replaces no file unasked", async () => {
  const text = "tree main = Wait (ms <- 5)\n";
  const cwd = folderWith({ "a.btc": text });
  expect(await espalier(["convert", "a.btc", "-o", "a.xml"], { cwd })).toMatchObject({ code: 0 });
  expect(await espalier(["convert", "a.xml"], { cwd })).toMatchObject({ code: 0, stdout: text });
  expect(await espalier(["convert", "a.xml", "-o", "a.btc"], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--force"),
  });
});
