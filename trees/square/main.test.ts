import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";

const TREE = "trees/square/main.btc";

test("turns at the end of the first side", async () => {
  const robot = await desk(TREE);
  robot.run({ until: () => robot.running.includes("corner"), ms: 4000 });
  robot.expect({ values: { "pose.x": 500, "pose.y": 0, "pose.heading": 0 } });
});

test("gives up if something holds it back", async () => {
  const robot = await desk(TREE);
  robot.run({ ms: 1000 }).stall().run({ ms: 600 });
  expect(robot.stopped).toBe(true);
});

test("ends where it began, though its motors differ", async () => {
  const [{ start, end, distanceMm }] = (await simulate(TREE)).runs;
  expect(distanceMm).toBeGreaterThan(1990);
  expect(Math.hypot(end.x - start.x, end.y - start.y)).toBeLessThan(4);
});
