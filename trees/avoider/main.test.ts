import { DEAD, desk, noisy, ramp, unreached } from "espalier/testing";
import { describe, expect, test } from "vitest";

const TREES = ["trees/avoider/main.btc", "trees/avoider/main.xml"];

const FORWARD = { left: 60, right: 60 };
const BACK = { left: -50, right: -50 };
const TURN_RIGHT = { left: 35, right: -35 };
const TURN_LEFT = { left: -35, right: 35 };

describe.each(TREES)("%s", (tree) => {
  test("cruises for as long as nothing is in range", async () => {
    const robot = await desk(tree);
    for (let second = 0; second < 10; second++) {
      expect(robot.run({ ms: 1000 }).motors).toEqual(FORWARD);
    }
  });

  test("turns on the very tick that a wall comes near", async () => {
    const robot = await desk(tree);
    robot.set({ front: ramp({ from: 800, to: 0, ms: 1600 }) });
    robot.run({ until: () => robot.motors.left !== robot.motors.right });
    expect(robot.get("front")).toBe(490);
  });

  test.each([
    [{ portside: 200 }, TURN_RIGHT],
    [{ starboard: 200 }, TURN_LEFT],
    [{ front: 200, portside: 900, starboard: 600 }, TURN_LEFT],
  ])("turns away from %j", async (readings, motors) => {
    const robot = await desk(tree);
    expect(robot.set(readings).tick().motors).toEqual(motors);
  });

  test("keeps to one way out of a corner, until there is room to spare", async () => {
    const robot = await desk(tree);
    robot.set({ front: 300, portside: 250, starboard: 400 }).tick();
    robot.set({ front: 540, portside: 400, starboard: 350 }).run({ ms: 500 });
    expect(robot.motors).toEqual(TURN_RIGHT);
    robot.set({ front: 900 }).tick(2);
    expect(robot.motors).toEqual(FORWARD);
  });

  test("backs out when turning finds no way", async () => {
    const robot = await desk(tree);
    robot.set({ front: 200 }).run({ ms: 2900 });
    expect(robot.motors).toEqual(TURN_LEFT);
    expect(robot.run({ ms: 200 }).motors).toEqual(BACK);
    expect(robot.logs).toEqual(["stuck"]);
  });

  test("backs out when the wheels turn but the wall gets no nearer", async () => {
    const robot = await desk(tree);
    robot.set({ front: noisy(900, { spread: 5 }) }).run({ ms: 1900 });
    expect(robot.motors).toEqual(FORWARD);
    expect(robot.run({ ms: 200 }).motors).toEqual(BACK);
    expect(robot.run({ ms: 1100 }).motors).toEqual(FORWARD);
  });

  test("stands still while a sonar is dead", async () => {
    const robot = await desk(tree);
    expect(robot.set({ portside: DEAD }).tick().motors).toEqual({ left: 0, right: 0 });
    expect(robot.set({ portside: 1000 }).tick().motors).toEqual(FORWARD);
  });

  test("has no node that these tests miss", () => {
    expect(unreached(tree)).toEqual([]);
  });
});
