import { join } from "node:path";
import { simulate } from "espalier/testing";
import { describe, expect, test } from "vitest";
import { filmRun } from "../../src/desk/simulation/trial.js";
import { loadRoom } from "../../src/node/desk/rooms.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { defaultConfig } from "../../src/robot/project.js";
import { circle } from "../../src/world/geometry.js";
import { LapTimer } from "../../src/world/line.js";
import { espalier } from "../support/command.js";
import { folderWith } from "../support/folders.js";

const STRAIGHT = "tree main = Drive (left <- 100, right <- 100)";
const STILL = "tree main = Stop";
/** At 300 mm a second, round a circle whose radius is 195 mm. */
const CIRCLING = "tree main = Drive (left <- 50, right <- 100)";

/** The robot starts at [1000, 2000], and faces along x. */
function project(tree, room, config = {}) {
  return folderWith({
    "espalier.config.ts": `export default ${JSON.stringify({ ...defaultConfig(), ...config })}`,
    "trees/main.btc": tree,
    "room.yaml": `size: [4000, 4000]\nstart: { at: [1000, 2000] }\n${room}`,
  });
}

function planned(tree, room, { config = {}, ...options } = {}) {
  const folder = project(tree, room, config);
  const all = { room: join(folder, "room.yaml"), seconds: 5, ...options };
  return [join(folder, "trees/main.btc"), all] as const;
}

const run = async (...given) => (await simulate(...planned(...given))).runs[0];
const near = (value, within) => expect.toSatisfy((seen) => Math.abs(seen - value) <= within);

const PLACES = `places:
  - { name: mat, at: [1600, 2000], radius: 100 }
  - { name: dock, at: [2400, 2000], radius: 100 }
  - { name: bed, at: [2000, 3000], radius: 100 }\n`;
const RING = "rings: [{ name: ring, at: [1200, 2000], radius: 600 }]\n";
const BALL = "pucks: [{ name: ball, at: [1400, 2000], radius: 50 }]\n";

describe("reaching", () => {
  test("is met at the place's edge, even with ticks so slow that none falls inside it", async () => {
    const room = `places: [{ name: dot, at: [1460, 2000], radius: 30 }]\ngoals: { reach: dot }`;
    expect(await run(STRAIGHT, room, { config: { tickMs: 500 } })).toMatchObject({
      passed: true,
      goals: [{ goal: "reach the dot", met: true, ms: near(500 + 80 + 430 / 0.4, 40) }],
    });
  });

  test("goes in order, and says how near a miss was", async () => {
    const goals = async (list) => (await run(STRAIGHT, `${PLACES}goals: { reach: ${list} }`)).goals;
    expect(await goals("[mat, dock]")).toMatchObject([{ met: true }, { met: true }]);
    expect(await goals("[dock, mat]")).toMatchObject([{ met: true }, { met: false, ms: 5000 }]);
    expect(await goals("[bed, mat]")).toMatchObject([
      { why: expect.stringMatching(/^it came no nearer than (8[3-9]|9[0-7])\d mm$/) },
      { why: "the bed comes first" },
    ]);
  });

  test("must be in time", async () => {
    const { goals } = await run(STRAIGHT, `${PLACES}goals: { reach: [mat, dock], within: 2 }`);
    expect(goals).toMatchObject([
      { met: true },
      { met: false, ms: near(2000, 20), why: expect.stringContaining("time was up") },
    ]);
  });

  test("has all the time that the room allows, unless the run's length is given", async () => {
    const tree = `tree main = Sequence { Wait (ms <- 61s) ${STRAIGHT.split(" = ")[1]} }`;
    const room = `${PLACES}goals: { reach: mat, within: 64 }`;
    expect(await run(tree, room, { seconds: undefined })).toMatchObject({
      passed: true,
      ms: 64_000,
    });
    expect(await run(tree, room)).toMatchObject({ passed: false, ms: 5000 });
  });

  test("is missed by a tree that finishes short of it", async () => {
    const tree = "tree main = Drive (left <- 50, right <- 50, ms <- 500)";
    const ended = await run(tree, `${PLACES}goals: { reach: dock }`, { config: { once: true } });
    expect(ended).toMatchObject({ passed: false, ms: near(900, 100), goals: [{ met: false }] });
  });
});

