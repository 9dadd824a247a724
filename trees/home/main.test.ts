import { desk, simulate } from "espalier/testing";
import { expect, test } from "vitest";
import type { HomeRobot } from "./robot.js";

const TREE = "trees/home/main.btc";
const MOVING = { left: 45, right: 45 };
const STILL = { left: 0, right: 0 };

async function atHome() {
  const home = { atKitchen: false, childMm: 9000, chiming: false };
  const robot = await desk<HomeRobot>(TREE, {
    extension: {
      atKitchen: () => home.atKitchen,
      childMm: () => home.childMm,
      chime: (on) => (home.chiming = on),
    },
  });
  return { home, robot: robot.set({ lineLeft: true, lineRight: true }) };
}

test("stops for a child under 2 m, until the child is 2.5 m away", async () => {
  const { home, robot } = await atHome();
  for (const [childMm, motors] of [
    [2000, MOVING],
    [1999, STILL],
    [2499, STILL],
    [2500, MOVING],
    [2200, MOVING],
  ] as const) {
    home.childMm = childMm;
    expect(robot.tick().motors, `at ${childMm} mm`).toEqual(motors);
  }
});

test("chimes for a second in the kitchen, and is done", async () => {
  const { home, robot } = await atHome();
  robot.run({ ms: 500 });
  home.atKitchen = true;
  expect(robot.run({ ms: 900 }).motors).toEqual(STILL);
  expect(home.chiming).toBe(true);
  expect(robot.run({ ms: 200 }).stopped).toBe(true);
  expect(home.chiming).toBe(false);
});

test("needs no mock of the robot if its leaves are stubbed", async () => {
  const robot = await desk(TREE, {
    stubs: { AtKitchen: false, FindChild: { result: "success", outputs: { mm: 1500 } } },
  });
  expect(robot.tick().running).toContain("giveWay");
});

test("gets to the kitchen of a flat with a child in it", async () => {
  const [run] = (await simulate(TREE, { room: "trees/home/flat.yaml", seconds: 120 })).runs;
  expect(run).toMatchObject({ collisions: 0, fault: undefined });
  expect(run.ms).toBeLessThan(120_000);
  expect(Math.hypot(run.end.x - 7000, run.end.y - 3600)).toBeLessThan(400);
});
