import { desk } from "espalier/testing";
import { expect, test } from "vitest";

test("drives on while the way is clear", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ front: 2000 }).run({ ms: 1000 });
  expect(robot.motors).toEqual({ left: 50, right: 50 });
});

test("at a wall, looks both ways and turns to where there is more room", async () => {
  const robot = await desk("trees/main.btc");
  robot.set({ front: () => (Number(robot.get("front.aim")) < 0 ? 1500 : 200) });
  robot.run({ until: () => robot.running.includes("turn"), ms: 3000 });
  expect(robot.motors).toEqual({ left: 50, right: -50 });
});