describe("a ring", () => {
  const ROOM = `${RING}goals: { stayIn: ring }`;

  test("fails a robot that leaves it, in the text, the exit code, the JSON and the film", async () => {
    const cwd = project(STRAIGHT, ROOM);
    const args = ["sim", "--room", "room.yaml", "--seconds", "3"];
    const { code, stdout } = await espalier(args, { cwd });
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /✗ 1 of 1 goal missed, no collisions in room: .*\n {2}at 2\.\d\d s, missed the goal to stay in the ring: it was outside, at \[180\d, \d+\]\n$/,
    );
    const json = await espalier([...args, "--json"], { cwd });
    expect(json.code).toBe(1);
    expect(JSON.parse(json.stdout)).toMatchObject({ version: 1, passed: false, missedGoals: 1 });

    const { frames, notes } = filmRun(await planTrial(...planned(STRAIGHT, ROOM)), 1);
    const miss = frames.find(({ events }) => events?.some(({ kind }) => kind === "miss"));
    expect(notes).toMatchObject([{ tone: "bad", ms: miss.ms }]);
  });

  test("passes one that stays, and every random start is well inside", async () => {
    const { passed, runs } = await simulate(...planned(STILL, ROOM, { runs: 30, seconds: 0.1 }));
    const reaches = runs.map(({ start }) => Math.hypot(start.x - 1200, start.y - 2000));
    expect(passed).toBe(true);
    expect(Math.max(...reaches)).toEqual(near(340, 31));
  });

  test("for mini sumo has random starts too, and one that cannot have is named", async () => {
    const starts = (radius) => {
      const rival = "pucks: [{ name: rival, at: [1200, 2000], radius: 50 }]\n";
      return simulate(
        ...planned(STILL, rival + ROOM.replace("600", radius), { runs: 3, seconds: 0.1 }),
      );
    };
    expect((await starts(385)).passed).toBe(true);
    await expect(starts(200)).rejects.toThrow(
      "20 mm of free floor round the robot, inside the ring",
    );
  });

  test("has a border that line sensors see, and that is no line to follow", async () => {
    const edge = { type: "digital", pin: "D7", senses: "line", at: { forwardMm: 0 } };
    const tree = "tree main = Drive (left <- 10, right <- 10) until edge";
    const config = { inputs: { edge }, once: true };
    const stopped = await run(tree, ROOM, { config, seconds: 30 });
    expect(stopped.end.x).toEqual(near(1753, 6));
    expect(stopped).not.toHaveProperty("offLineMm");
  });
});

describe("touching and pushing", () => {
  test("a puck is a collision, unless a goal allows it", async () => {
    expect((await run(STRAIGHT, BALL)).hits).toMatchObject([{ with: "ball" }]);
    expect((await run(STRAIGHT, `${BALL}goals: { mayTouch: ball }`)).passed).toBe(true);
  });

  test.each([
    "pucks: [{ name: ball, at: [1140, 2000], radius: 50 }, { name: egg, at: [1300, 2080], radius: 10 }]",
    "movers: [{ name: ball, radius: 300, speed: 800, path: [[600, 2000], [3900, 2000]] }, { name: egg, radius: 10, speed: 400, path: [[1200, 1700], [1200, 2800]] }]",
  ])("what may be touched hides no other touch: %s", async (things) => {
    const { hits } = await run(STRAIGHT, `${things}\ngoals: { mayTouch: ball }`, { seconds: 2 });
    expect(hits).toMatchObject([{ with: "egg" }]);
  });

  test("a bumper feels what may be touched", async () => {
    const inputs = { bumper: { type: "digital", pin: "D7", senses: "bumper" } };
    const options = { config: { inputs, once: true }, seconds: 20 };
    const felt = await run(`${STRAIGHT} until bumper`, "goals: { mayTouch: wall }", options);
    expect(felt).toMatchObject({ passed: true, ms: near(7800, 300) });
  });

  test("a puck can be pushed out of one place and into another", async () => {
    const push =
      "[{ puck: ball, outOf: ring }, { puck: ball, into: dock }, { puck: ball, into: bed }]";
    expect(await run(STRAIGHT, `${PLACES}${RING}${BALL}goals: { push: ${push} }`)).toMatchObject({
      collisions: 0,
      goals: [
        { goal: "push the ball out of the ring", met: true, ms: near(1775, 60) },
        { goal: "push the ball into the dock", met: true },
        { met: false, why: expect.stringMatching(/^the ball had \d+ mm to go$/) },
      ],
    });
  });

  test("of pucks that share a name, all must be pushed", async () => {
    const met = async (y) => {
      const pucks = BALL.replace("]\n", `, { name: ball, at: [1600, ${y}], radius: 50 }]\n`);
      return (await run(STRAIGHT, `${RING}${pucks}goals: { push: { puck: ball, outOf: ring } }`))
        .passed;
    };
    expect([await met(2000), await met(2300)]).toEqual([true, false]);
  });

  test("a goal that is met before the start is refused", async () => {
    const room = `${PLACES}${BALL}goals: { push: { puck: ball, outOf: dock } }`;
    await expect(run(STILL, room)).rejects.toThrow("is met before the robot moves");
  });
});

