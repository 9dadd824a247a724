import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";

const TREE = "trees/line-follower/main.btc";

test.each([
  [true, true, 45, 45],
  [true, false, 15, 45],
  [false, true, 45, 15],
])(
  "with the sensors at %s and %s, drives at %i and %i",
  async (lineLeft, lineRight, left, right) => {
    const robot = await desk(TREE);
    expect(robot.set({ lineLeft, lineRight }).tick().motors).toEqual({ left, right });
  },
);

test("looks for lost tape where it last was, then the other way, then waits", async () => {
  const robot = await desk(TREE);
  robot.set({ lineRight: [true, false] }).tick(2);
  expect(robot.motors).toEqual({ left: 20, right: -20 });
  expect(robot.run({ ms: 1000 }).motors).toEqual({ left: -20, right: 20 });
  expect(robot.run({ ms: 10_000 }).motors).toEqual({ left: 0, right: 0 });
  expect(robot.set({ lineLeft: true, lineRight: true }).tick().running).toContain("straight");
});

test("keeps to the track from any start", async () => {
  const { runs } = await simulate(TREE, { room: "track", runs: 3 });
  for (const { distanceMm } of runs) expect(distanceMm).toBeGreaterThan(9000);
});
