import { desk } from "espalier/testing";
import { expect, test } from "vitest";

test("drives on, and turns away from a wall", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ front: 1000 }).run({ ms: 100 });
  expect(robot.motors).toEqual({ left: 45, right: 55 });
  robot.set({ front: 150 }).tick();
  expect(robot.motors).toEqual({ left: 60, right: -60 });
});
