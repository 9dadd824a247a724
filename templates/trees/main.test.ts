import { desk } from "espalier/testing";
import { expect, test } from "vitest";

test("cruises, and slows as a wall comes near", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ front: 2000 }).run({ ms: 100 });
  expect(robot.motors).toEqual({ left: 70, right: 70 });
  robot.set({ front: 400 }).tick();
  expect(robot.motors).toEqual({ left: 50, right: 50 });
});

test("backs away from a wall, then turns", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ front: 150 }).tick();
  expect(robot.motors).toEqual({ left: -50, right: -50 });
  robot.run({ ms: 400 });
  expect(robot.motors).toEqual({ left: 60, right: -60 });
});
