import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";

const TREE = "trees/pid-follower/main.btc";

test.each([
  [0, 100, 100],
  [500, 70, 100],
  [-1000, 100, 40],
])("with the line steady at %i, drives at %i and %i", async (line, left, right) => {
  const robot = await desk(TREE);
  expect(robot.set({ line }).tick(2).motors).toEqual({ left, right });
});

test("steers harder while the line is moving away", async () => {
  const robot = await desk(TREE);
  expect(robot.set({ line: [300, 500] }).tick(2).motors.left).toBe(60);
});

test("turns towards a lost line, and then waits", async () => {
  const robot = await desk(TREE);
  robot.set({ line: -1000, "line.lost": true });
  expect(robot.tick().motors).toEqual({ left: 30, right: -30 });
  expect(robot.run({ ms: 3000 }).motors).toEqual({ left: 0, right: 0 });
  expect(robot.set({ "line.lost": false }).tick().running).toContain("follow");
});

test("laps the track in under 21 s, from any start", async () => {
  const { passed, runs } = await simulate(TREE, { room: "race", runs: 3, seconds: 21 });
  expect(passed).toBe(true);
  expect(runs.map(({ lapsMs }) => lapsMs?.length)).toEqual([1, 1, 1]);
});
