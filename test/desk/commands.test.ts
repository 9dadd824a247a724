import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, test } from "vitest";
import { TerminalRun } from "../../src/cli/terminal/simulation.js";
import { builtInRooms } from "../../src/node/desk/rooms.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const AVOIDER = "trees/avoider/main.btc";
const RECKLESS = { "trees/main.btc": "tree main = Drive (left <- 100, right <- 100)" };

describe("espalier sim", () => {
  test("as `npm start` runs it, piped, prints the room and a verdict in plain text", async () => {
    const { start } = JSON.parse(readFileSync("package.json", "utf8")).scripts;
    const { code, stdout, stderr } = await espalier(start.split(" ").slice(2));
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toBe(stripVTControlCharacters(stdout));
    expect(stdout).toMatch(/^⡏⠉+.*\n✓ no collisions in living-room: 1\d\.\d m in 60 s, seed 1\n$/s);
  });

  test("fails on a collision, and says where it was and how to see it", async () => {
    const { code, stdout, stderr } = await espalier(["sim", "--runs", "2", "--seed", "5"], {
      cwd: folderWith(RECKLESS),
    });
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /^✗ 2 collisions in empty: .*\n {2}seed 5: at [\d.]+ s, hit the wall at \[\d+, \d+\]/,
    );
    expect(stderr).toContain("--runs 1 --seed 5 --html");
  });

  test("prints totals as JSON alone, and writes a page", async () => {
    const cwd = folderWith(RECKLESS);
    const { stdout } = await espalier(["sim", "--runs", "2", "--json", "--html", "my run.html"], {
      cwd,
    });
    const { collisions, distanceMm, runs } = JSON.parse(stdout);
    expect(collisions).toBeGreaterThanOrEqual(2);
    expect(collisions).toBe(runs[0].collisions + runs[1].collisions);
    expect(distanceMm).toBe(runs[0].distanceMm + runs[1].distanceMm);
    expect(readFileSync(join(cwd, "my run.html"), "utf8")).toMatch(/^<!doctype html>/);
  });

  test("fails on a fault, with its line", async () => {
    const { code, stdout } = await espalier(["sim", "trees/home/main.btc", "--room", "track"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /main.btc:9:9: `AtKitchen` failed: the room track has no place called `kitchen`/,
    );
  });

  test("refuses a number with a unit as a usage error", async () => {
    const { code, stderr } = await espalier(["sim", AVOIDER, "--seconds", "60s"]);
    expect(code).toBe(2);
    expect(stderr).toContain("with no unit");
  });

  test("does not take a tree for the page to write", async () => {
    const cwd = folderWith(RECKLESS);
    expect((await espalier(["sim", "--html", "trees/main.btc"], { cwd })).code).toBe(2);
    expect(readFileSync(join(cwd, "trees/main.btc"), "utf8")).toBe(RECKLESS["trees/main.btc"]);
  });

  test("names every built-in room in its help", async () => {
    const { stdout } = await espalier(["sim", "--help"]);
    for (const name of builtInRooms()) expect(stdout).toContain(name);
  });

  test.each([
    [80, 24],
    [140, 45],
  ])("fills a terminal of %i by %i, and hands it back", async (columns, rows) => {
    const terminal = Object.assign(new PassThrough(), {
      columns,
      rows,
      isTTY: true,
      hasColors: () => true,
    });
    let written = "";
    terminal.on("data", (text) => (written += text));
    await new TerminalRun(await planTrial(AVOIDER, { seconds: 2 }), terminal).play(1000);

    const lines = stripVTControlCharacters(written.split("\x1b[H").at(-1)).split("\r\n");
    expect(lines).toHaveLength(rows);
    expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(columns);
    expect(lines.join("\n")).toMatch(/2.0 of 2 s.*► ReactiveFallback.*left motor +█+·+ +60 %/s);
    expect(written.endsWith("\x1b[?25h\x1b[?1049l")).toBe(true);
  });
});

test("espalier graph draws another robot's tree with --stubs, and only then", async () => {
  const cwd = folderWith({ "arm.btc": "tree main = Sequence {\n Grab\n Lift (mm <- 5)\n}" });
  expect((await espalier(["graph", "arm.btc"], { cwd })).code).toBe(1);
  const { stdout } = await espalier(["graph", "arm.btc", "--stubs"], { cwd });
  expect(stdout).toBe("Sequence\n├─Grab\n└─Lift (mm <- 5)\n");
});
