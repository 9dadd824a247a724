import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filmRun, trialOf } from "../../src/desk/simulation/trial.js";
import { headingKeeper } from "../../src/devices/gyro/board.js";
import { resolveProject } from "../../src/node/project.js";
import type { Firmware } from "../../src/robot/firmware.js";
import { describeDrivers } from "../../src/robot/machine-code/describe.js";
import { defaultConfig } from "../../src/robot/project.js";
import { checkWiring } from "../../src/robot/wiring/check.js";
import { Slot } from "../../src/runtime/abi.js";
import { Random } from "../../src/world/random.js";
import { parseRoom } from "../../src/world/room-file.js";
import { folderWith } from "../support/folders.js";

const BUS = { scl: "D17", sda: "D16" };
const GYRO = { type: "mpu6050", ...BUS };
const LASER = { type: "vl53l0x", ...BUS, at: { forwardMm: 0 } };

const MAQUEEN = { driver: "maqueen" };

const robotWith = (changes: object) =>
  resolveProject({ ...defaultConfig(), sonars: {}, ...changes });

/** Gives each frame's variables. */
function film(devices: object, tree: string, seconds: number, seed = 1, things = "") {
  const room = parseRoom("room.yaml", `size: [2000, 2000]\nstart: { at: [1200, 1000] }\n${things}`);
  const file = join(folderWith({ "t.btc": `tree main = ${tree}` }), "t.btc");
  const trial = trialOf(robotWith({ devices }), file, room, { seconds });
  const { frames, variables } = filmRun(trial, seed);
  return frames.map(({ values }) =>
    Object.fromEntries(variables.map(({ name }, i) => [name, values[i] as number])),
  );
}

const BIAS = 4;

/** The board's own code, given rates in degrees a second. No rate is no answer. */
function keeperOf(seed = 1) {
  const pool = new Int32Array(Slot.FirstReading + 5);
  const readings = pool.subarray(Slot.FirstReading).fill(-1);
  const random = new Random(seed);
  const gyro = { ms: 0, bias: BIAS, rate: 0 as number | undefined };
  const sample = () =>
    gyro.rate === undefined ? undefined : gyro.rate + gyro.bias + random.normal(0.05);
  const sense = headingKeeper(sample, 1000, 20, () => gyro.ms, readings, 0);
  return {
    gyro,
    pool,
    degrees: () => readings[3] / 1000,
    hasAnswered: () => readings[1] === 0,
    run(ms: number, rateAt: (seconds: number) => number | undefined, tickMs = () => 20) {
      for (const start = gyro.ms; gyro.ms < start + ms;) {
        gyro.ms += tickMs();
        gyro.rate = rateAt((gyro.ms - start) / 1000);
        sense();
      }
    },
  };
}

function restedKeeper(seed?: number) {
  const keeper = keeperOf(seed);
  keeper.run(1100, () => 0);
  expect(keeper.hasAnswered()).toBe(true);
  return keeper;
}

describe("a gyro's heading", () => {
  test.each<[string, (seconds: number) => number]>([
    ["carried", (t) => 30 * Math.sin(3 * t) + 5 * Math.sin(40 * t)],
    ["turned gently to and fro", (t) => 8 * Math.sin(1.5 * t)],
    ["turned ever more slowly", (t) => 10 - t],
    ["spun steadily", () => 30],
  ])("takes no bias from a robot that is %s at power-up", (_, rateAt) => {
    const { run, degrees, hasAnswered } = keeperOf();
    run(8000, rateAt);
    expect(hasAnswered()).toBe(false);
    run(2000, () => 0);
    expect(hasAnswered()).toBe(true);
    run(20_000, () => 0);
    expect(Math.abs(degrees())).toBeLessThan(0.5);
  });

  test.each([
    ["running", 1, 0.2],
    ["stopped", 0, 0.5],
  ])("counts a slow turn while the robot is %s", (_, mode, rate) => {
    const { run, degrees, pool } = restedKeeper();
    pool[Slot.Mode] = mode;
    run(30_000, () => rate);
    expect(Math.abs(degrees() - 30 * rate)).toBeLessThan(0.5);
  });

  test("follows a bias that creeps while the robot is stopped", () => {
    const { run, degrees, gyro } = restedKeeper();
    for (let step = 0; step < 10; step++, gyro.bias += 0.1) run(3000, () => 0);
    run(3000, () => 0);
    const before = degrees();
    run(10_000, () => 0);
    expect(Math.abs(degrees() - before)).toBeLessThan(0.2);
  });

  test("goes by the time that has passed, when ticks are late or a reading is lost", () => {
    for (let seed = 1; seed <= 20; seed++) {
      const { run, degrees } = restedKeeper(seed);
      const random = new Random(seed, 1);
      const risen = (t: number) => (t > 0 ? 1 - Math.exp(-t / 0.08) : 0);
      let count = 0;
      run(
        1500,
        (t) => (++count === 10 ? undefined : 200 * (risen(t - 0.05) - risen(t - 0.5))),
        () => Math.round(random.between(10, 35)),
      );
      expect(Math.abs(degrees() - 90)).toBeLessThan(0.5);
    }
  });

  test("does not jump when the clock is set, or wraps", () => {
    const { run, degrees, gyro } = restedKeeper();
    for (const ms of [1.7e12, 5, 2 ** 31 - 50]) {
      gyro.ms = ms;
      run(200, () => 100);
    }
    expect(degrees()).toBeCloseTo(3 * 18, 0);
  });
});

