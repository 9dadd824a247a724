import { readFileSync } from "node:fs";
import { join } from "node:path";
import { simulate } from "espalier/testing";
import { describe, expect, test } from "vitest";
import { filmRun } from "../../src/desk/simulation/trial.js";
import { builtInRooms, loadRoom } from "../../src/node/desk/rooms.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { defaultConfig } from "../../src/robot/project.js";
import { folderWith } from "../support/folders.js";

const AVOIDER = "trees/avoider/main.btc";
const FIXED_ROOMS = builtInRooms().filter(
  (name) => name !== "race" && loadRoom(name).movers.length + loadRoom(name).pucks.length === 0,
);
const STRAIGHT = "tree main = Drive (left <- 100, right <- 100)";
const STILL = "tree main = Stop";

/** Each variable's value on every tick of a run. */
async function film(tree, room, config = {}, seconds = 3) {
  const folder = folderWith({
    "espalier.config.ts": `export default ${JSON.stringify({ ...defaultConfig(), ...config })}`,
    "main.btc": tree,
    "room.yaml": `size: [2000, 2000]\n${room}`,
  });
  const trial = await planTrial(join(folder, "main.btc"), {
    room: join(folder, "room.yaml"),
    seconds,
  });
  const { variables, frames } = filmRun(trial, 1);
  return Object.fromEntries(
    variables.map(({ name }, index) => [name, frames.map(({ values }) => values[index])]),
  );
}

describe("the avoider", () => {
  test.each(FIXED_ROOMS)("keeps moving and hits nothing in 100 runs in %s", async (room) => {
    const { runs, collisions, faults } = await simulate(AVOIDER, { room, runs: 100, seconds: 60 });
    expect({ collisions, faults }).toEqual({ collisions: 0, faults: 0 });
    expect(new Set(runs.map(({ start }) => JSON.stringify(start))).size).toBe(100);
    expect(Math.min(...runs.map(({ distanceMm }) => distanceMm))).toBeGreaterThanOrEqual(3000);
  });

  test.each(FIXED_ROOMS)("collides in %s with a plain Fallback", async (room) => {
    // Its rule would stop the wheels first.
    const text = readFileSync(AVOIDER, "utf8")
      .replace(/^never .*/m, "")
      .replace("main = ReactiveFallback", "main = Fallback");
    const tree = join(folderWith({ "main.btc": text }), "main.btc");
    const { collisions } = await simulate(tree, {
      config: "trees/avoider/espalier.config.ts",
      room,
      runs: 3,
    });
    expect(collisions).toBeGreaterThan(0);
  });
});

test("a new project's tree takes its one sonar round the default room", async () => {
  const folder = folderWith({
    "espalier.config.ts": `export default ${JSON.stringify(defaultConfig())}`,
    "leaves.ts": readFileSync("templates/leaves.ts"),
    "main.btc": readFileSync("templates/trees/main.btc"),
  });
  for (const options of [{}, { runs: 20 }]) {
    const { runs, collisions } = await simulate(join(folder, "main.btc"), options);
    expect(collisions).toBe(0);
    expect(Math.min(...runs.map(({ distanceMm }) => distanceMm))).toBeGreaterThan(3000);
  }
});

test("a seed decides a run, whichever runs are made with it", async () => {
  const runs = async (seed, count) =>
    (await simulate(AVOIDER, { room: "busy", seed, runs: count, seconds: 20 })).runs;
  const [first, second] = await runs(7, 2);
  expect(await runs(8, 1)).toEqual([second]);
  expect(first.end).not.toEqual(second.end);
});

test("a filmed run is the run that was reported", async () => {
  const options = { room: "pillars", seconds: 10, runs: 1, seed: 3 };
  const [{ end }] = (await simulate(AVOIDER, options)).runs;
  const { frames } = filmRun(await planTrial(AVOIDER, options), 3);
  expect(frames).toHaveLength(500);
  expect(frames.at(-1).pose).toMatchObject({ x: end.x, y: end.y });
});

test("a run too long for a page, and a misspelt option, are refused", async () => {
  const trial = await planTrial(AVOIDER, { seconds: 3601 });
  expect(() => filmRun(trial, 1)).toThrow("at most 3600 s");
  await expect(simulate(AVOIDER, { rooms: "busy" })).rejects.toThrow("Did you mean `room`?");
});

describe("a simulated sensor", () => {
  const sonar = (trigger, echo, degrees) => ({ trigger, echo, at: { degrees } });

  test("is pinged in turn, and has answered before the start", async () => {
    const sonars = {
      a: sonar("D10", "D11", 0),
      b: sonar("D12", "D13", 90),
      c: sonar("D14", "D15", 180),
    };
    const seen = await film(STILL, "start: { at: [1500, 1000] }", { sonars });
    const answers = (name) =>
      seen[`${name}.age`].flatMap((age, tick) => (age === 20 ? tick * 20 : []));
    const [first] = answers("a");
    expect(answers("a").slice(0, 3)).toEqual([first, first + 180, first + 360]);
    expect(answers("b")).toContain(first + 60);
    expect(answers("c")).toContain(first + 120);
    [432, 932, 1432].forEach((mm, index) => expect(seen["abc"[index]][0]).toBeCloseTo(mm, -1.8));
  });

  test("has the board's filter, which hides a single lost echo", async () => {
    const { front } = await film(STILL, "", {}, 20);
    expect(Math.max(...front)).toBeLessThan(1000);
    expect(new Set(front).size).toBeGreaterThan(10);
  });

  test("reads its maximum with nothing in range", async () => {
    const sonars = { front: { trigger: "D10", echo: "D11", maxMm: 500 } };
    expect(new Set((await film(STILL, "", { sonars })).front)).toEqual(new Set([500]));
  });

  test("feels a bump on its own side only", async () => {
    const bumper = (pin, degrees) => ({ type: "digital", pin, senses: "bumper", at: { degrees } });
    const { nose, tail } = await film(STRAIGHT, "", {
      inputs: { nose: bumper("D7", 0), tail: bumper("D8", 180) },
    });
    expect([nose[0], nose.at(-1), tail.includes(true)]).toEqual([false, true, false]);
  });

  test("sees tape as it crosses it", async () => {
    const inputs = { shade: { type: "analog", pin: "D26", senses: "line", min: 200, max: 900 } };
    const { shade } = await film(
      STRAIGHT,
      "tape: [{ width: 80, path: [[1500, 0], [1500, 2000]] }]",
      { inputs },
    );
    expect([shade[0], shade.at(-1)]).toEqual([200, 200]);
    expect(shade.filter((value) => value > 550).length).toBe(10);
  });

  test("runs down with driving, and charges at a charger", async () => {
    const inputs = { battery: { type: "analog", pin: "D26", senses: "battery" } };
    const battery = "battery: { percent: 50, seconds: 30 }\n";
    const charger = "places: [{ name: dock, at: [1000, 1000], radius: 99, charges: true }]";
    const after = async (tree, room) => (await film(tree, room, { inputs })).battery.at(-1);
    expect([
      await after(STRAIGHT, battery),
      await after(STILL, battery),
      await after(STILL, battery + charger),
    ]).toEqual([40, 49, 80]);
  });
});
