import { join } from "node:path";
import { desk, simulate } from "espalier/testing";
import { describe, expect, test } from "vitest";
import { filmRun, runTrial } from "../../src/desk/simulation/trial.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { defaultConfig } from "../../src/robot/project.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const CONFIG = `export default ${JSON.stringify(defaultConfig())}`;

/** A project whose one leaf drives at this speed. Gives its tree. */
function driving(speed: string, files: Record<string, string> = {}): string {
  const folder = folderWith({
    "espalier.config.ts": CONFIG,
    "main.btc": "tree main = Go",
    "kept.ts": "export const kept = { speed: 0 };",
    "kept.json": '{ "speed": 0 }',
    "leaves.ts": `import { action, RUNNING } from "espalier";
      import { kept } from "./kept.js";
      import json from "./kept.json";
      let own = 0;
      export const Go = action({
        drives: true,
        tick: ({ drive, robot }) => (drive(Math.min(100, ${speed}), 0), RUNNING),
      });`,
    ...files,
  });
  return join(folder, "main.btc");
}

const COUNTING = "let count = 0; export default () => ({ next: () => ++count });";

describe.each<[string, string, Record<string, string>?]>([
  ["a variable of its module", "++own"],
  ["a module that it imports", "++kept.speed"],
  ["a JSON file", "++json.speed"],
  ["robot.ts", "robot.next()", { "robot.ts": COUNTING }],
  ["robot.sim.ts", "robot.next()", { "robot.ts": COUNTING, "robot.sim.ts": COUNTING }],
  ["Math.random", "Math.floor(100 * Math.random())"],
])("with a leaf that uses %s", (_, speed, files) => {
  const options = { seconds: 1, runs: 3 };

  test("each of several runs is the run that its seed gives alone", async () => {
    const tree = driving(speed, files);
    const { runs } = await simulate(tree, options);
    expect(runs[2].distanceMm).toBeGreaterThan(0);
    expect((await simulate(tree, { ...options, runs: 1, seed: 3 })).runs).toEqual([runs[2]]);
  });

  test("the page shows the run that was reported", async () => {
    const trial = await planTrial(driving(speed, files), options);
    const { x, y } = runTrial(trial).runs[0].end;
    expect(filmRun(trial, 1).frames.at(-1)!.pose).toMatchObject({ x, y });
  });
});

test("Math.random is the real one again after a run", async () => {
  const real = Math.random;
  await simulate(driving("1"), { seconds: 1 });
  expect(Math.random).toBe(real);
});

test("robot.sim.ts shares its imports with the leaves, as robot.ts does on a board", async () => {
  const sim = 'import { kept } from "./kept.js"; export default () => ((kept.speed = 40), {});';
  const tree = driving("kept.speed", { "robot.ts": COUNTING, "robot.sim.ts": sim });
  expect(filmRun(await planTrial(tree, { seconds: 1 }), 1).frames[0].motors.left).toBe(40);
});

test("desks share no module's state", async () => {
  const tree = driving("++own + ++kept.speed + ++json.speed");
  const [first, second] = [await desk(tree), await desk(tree)];
  expect([first.tick(5).motors.left, second.tick().motors.left]).toEqual([15, 3]);
});

describe("a leaf that never returns", () => {
  const hanging = (leaf: string) =>
    folderWith({
      "espalier.config.ts": CONFIG,
      "leaves.ts": `export const Spin = ${leaf};`,
      "trees/main.btc": "tree main = Sequence {\n  Wait (ms <- 100)\n  Spin\n}",
    });

  test.each([[[]], [["--json", "--runs", "1000"]]])("ends sim %j, and is named", async (flags) => {
    const cwd = hanging("{ test() { for (;;) try { for (;;); } catch {} } }");
    expect(await espalier(["sim", ...flags], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /main.btc:3:3: `Spin` failed: it did not return within 2 s, at 0.12 s with seed 1\./,
      ),
    });
  });

  test("from its setup makes simulate() throw", async () => {
    const cwd = hanging("{ setup() { for (;;); }, test: () => true }");
    await expect(simulate(join(cwd, "trees/main.btc"))).rejects.toThrow(/`setup`.* did not return/);
  });

  test("is not what one late answer means, as after Ctrl-Z", async () => {
    const trial = await planTrial(driving("++own"), { seconds: 1 });
    const calm = runTrial(trial);
    for (const late of [0, 1]) {
      let calls = 0;
      const finishesWithin = (_: number, work: () => void) => (work(), calls++ !== late);
      expect(runTrial({ ...trial, finishesWithin })).toEqual(calm);
      expect(calls).toBeGreaterThan(late + 1);
    }
  });
});
