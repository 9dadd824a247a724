import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ping } from "../../src/devices/sonar/echo.js";
import { loadRoom } from "../../src/node/desk/rooms.js";
import { Chassis } from "../../src/world/chassis.js";
import { degrees, distance, radians } from "../../src/world/geometry.js";
import { Obstacles } from "../../src/world/obstacles.js";
import { Random } from "../../src/world/random.js";
import { parseRoom } from "../../src/world/room-file.js";
import { randomStart, statedStart } from "../../src/world/start-pose.js";

const BODY = {
  radiusMm: 80,
  wheelBaseMm: 130,
  topSpeedMmPerSecond: 400,
  motorLagMs: 100,
  deadBandPercent: 0,
  slipPercent: 0,
};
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

describe("a wheel", () => {
  function driven(body, left, right, seed = 1) {
    const pose = { x: 10000, y: 10000, heading: 0 };
    const chassis = new Chassis(
      pose,
      { ...BODY, motorLagMs: 0, ...body },
      room(),
      new Random(seed),
    );
    chassis.motors = { left, right };
    chassis.advance(0, 1000);
    return chassis;
  }

  test("stands still within its dead band, and still reaches top speed", () => {
    const rolled = (speed) => driven({ deadBandPercent: 20 }, speed, speed).rolledMm.left;
    expect([20, -20, 60, -60, 100].map((speed) => Math.round(rolled(speed) / 10) + 0)).toEqual([
      0, 0, 20, -20, 40,
    ]);
  });

  test("that slips rolls as far as ever, while the robot goes less far and turns", () => {
    const losses = Array.from({ length: 30 }, (_, seed) => {
      const [firm, loose] = [0, 10].map((slipPercent) => driven({ slipPercent }, 100, 100, seed));
      expect(loose.rolledMm.left).toBeCloseTo(firm.rolledMm.left);
      expect(loose.turned).toBeCloseTo(loose.pose.heading);
      expect(loose.turned).not.toBeCloseTo(firm.turned, 4);
      return 1 - loose.distanceMm / firm.distanceMm;
    });
    expect(Math.min(...losses)).toBeGreaterThan(0);
    expect(Math.max(...losses)).toSatisfy((most) => most > 0.07 && most < 0.1);
  });

  test("stalls against a wall", () => {
    const robot = robotIn(room(WALL_AHEAD), 100, 100);
    robot.advance(0, 3000);
    expect((robot.rolledMm.left + robot.rolledMm.right) / 2).toBeCloseTo(420, 0);
  });
});

describe("a puck", () => {
  const pucks = (...places) =>
    `pucks: [${places.map((at, i) => `{ name: p${i}, at: [${at}], radius: 50 }`)}]\n`;

  test("is carried ahead of the robot, whose wheels roll on, and pushes another", () => {
    const obstacles = room(pucks([10200, 10020], [10400, 10020]));
    const [robot, free] = [obstacles, room()].map((each) => robotIn(each, 100, 100));
    for (const each of [robot, free]) each.advance(0, 2000);
    expect([robot.rolledMm, robot.pose]).toEqual([free.rolledMm, free.pose]);
    expect(obstacles.pucks.map(({ x }) => Math.round((x - robot.pose.x) / 10))).toEqual([13, 23]);
    expect(robot.collisions).toMatchObject([{ with: "p0" }]);
  });

  test("slides aside from a glancing push", () => {
    const obstacles = room(pucks([10200, 10100]));
    robotIn(obstacles, 100, 100).advance(0, 2000);
    expect(obstacles.pucks[0].x).toBeLessThan(10250);
    expect(obstacles.pucks[0].y).toBeGreaterThan(10120);
  });

  test("that is jammed against a wall stalls the wheels", () => {
    const robot = robotIn(room(pucks([10200, 10000]) + WALL_AHEAD), 100, 100);
    robot.advance(0, 3000);
    expect(robot.pose.x).toSatisfy((x) => x > 10309 && x <= 10320);
    expect(robot.rolledMm.left + robot.rolledMm.right).toBeCloseTo(2 * robot.distanceMm, 0);
    expect(robot.collisions).toHaveLength(1);
  });

  test("that may be touched does not hide a collision", () => {
    const post = "posts: [{ at: [10600, 10080], radius: 20 }]\ngoals: { mayTouch: p0 }";
    const robot = robotIn(room(pucks([10200, 9980]) + post), 100, 100);
    robot.advance(0, 3000);
    expect(robot.collisions).toMatchObject([{ with: "post" }]);
  });

  test("is heard by a sonar", () => {
    expect(echoes(room(pucks([10550, 10000]))).mean).toBeCloseTo(500, -0.5);
  });

  test("never enters a wall, the robot or another puck, however it is pushed", () => {
    const speed = fc.integer({ min: -30, max: 100 });
    const moves = fc.array(fc.tuple(speed, speed), { minLength: 40, maxLength: 40 });
    const crowded = parseRoom(
      "den.yaml",
      `size: [700, 700]\n${pucks([350, 350], [460, 380], [350, 500])}`,
    );
    let moved = 0;
    fc.assert(
      fc.property(moves, (commands) => {
        const obstacles = new Obstacles(crowded);
        const robot = robotIn(obstacles, 0, 0, { x: 200, y: 300, heading: 0 });
        commands.forEach(([left, right], index) => {
          robot.motors = { left, right };
          robot.advance(index * 500, (index + 1) * 500);
          const discs = [{ ...robot.pose, radius: 80 }, ...obstacles.pucks];
          const gaps = discs.flatMap((a, i) => [
            obstacles.nearestFixed(a).distance - a.radius,
            ...discs.slice(0, i).map((b) => distance(a, b) - a.radius - b.radius),
          ]);
          expect(Math.min(...gaps)).toBeGreaterThan(-1);
        });
        moved += distance(obstacles.pucks[0], crowded.pucks[0]);
      }),
      { seed: 1, numRuns: 30 },
    );
    expect(moved).toBeGreaterThan(3000);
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
