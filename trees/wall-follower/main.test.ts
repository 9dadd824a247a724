import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";

const TREE = "trees/wall-follower/main.btc";

test.each([
  [250, 50, 50],
  [300, 56, 44],
  [200, 44, 56],
  [150, 38, 62],
  [2000, 60, 40],
])("with the wall at %i mm, drives at %i and %i", async (side, left, right) => {
  const robot = await desk(TREE);
  expect(robot.set({ side }).tick().motors).toEqual({ left, right });
});

test("turns left in a corner, until the way is well clear", async () => {
  const robot = await desk(TREE);
  expect(robot.set({ front: 290 }).tick().motors).toEqual({ left: -30, right: 30 });
  expect(robot.set({ front: 450 }).tick().running).toContain("corner");
  expect(robot.set({ front: 500 }).tick().running).toContain("follow");
});

test("finds a wall and goes round the room", async () => {
  const { collisions, distanceMm } = await simulate(TREE);
  expect(collisions).toBe(0);
  expect(distanceMm).toBeGreaterThan(10_000);
});