describe("in the simulator", () => {
  test("a gyro counts to the left, and on past a whole turn", () => {
    const frames = film({ gyro: GYRO }, "Drive (left <- -50, right <- 50)", 3);
    // Wheels at 200 mm a second and 130 mm apart, less their lag.
    const rate = (400 / 130) * (180 / Math.PI);
    const last = frames.at(-1)!;
    expect(frames[0].gyro).toBe(0);
    expect(last["gyro.rate"] / rate).toBeCloseTo(1, 1);
    expect(last.gyro / (rate * 2.9)).toBeCloseTo(1, 1);
    expect(last.gyro).toBe(Math.round(last["gyro.fine"] / 1000));
  });

  test("a gyro drifts a little, as the seed decides", () => {
    const drift = (seed: number) => film({ gyro: GYRO }, "Stop", 20, seed).at(-1)!["gyro.fine"];
    const drifts = [1, 2, 3, 4, 5, 6].map(drift);
    expect(drift(1)).toBe(drifts[0]);
    expect(Math.max(...drifts) - Math.min(...drifts)).toBeGreaterThan(500);
    expect(Math.max(...drifts.map(Math.abs))).toBeLessThan(1200);
  });

  test("a laser sees a slanting wall, but nothing beyond its `maxMm`", () => {
    const devices = {
      front: LASER,
      slant: { ...LASER, sda: "D18", at: { forwardMm: 0, leftMm: 0, degrees: 45 } },
      short: { ...LASER, sda: "D19", maxMm: 500 },
    };
    const [{ front, slant, short }] = film(devices, "Stop", 0.1);
    expect(Math.abs(front - 800)).toBeLessThan(40);
    expect(Math.abs(slant - 800 / Math.cos((40 * Math.PI) / 180))).toBeLessThan(50);
    expect(short).toBe(500);
  });
});

describe("a config", () => {
  test.each<[object, string]>([
    [{ devices: { a: GYRO, b: { ...GYRO, type: "lsm6dso" } } }, "`devices.b` is one too many"],
    [{ devices: { gyro: { ...GYRO, address: 0x6b } } }, "It takes 104 or 105"],
    [{ devices: { a: LASER, b: LASER } }, "both have the address 0x29 on one bus"],
    [{ motors: { ...defaultConfig().motors, left: MAQUEEN } }, "both wheels must have"],
    [{ motors: { left: MAQUEEN, right: { ...MAQUEEN, sda: "D16" } } }, "the same `scl` and `sda`"],
    [{ motors: { left: { ...MAQUEEN, idle: "brake" }, right: MAQUEEN } }, 'It takes "coast"'],
  ])("is refused with %j", (changes, message) => {
    expect(() => checkWiring(robotWith(changes))).toThrow(message);
  });

  test("may put a gyro and a laser on one bus, but is warned of slow ticks", () => {
    const devices = { gyro: GYRO, front: LASER };
    expect(checkWiring(robotWith({ devices }))).toEqual([]);
    expect(checkWiring(robotWith({ devices, tickMs: 100 }))).toEqual([
      expect.stringContaining("Lower `tickMs` to 50"),
    ]);
  });
});

describe("a Maqueen", () => {
  const project = resolveProject({
    board: "microbit2",
    motors: { left: MAQUEEN, right: MAQUEEN },
    sonars: { left: { trigger: "D1", echo: "D2", echoVolts: 3.3 } },
    outputs: { lamp: { type: "digital", pin: "D12" } },
    devices: {
      line: { type: "digital-line", pins: ["D13", "D14"] },
      horn: { type: "buzzer", pin: "D0" },
      gyro: { ...GYRO, scl: "D19", sda: "D20" },
    },
  });

  test("may use its pins, and share its bus", () => {
    expect(checkWiring(project)).toEqual([]);
  });

  test("drives in the simulator", () => {
    const room = parseRoom("room.yaml", "size: [2000, 2000]");
    const file = join(
      folderWith({ "t.btc": "tree main = Drive (left <- 9, right <- 9)" }),
      "t.btc",
    );
    const { frames } = filmRun(trialOf(project, file, room, { seconds: 0.1 }), 1);
    expect(frames[0].motors).toEqual({ left: 9, right: 9 });
  });

  test("is told by `build` that a reset does not stop its wheels", () => {
    const firmware = { machineCodeBytes: 1, inJavaScript: [] } as unknown as Firmware;
    expect(describeDrivers(project, firmware).join()).toContain("keeps its last command");
    expect(describeDrivers(robotWith({}), firmware).join()).not.toContain("last command");
  });
});
