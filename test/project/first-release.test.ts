import { spawn } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/node/package-path.js";
import { espalier, finished } from "../support/command.js";
import { folderWith } from "../support/folders.js";

/** A copy of the project, with today's Espalier installed in it. */
function installed(): string {
  const cwd = folderWith({ "package.json": '{ "type": "module" }' });
  cpSync(packagePath("test/fixtures/first-release/project"), cwd, { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packagePath(), join(cwd, "node_modules/espalier"), "junction");
  symlinkSync(packagePath("node_modules/vitest"), join(cwd, "node_modules/vitest"), "junction");
  return cwd;
}

const run = (cwd, script, ...args) =>
  finished(
    spawn(process.execPath, [packagePath("node_modules", script), ...args], {
      cwd,
      env: { PATH: process.env.PATH, NO_COLOR: "1" },
    }),
  );

describe("a project from the first release", () => {
  test("checks and builds", async () => {
    const cwd = installed();
    expect(await espalier(["check", "trees/main.btc", "trees/wander.btc"], { cwd })).toMatchObject({
      code: 0,
      stdout: "Checked 2 files: no errors, no warnings.\n",
    });
    expect(await espalier(["build"], { cwd })).toMatchObject({ code: 0 });
  });

  test("passes its own tests", async () => {
    expect(await run(installed(), "vitest/vitest.mjs", "run", "--no-cache")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Tests +\d+ passed/),
    });
  });

  test("keeps its types", async () => {
    expect(await run(installed(), "typescript/bin/tsc")).toMatchObject({ code: 0, stdout: "" });
  });

  test("drives round its room as it did then", async () => {
    const cwd = installed();
    const args = "sim trees/wander.btc --room den.yaml --seconds 20 --runs 2 --json".split(" ");
    expect(JSON.parse((await espalier(args, { cwd })).stdout)).toMatchObject(
      JSON.parse(readFileSync(join(cwd, "sim.json"), "utf8")),
    );
  });

  test("replays its recording, tick for tick", async () => {
    const cwd = installed();
    expect(await espalier(["replay", "run.jsonl", "trees/wander.btc"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Replayed 58 ticks.*does what the robot did in every/s),
    });
  });
});
