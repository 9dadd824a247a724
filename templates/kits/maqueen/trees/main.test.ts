import { desk } from "espalier/testing";
import { expect, test } from "vitest";

test("steers towards the line", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ "line.lost": false, line: 0 }).tick();
  expect(robot.motors).toEqual({ left: 40, right: 40 });
  robot.set({ line: 1000 }).tick();
  expect(robot.motors).toEqual({ left: 0, right: 80 });
});

test("hoots as it backs away from a wall", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ front: 100 }).tick();
  robot.expect({ motors: { left: -40, right: -40 }, values: { horn: 880, lamp: true } });
  robot.run({ ms: 400 });
  robot.expect({ motors: { left: 40, right: -40 }, values: { horn: 0, lamp: false } });
});
