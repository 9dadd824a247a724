import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";

const TREE = "trees/square/main.btc";

test("drives four sides and four corners, then stops for good", async () => {
  const robot = await desk(TREE);
  for (let side = 0; side < 4; side++) {
    robot.run({ until: () => robot.running.includes("side"), ms: 600 });
    expect(robot.motors).toEqual({ left: 50, right: 50 });
    robot.run({ ms: 2000 });
    expect(robot.motors).toEqual({ left: -50, right: 50 });
  }
  robot.run({ ms: 60_000 });
  expect(robot.stopped).toBe(true);
  expect(robot.motors).toEqual({ left: 0, right: 0 });
});

test("ends near where it began", async () => {
  const [{ start, end, distanceMm }] = (await simulate(TREE)).runs;
  expect(distanceMm).toBeGreaterThan(1500);
  expect(Math.hypot(end.x - start.x, end.y - start.y)).toBeLessThan(100);
});