describe("tape", () => {
  const ROUND = "tape: [{ at: [1000, 2195], radius: 195 }]\n";

  test("in a circle has its laps timed", async () => {
    const lapMs = (2 * Math.PI * 195) / 0.3;
    const room = `${ROUND}goals: { laps: 2, onLine: 30 }`;
    expect(await run(CIRCLING, room, { seconds: 10 })).toMatchObject({
      passed: true,
      lapsMs: [near(lapMs + 100, 130), near(lapMs, 130)],
    });
    const { goals } = await run(CIRCLING, room, { seconds: 6 });
    expect(goals[0]).toMatchObject({ met: false, why: expect.stringMatching(/^it did 1\.4\d$/) });
  });

  test("has the distance from it measured, with or without a goal", async () => {
    const tape = "tape: [{ path: [[0, 2040], [4000, 2040]] }]\n";
    const free = await run(STILL, tape);
    expect(free).toMatchObject({ passed: true, offLineMm: { mean: 40, most: 40 } });
    expect(free).not.toHaveProperty("lapsMs");
    expect((await run(STILL, `${tape}goals: { onLine: 39 }`)).passed).toBe(false);
  });

  test("fails a robot that drives off it in `race`, but not in `track`, which is otherwise the same", async () => {
    const short = (room) => run(STRAIGHT, "", { room, seconds: 3 });
    expect((await short("race")).goals.map(({ met }) => met)).toEqual([false, false]);
    expect(await short("track")).toMatchObject({ passed: true, lapsMs: [] });
    const { name, goals } = loadRoom("track");
    expect({ ...loadRoom("race"), name, goals }).toEqual(loadRoom("track"));
  });

  const lapsAlong = (points, route) => {
    const timer = new LapTimer({ points, width: 19 });
    route.forEach((point, ms) => timer.see(point, ms));
    return timer.lapsMs.length;
  };
  const loop = circle({ x: 0, y: 0, radius: 1000 }).slice(1);
  const closed = [loop.at(-1), ...loop];
  const twiceAndABit = (route) => [...route, ...route, ...route.slice(0, 3)];

  test("gives laps either way round, but none for a short cut or for going to and fro", () => {
    const most = loop.slice(0, -20);
    expect(lapsAlong(closed, twiceAndABit(loop))).toBe(2);
    expect(lapsAlong(closed, twiceAndABit(loop.toReversed()))).toBe(2);
    expect(lapsAlong(closed, twiceAndABit(most))).toBe(0);
    expect(lapsAlong(closed, twiceAndABit([...most, ...most.toReversed()]))).toBe(0);
  });

  test("that crosses itself gives one lap for the whole figure", () => {
    const eight = loop.map(({ x, y }) => ({ x, y: (x * y) / 1000 }));
    const beside = eight.map(({ x, y }) => ({ x, y: y + 15 }));
    expect(lapsAlong([eight.at(-1), ...eight], twiceAndABit(beside))).toBe(2);
  });
});

test("`simulate` gives the path, from the start to the end", async () => {
  const { path, start, end } = await run(STRAIGHT, "", { seconds: 1.06 });
  expect(path.map(({ ms }) => ms)).toEqual([
    ...Array.from({ length: 11 }, (_, i) => 100 * i),
    1060,
  ]);
  expect([path[0], path.at(-1)]).toMatchObject([start, end]);
  expect(path[10].x - path[9].x).toEqual(near(40, 1));
});
