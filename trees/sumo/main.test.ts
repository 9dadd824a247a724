import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";

const TREE = "trees/sumo/main.btc";

test("turns until it sees its rival, veers towards it, and charges", async () => {
  const robot = await desk(TREE);
  expect(robot.tick().motors).toEqual({ left: -25, right: 25 });
  expect(robot.set({ eyeRight: 600 }).tick().motors).toEqual({ left: 70, right: 50 });
  expect(robot.set({ eyeLeft: 600 }).tick().motors).toEqual({ left: 100, right: 100 });
});

test("looks for a lost rival on the side where it last was", async () => {
  const robot = await desk(TREE);
  expect(robot.set({ eyeRight: [600, 4000] }).tick(2).motors).toEqual({ left: 25, right: -25 });
});

test("the edge ends a charge, and it turns away from the edge", async () => {
  const robot = await desk(TREE);
  robot.set({ eyeLeft: 30, eyeRight: 30 }).tick();
  expect(robot.set({ edgeLeft: [true, false] }).tick().motors).toEqual({ left: -80, right: -80 });
  expect(robot.run({ ms: 600 }).motors).toEqual({ left: 60, right: -60 });
});

test("wins from any start, and stays in the ring", async () => {
  const { runs } = await simulate(TREE, { room: "ring", runs: 30, seconds: 30 });
  expect(runs.filter(({ passed }) => !passed).map(({ goals }) => goals)).toEqual([]);
  expect(runs[0].goals).toHaveLength(2);
});
