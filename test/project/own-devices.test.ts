import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { defineDevice, field } from "../../src/index.js";
import { buildFirmware } from "../../src/node/build/firmware.js";
import { planTrial } from "../../src/node/desk/simulate.js";
import { filmRun, runTrial, trialOf } from "../../src/desk/simulation/trial.js";
import { packagePath } from "../../src/node/package-path.js";
import { loadProject, resolveProject } from "../../src/node/project.js";
import { findBoard } from "../../src/robot/boards.js";
import { firmwareProgram } from "../../src/robot/firmware-program.js";
import { defaultConfig } from "../../src/robot/project.js";
import { checkWiring } from "../../src/robot/wiring/check.js";
import { describeWiring } from "../../src/robot/wiring/describe.js";
import { DEAD, desk } from "../../src/testing.js";
import { parseRoom } from "../../src/world/room-file.js";
import { eye } from "../fixtures/own-devices/devices/eye/device.js";
import { feeler } from "../fixtures/own-devices/devices/feeler/device.js";
import { folderWith } from "../support/folders.js";
import { testRobotFolder } from "../support/rig.js";

const folder = testRobotFolder(undefined, "own-devices");
const tree = join(folder, "trees/main.btc");

test("at the desk, its channels are set and read by name", async () => {
  const robot = await desk(tree);
  robot
    .set({ light: 100 })
    .tick()
    .expect({ motors: { left: 50, right: 50 } });
  robot.set({ glare: DEAD }).tick();
  robot.expect({
    motors: { left: 0, right: 0 },
    values: { "glare.dead": true, "light.dead": false },
  });
  robot.set({ glare: 0, light: 500, "hand.grabs": 3 }).tick();
  robot.expect({ values: { "hand.closed": true, "hand.grabs": 3 } });
  expect(robot.stop().get("hand.closed")).toBe(false);
  expect(() => robot.set({ light: true })).toThrow("`light` takes a whole number");
});

test("in the simulator, its model takes the robot to the lamp, and is plotted", async () => {
  const run = filmRun(await planTrial(tree, { room: join(folder, "room.yaml"), seconds: 15 }), 1);
  const { pose, values, motors } = run.frames.at(-1)!;
  const valueOf = (name) => values[run.variables.findIndex((each) => each.name === name)];
  expect(motors).toEqual({ left: 0, right: 0 });
  expect(Math.hypot(2500 - pose.x, 500 - pose.y)).toBeCloseTo(280, -2);
  expect(valueOf("light")).toBeGreaterThan(400);
  expect(valueOf("hand.grabs")).toBe(1);
  expect(run.gauges.map(({ name, unit }) => `${name} ${unit}`)).toEqual(["light lx", "glare lx"]);
});

test("a model can see how far the wall is, from where it is mounted", async () => {
  const at = { forwardMm: 50, leftMm: 0 };
  const project = withDevices({
    ahead: feeler({ pin: "D26", at }),
    left: feeler({ pin: "D27", at: { ...at, degrees: 90 } }),
  });
  const room = parseRoom("box.yaml", "size: [1000, 1000]\nstart: { at: [600, 700] }");
  const run = filmRun(
    trialOf(project, join(folderWith({ "t.btc": "tree main = Stop" }), "t.btc"), room, {
      seconds: 0.1,
    }),
    1,
  );
  const valueOf = (name) =>
    run.frames[0].values[run.variables.findIndex((each) => each.name === name)];
  expect([valueOf("ahead"), valueOf("left")]).toEqual([350, 300]);
});

test("`wiring` lists its pins, and lets two share a bus", async () => {
  const project = await loadProject({ from: folder });
  expect(checkWiring(project)).toEqual([]);
  expect(describeWiring(project)).toMatch(
    /D10 +light sensor light, SCL.*D10 +light sensor glare, SCL.*D9 +claw hand, coil/s,
  );
});

test("the guide's example is the one that is tested", () => {
  const guide = readFileSync(packagePath("docs/devices.md"), "utf8");
  for (const file of ["eye/device.ts", "eye/board.ts"]) {
    expect(guide).toContain(readFileSync(join(folder, "devices", file), "utf8"));
  }
});

