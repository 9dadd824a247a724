import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ping } from "../../src/devices/sonar/echo.js";
import { loadRoom } from "../../src/node/desk/rooms.js";
import { Chassis } from "../../src/world/chassis.js";
import { degrees, radians } from "../../src/world/geometry.js";
import { Obstacles } from "../../src/world/obstacles.js";
import { Random } from "../../src/world/random.js";
import { parseRoom } from "../../src/world/room-file.js";
import { randomStart, statedStart } from "../../src/world/start-pose.js";

const BODY = { radiusMm: 80, wheelBaseMm: 130, topSpeedMmPerSecond: 400, motorLagMs: 100 };
const PINGS = 1000;

const room = (parts = "") =>
  new Obstacles(parseRoom("room.yaml", `size: [20000, 20000]\n${parts}`));
const WALL_AHEAD = "walls: [{ path: [[10500, 0], [10500, 20000]] }]";

function echoes(obstacles, facing = 0) {
  const random = new Random(1);
  const sonar = { x: 10000, y: 10000, heading: radians(facing) };
  const pings = Array.from({ length: PINGS }, () => ping(sonar, obstacles, random));
  const heard = pings.filter((mm) => mm !== undefined);
  const mean = heard.reduce((sum, mm) => sum + mm, 0) / heard.length;
  const variance = heard.reduce((sum, mm) => sum + (mm - mean) ** 2, 0) / heard.length;
  return { share: heard.length / PINGS, mean, deviation: Math.sqrt(variance) };
}

function robotIn(obstacles, left, right, pose = { x: 10000, y: 10000, heading: 0 }) {
  const chassis = new Chassis(pose, BODY, obstacles, new Random(1));
  chassis.motors = { left, right };
  return chassis;
}

describe("a sonar", () => {
  test("measures a wall that it faces, with noise and a few lost echoes", () => {
    const { share, mean, deviation } = echoes(room(WALL_AHEAD));
    expect(mean).toBeCloseTo(500, -0.5);
    expect(deviation).toBeCloseTo(5.5, 0);
    expect(share).toBeCloseTo(0.98, 1.5);
  });

  test("hears the nearest part of its cone, not its axis", () => {
    expect(echoes(room(WALL_AHEAD), 14).mean).toBeCloseTo(500, -0.5);
    expect(echoes(room(WALL_AHEAD), 30).mean).toBeCloseTo(500 / Math.cos(radians(15)), -0.5);
  });

  test.each([
    [34, 0.98],
    [45, 0.49],
    [-45, 0.49],
    [56, 0],
  ])("turned %i° from a wall hears %f of its pings", (facing, share) => {
    expect(echoes(room(WALL_AHEAD), facing).share).toBeCloseTo(share, 1);
  });

  test("hears a post in its cone and not one beside it", () => {
    expect(echoes(room("posts: [{ at: [11000, 10200], radius: 20 }]")).mean).toBeCloseTo(1000, -1);
    expect(echoes(room("posts: [{ at: [11000, 10300], radius: 20 }]")).share).toBe(0);
  });

  test("does not hear through a wall that sends its echo away", () => {
    const post = "posts: [{ at: [13000, 10000], radius: 100 }]\n";
    expect(echoes(room(post)).share).toBeGreaterThan(0.9);
    expect(echoes(room(`${post}walls: [{ path: [[8000, 9500], [14000, 10200]] }]`)).share).toBe(0);
  });

  test("hears the end of a wall only now and then", () => {
    const { share, mean } = echoes(room("walls: [{ path: [[10300, 10020], [15000, 10020]] }]"));
    expect(share).toBeGreaterThan(0.2);
    expect(share).toBeLessThan(0.5);
    expect(mean).toBeCloseTo(301, -0.5);
  });
});

describe("the chassis", () => {
  test("lags behind its motors, when it starts and when it stops", () => {
    const robot = robotIn(room(), 100, 100);
    robot.advance(0, 1000);
    expect(robot.distanceMm).toBeCloseTo(360, -1);
    robot.motors = { left: 0, right: 0 };
    robot.advance(1000, 2000);
    expect(robot.distanceMm).toBeCloseTo(400, -1);
  });

  test("turns left on the spot when the right wheel goes forward", () => {
    const robot = robotIn(room(), -25, 25);
    robot.advance(0, 1000);
    expect(degrees(robot.pose.heading)).toBeCloseTo(degrees((2 * 100 * 0.9) / 130), -0.5);
    expect(robot.distanceMm).toBeLessThan(2);
  });

  test("stops at a wall, and counts one collision for each time that it meets it", () => {
    const robot = robotIn(room(WALL_AHEAD), 100, 100);
    robot.advance(0, 5000);
    expect(robot.pose.x).toBeCloseTo(10420, 1);
    expect(robot.contact).toBeCloseTo(0, 0);
    expect(robot.collisions).toMatchObject([{ with: "wall", x: 10500 }]);
    robot.motors = { left: -50, right: -50 };
    robot.advance(5000, 5500);
    expect(robot.contact).toBeUndefined();
    robot.motors = { left: 50, right: 50 };
    robot.advance(5500, 7000);
    expect(robot.collisions).toHaveLength(2);
  });

  test("is hit by a mover while it stands still", () => {
    const cat =
      "movers: [{ name: cat, radius: 120, speed: 400, path: [[9000, 10000], [12000, 10000]] }]";
    const robot = robotIn(room(cat), 0, 0);
    robot.advance(0, 4000);
    expect(robot.collisions).toHaveLength(1);
    expect(robot.collisions[0].with).toBe("cat");
    expect(robot.collisions[0].ms).toBeCloseTo(2000, -2);
  });

  test("never enters anything, however it is driven", () => {
    const speed = fc.integer({ min: -100, max: 100 });
    const moves = fc.array(fc.tuple(speed, speed), { minLength: 20, maxLength: 20 });
    const obstacles = new Obstacles(loadRoom("living-room"));
    let collisions = 0;
    fc.assert(
      fc.property(fc.nat(), moves, (seed, commands) => {
        const robot = robotIn(obstacles, 0, 0, randomStart(obstacles, 80, new Random(seed)));
        commands.forEach(([left, right], index) => {
          robot.motors = { left, right };
          robot.advance(index * 2000, (index + 1) * 2000);
          expect(obstacles.inTheWay(robot.pose, 79)).toBeUndefined();
        });
        collisions += robot.collisions.length;
      }),
      { seed: 1, numRuns: 30 },
    );
    expect(collisions).toBeGreaterThan(10);
  });
});

describe("a start", () => {
  test("inside a box is refused by name", () => {
    const obstacles = room("boxes: [{ name: bed, at: [10000, 10000], size: [2000, 2000] }]");
    expect(() => statedStart(obstacles, 80)).toThrow(/\[10000, 10000\]: the bed is in the way/);
  });

  test("at random is refused where there is no space", () => {
    const cupboard = new Obstacles(parseRoom("cupboard.yaml", "size: [400, 400]"));
    expect(() => randomStart(cupboard, 80, new Random(1))).toThrow(/too crowded/);
  });
});
