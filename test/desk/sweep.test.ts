import { join } from "node:path";
import { simulate } from "espalier/testing";
import { expect, test } from "vitest";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const FILES = {
  "trees/main.btc": `param speed = 10
param kp = 0.5
param go = true
stored var place = "café"
param way = "on, and on"
tree main = ReactiveSequence {
  go && way != "back"
  Pid (error <- 2 * speed, kp <- kp, output -> effort)
  Drive (left <- effort, right <- effort)
}`,
  "hall.yaml": `size: [3000, 1000]
start: { at: [200, 500] }
places: [{ name: door, at: [700, 500], radius: 100 }]
goals: { reach: door }`,
};

async function swept(params, options = {}) {
  const tree = join(folderWith(FILES), "trees/main.btc");
  return (await simulate(tree, { params, seconds: 1.1, ...options })).runs;
}

test("each combination is run, and its values reach the tree", async () => {
  const runs = await swept({ speed: [20, 50], kp: [0.25, 1], go: true });
  expect(runs.map(({ params, distanceMm }) => [params, Math.round(distanceMm / 40)])).toEqual([
    [{ speed: 20, kp: 0.25, go: true }, 1],
    [{ speed: 20, kp: 1, go: true }, 4],
    [{ speed: 50, kp: 0.25, go: true }, 3],
    [{ speed: 50, kp: 1, go: true }, 10],
  ]);
});

test("every value meets the same seeds and starts", async () => {
  const runs = await swept({ way: ["back", "on, and on"] }, { runs: 2 });
  expect(runs.map(({ seed, distanceMm }) => [seed, distanceMm > 0])).toEqual([
    [1, false],
    [2, false],
    [1, true],
    [2, true],
  ]);
  expect(runs[2].start).toEqual(runs[0].start);
});

test.each([
  ["speed", "-1..1", [-1, 0, 1]],
  ["speed", "10..35:10, 99", [10, 20, 30, 99]],
  ["kp", "0.1..0.3:0.1", [0.1, 0.2, 0.3]],
  ["kp", 0.1 + 0.2, [0.3]],
  ["place", "café,back", ["café", "back"]],
  ["go", "true,false", [true, false]],
])("%s=%s is %j", async (name, text, values) => {
  const runs = await swept({ [name]: text }, { seconds: 0.02 });
  expect(runs.map(({ params }) => params[name])).toEqual(values);
});

test.each([
  [{ sped: 1 }, "There is no param called `sped`. Did you mean `speed`?"],
  [{ effort: 1 }, "There is no param called `effort`"],
  [{ speed: 1.5 }, "`speed` takes a whole number of 32 bits, not `1.5`"],
  [{ speed: "1," }, "not ``"],
  [{ speed: [] }, "empty list"],
  [{ speed: null }, "not `null`"],
  [{ go: 1 }, "`go` takes one of false, true"],
  [{ kp: "0.1..0.5" }, "LOW..HIGH:STEP"],
  [{ speed: "5..1" }, "is no range"],
  [{ speed: "1..5:0" }, "is no range"],
  [{ speed: "0..2000000000" }, "1000 at most"],
  [{ speed: "1..100", kp: "1..100" }, "10000 combinations"],
  [["speed=1"], "takes values by name"],
])("%j is refused", async (params, message) => {
  await expect(swept(params)).rejects.toThrow(message);
});

test("the command gives each value a line, and shows the first run that failed", async () => {
  const cwd = folderWith(FILES);
  const sim = (...more) =>
    espalier(["sim", "--room", "hall.yaml", "--seconds", "3", ...more], { cwd });
  const { code, stdout, stderr } = await sim("--param", "speed=100,20", "--param", "kp=0.5");
  expect(code).toBe(1);
  expect(stdout.split("\n").slice(1)).toEqual([
    expect.stringMatching(
      /^ {2}speed=100 kp=0.5 {2}✓ 1 goal met, no collisions; 1.2 m; done after 1.1\d s$/,
    ),
    expect.stringMatching(/^ {2}speed=20 kp=0.5 {3}✗ 1 of 1 goal missed/),
    "",
  ]);
  expect(stderr).toContain("--param speed=20 --param kp=0.5 --html");
  const saved = await sim("--param", "speed=100,20", "--html", "run.html");
  expect(saved.stderr).toContain("Wrote the run with seed 1, speed=20 to");
  expect((await sim("--param", "speed = 100")).code).toBe(0);
  expect((await sim("--param", "speed")).stderr).toContain("Write it as NAME=VALUE");
  expect((await sim("--param", "speed=1", "--param", "speed=2")).stderr).toContain("twice");
});