const withDevices = (devices: object, root?: string) =>
  resolveProject({ ...defaultConfig(), devices }, { root });
const bus = { scl: "D16", sda: "D17" };

test("a listed kind in `devices` is the same as its short form", () => {
  const rear = { trigger: "D12", echo: "D13" };
  const short = resolveProject({ ...defaultConfig(), sonars: { ...defaultConfig().sonars, rear } });
  const long = withDevices({ rear: { type: "sonar", ...rear } });
  expect(firmwareProgram(long, 0).stages).toEqual(firmwareProgram(short, 0).stages);
});

test.each([
  [
    { a: eye(bus), b: eye(bus) },
    "`devices.a` and `devices.b` both have the address 0x23 on one bus",
  ],
  [
    { a: eye(bus), b: eye({ scl: "D17", sda: "D16" }) },
    "`devices.b.scl` is D17, which `devices.a.sda` uses already",
  ],
  [
    { a: eye(bus), b: eye({ ...bus, sda: "D18" }) },
    "give both devices the same `scl` and the same `sda`",
  ],
  [
    { a: eye({ scl: "D16", sda: "D16" }) },
    "`devices.a.sda` is D16, which `devices.a.scl` uses already",
  ],
  [
    { a: eye({ ...bus, scl: "D2" }) },
    "`devices.a.scl` is D2, which `motors.left.in1` uses already",
  ],
  [{ a: eye({ ...bus, address: 7 }) }, "`devices.a.address` is 7. It takes 35 or 92."],
  [
    { a: eye({ ...bus, adress: 35 }) },
    "`devices.a.adress` is not a known key. Did you mean `address`?",
  ],
  [{ a: eye() }, "`devices.a.scl` is missing"],
  [{ a: eye }, "It takes a call to your device"],
  [{ a: { type: eye, ...bus } }, "It takes a call to your device"],
  [{ a: eye({ ...bus, constructor: 1 }) }, "`devices.a.constructor` is not a known key"],
  [{ a: { type: "sonnar" } }, "Did you mean `sonar`?"],
  [{ front: eye(bus) }, "`devices.front` has the same name as `sonars.front`"],
])("a mistake in the config is named: %#", (devices, message) => {
  expect(() => checkWiring(withDevices(devices))).toThrow(message);
});

