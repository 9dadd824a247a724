import { desk } from "espalier/testing";
import { expect, test } from "vitest";

test("turns left after half a metre", async () => {
  const robot = await desk("trees/main.btc");
  robot.run({ until: () => robot.running.includes("corner") });
  expect(robot.get("pose.x")).toBe(500);
  robot.run({ until: () => robot.running.includes("side") });
  expect(robot.get("pose.heading")).toBe(90);
});

test("backs away from a wall", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ front: 150 }).run({ ms: 500 });
  expect(robot.get("wheels.speed")).toBeLessThan(-100);
});