describe("a mistake in a definition is named", () => {
  const reading = { name: "it", direction: "in", type: "int", min: 0, max: 9 };
  const output = { ...reading, direction: "out", safe: 0 };
  const plain = {
    noun: "probe",
    config: { pin: field.pin },
    needs: () => [{ key: "pin", job: "digital-input", goesTo: "probe" }],
    channels: () => [reading],
    code: (_, { load }) => ({ sense: load("board.ts").sample() }),
  };
  const projectWith = (changes: object, root?: string) =>
    withDevices({ it: defineDevice({ ...plain, ...changes })({ pin: "D20" }) }, root);

  test.each([
    [{ needs: undefined }, "`device.needs` is missing. It takes a function"],
    [{ chanels: () => [] }, "Did you mean `channels`?"],
    [{ config: { pin: "D2" } }, '`device.config.pin` is "D2". It takes one of `field`\'s'],
    [
      { needs: () => [{ key: "pin", job: "motor", goesTo: "x" }] },
      'The probe `it`: `needs()[0].job` is "motor"',
    ],
    [{ needs: () => [] }, "`devices.it`: its pin `pin` is not among its `needs`"],
    [{ code: (_, { pin }) => pin("D2") }, "The probe `it`, in `code`: D2 is not among its `needs`"],
    [{ code: (_, { i2c }) => i2c({ scl: "D20", sda: "D2" }) }, "D2 is not among its `needs`"],
    [{ config: { type: field.flag } }, "It takes no key called `type`"],
    [{ config: { pin: field.optional(field.whole, 8) } }, "field.whole(0, 100)"],
    [
      { channels: () => [{ ...reading, unit: "cm" }] },
      "must be in mm, which is what a tree turns `1cm` into",
    ],
    [{ code: () => ({}) }, "has a reading, so its `code` must give `sense` or `start`"],
    [
      {
        code: (_, { load, readings }) => ({
          setUp: load("a.ts").f(readings),
          sense: load("a.ts").g(),
        }),
      },
      "uses `readings` in `setUp` or `outputs`, before it is there",
    ],
    [
      { code: (_, { load }) => ({ sense: load("a.ts").f(new Uint8Array(2)) }) },
      "Only plain values can be passed",
    ],
    [{ needs: () => [{ key: "leg", job: "echo", goesTo: "x" }] }, "`devices.it.leg` to be a pin"],
    [{ needs: () => [{ bus: "i2c", address: 9 }] }, "`devices.it.scl` to be a pin"],
    [{ channels: () => [{ ...reading, max: 1.5 }] }, "`channels()[0].max` is 1.5"],
    [{ channels: () => [{ ...reading, name: "now" }] }, "its channel `now` must be called `it`"],
    [{ channels: () => [{ ...reading, name: "it.age" }] }, "other than `age` or `dead`"],
    [{ channels: () => [reading, reading] }, "is there twice"],
    [{ channels: () => [{ ...output, safe: 10 }] }, "has a `safe` value outside its range"],
    [
      { channels: () => [output] },
      "has 1 output channel, so its `code` must give as many `outputs`",
    ],
    [{ channels: ({ config }) => config.no.such }, "The probe `it`, in `channels`: Cannot read"],
    [{ code: () => ({ sense: "readings[0] = 1" }) }, "It takes a call to one of the functions"],
    [{ code: (_, { placeOf }) => placeOf("its") }, "There is no sensor called `its`"],
    [{ code: (_, { pin }) => pin("D2);reset(") }, "is no pin's name"],
    [
      { code: (_, { load }) => ({ sense: load("a.ts").f(() => 1) }) },
      "Only plain values can be passed",
    ],
  ])("%#", (changes, message) => {
    expect(() => {
      const project = projectWith(changes);
      checkWiring(project);
      firmwareProgram(project, 0);
    }).toThrow(message);
  });

  test.each(["read", "write"])("in its model's %s, even before the start", (method) => {
    let calls = 0;
    const model = () => ({ [method]: () => (calls++ === 0 ? JSON.parse("") : undefined) });
    const project = projectWith({ model, channels: () => [method === "read" ? reading : output] });
    const tree = join(folderWith({ "t.btc": "tree main = Stop" }), "t.btc");
    const trial = trialOf(project, tree, parseRoom("box.yaml", "size: [900, 900]"), { seconds: 1 });
    expect(runTrial(trial).runs[0].fault).toContain("The probe `it`, in its model: Unexpected end");
  });

  test.each([
    ["gone.ts", "sample", /loads gone\.ts, but there is no such file.*config's folder/],
    ["board.ts", "smaple", /firmware: a device calls `smaple`, which .*board\.ts does not export/],
    ["mixed.ts", "sample", /imports a device's definition/],
    ["late.ts", "sample", /Espruino has no `trunc`/],
  ])("in a call to %s's %s", async (file, name, message) => {
    const root = folderWith({
      "board.ts": "export function sample() {}",
      "mixed.ts": 'import { field } from "espalier"; export const sample = () => field;',
      "late.ts": "export function sample() { return Math.trunc(1.5); }",
    });
    const project = projectWith({ code: (_, { load }) => ({ sense: load(file)[name]() }) }, root);
    await expect(buildFirmware(project)).rejects.toThrow(message);
  });
});

test("with slow ticks, a sensor that answers is never taken for dead", () => {
  const limits = (tickMs: number, pingGapMs = 60) => {
    const devices = { light: eye({ scl: "D17", sda: "D16" }) };
    const { shape } = resolveProject({
      ...defaultConfig(findBoard("rp2040")),
      tickMs,
      pingGapMs,
      devices,
    });
    return shape.sensors.map(({ stale }) => stale!.afterMs);
  };
  expect(limits(20)).toEqual([310, 200]);
  expect(limits(500)).toEqual([750, 750]);
  // The tick that comes just before an echo has counted three periods since the last one.
  expect(limits(490, 1000)[0]).toBeGreaterThan(3 * 490);
});
