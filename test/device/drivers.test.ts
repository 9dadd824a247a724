import { describe, expect, test } from "vitest";
import { rawChannel } from "../../src/devices/line/layout.js";
import { resolveProject } from "../../src/node/project.js";
import { BOARDS, findBoard } from "../../src/robot/boards.js";
import type { Config } from "../../src/robot/config.js";
import { defaultConfig } from "../../src/robot/project.js";
import { motorPins } from "../../src/robot/wiring/pin-uses.js";
import { Slot } from "../../src/runtime/abi.js";
import { FAKE } from "../support/board-kinds.js";
import { FakeEspruino, type FakeOptions } from "../support/fake-espruino.js";
import { folderWith } from "../support/folders.js";
import { blankRig, driveAt } from "../support/rig.js";
import { set } from "../support/suites/uploading-suite.js";

async function flashed(config: Config, tree: string, options: FakeOptions = {}) {
  const project = resolveProject({ ...config, emitter: "js" }, { root: folderWith() });
  const { espruinoIds, storageBytes } = project.board;
  const board = new FakeEspruino({ board: espruinoIds[0], storageBytes, ...options });
  const rig = await (await blankRig({ ...FAKE, make: () => board }, project)).flash(tree);
  const percent = (...pins: string[]) => pins.map((pin) => Math.round(1000 * board.duty(pin)) / 10);
  async function run(text?: string) {
    if (text) await rig.upload(text);
    await rig.talk((client) => client.start());
    board.run(300);
  }
  return { rig, board, project, percent, run };
}

describe.each(BOARDS)("the default robot on the $name", (kind) => {
  test("drives from its sonar, stops, and keeps its console on the cable", async () => {
    const tree = "tree main = ReactiveSequence { front > 200\n Drive (left <- 60, right <- 60) }";
    const { board, project, percent, run, rig } = await flashed(defaultConfig(kind), tree, {
      quirk: kind.family === "nrf52" ? "nrf52" : "zero-duty-high",
    });
    const { trigger, echo } = project.config.sonars.front;
    const sonar = board.attachSonar(trigger, echo);
    const pins = motorPins(project);
    await run();
    const servos = project.config.motors.left.driver === "servo";
    const turning = percent(...pins).filter((duty) => duty > 0 && duty < 100);
    expect(turning.map((duty) => (servos ? Math.round(Math.abs(duty - 7.5) * 40) : duty))).toEqual([
      60, 60,
    ]);
    sonar.mm = 100;
    expect(board.run(100) && percent(...pins)).toEqual(pins.map(() => 0));

    expect(board.boardCalls.includes('NRF.setServices(null,{"uart":false})')).toBe(kind.bluetooth);
    expect(board.boardCalls.includes('E.setConsole("USB",{"force":true})')).toBe(kind.usb);
    expect(board.boardCalls.includes('Jolt.setDriverMode(0,"motor")')).toBe(kind.id === "jolt");
    const isEsp = kind.id.startsWith("esp");
    expect(board.boardCalls.includes('TelnetServer({"mode":"off"})')).toBe(isEsp);
    expect(board.pull(echo), "an echo of 5 V").toBe("none");
    const forBlackBox = rig.firmware.logBytes > 0 ? 3500 : 0;
    expect(rig.firmware.size).toBeLessThanOrEqual(10_000 + forBlackBox);
  });
});

test("an ESP board keeps Telnet if asked, and a divided echo has a pull-down", async () => {
  const esp32 = defaultConfig(findBoard("esp32"));
  const sonars = { front: { trigger: "D4", echo: "D27", echoVolts: 3.3 } } as const;
  const { board } = await flashed({ ...esp32, sonars, telnetConsole: true }, driveAt(1));
  expect([board.boardCalls.join().includes("Telnet"), board.pull("D27")]).toEqual([false, "down"]);
});

test("a three-pin and a direction motor, with invert, least duty, trim and brake", async () => {
  const motors: Config["motors"] = {
    left: { driver: "three-pin", in1: "D2", in2: "D3", pwm: "D4", minDuty: 34, idle: "brake" },
    right: { driver: "direction-pwm", direction: "D5", pwm: "D6", invert: true, trim: -20 },
  };
  const { percent, run, rig, board } = await flashed({ board: "rp2040", motors }, driveAt(1, 50));
  const pins = () => percent("D2", "D3", "D4", "D5", "D6");
  await run();
  expect(pins()).toEqual([100, 0, 34, 100, 40]);
  await run(driveAt(-100, -100));
  expect(pins()).toEqual([0, 100, 100, 0, 80]);
  await run(
    "tree main = Sequence { Drive (left <- 50, right <- 50, ms <- 50)\n Drive (left <- 0, right <- 0) }",
  );
  expect(pins()).toEqual([100, 100, 100, 0, 0]);
  await rig.talk((client) => client.stop());
  expect(pins()).toEqual([0, 0, 0, 0, 0]);
  expect(board.boardCalls.join()).not.toContain("NRF");
  expect(rig.firmware.code).not.toMatch(/setWatch|digitalPulse|analogRead|freq|nativeCall/);
});

test("a servo, and a two-input motor that must not switch it off on an nRF52", async () => {
  const motors: Config["motors"] = {
    left: { driver: "servo", pin: "D3", invert: true, idle: "brake" },
    right: { driver: "two-input", in1: "D4", in2: "D5", invert: true, idle: "brake" },
  };
  const config = { board: "mdbt42q", motors, bluetoothConsole: true };
  const { percent, run, rig, board } = await flashed(config, driveAt(100, 30), { quirk: "nrf52" });
  const after = (left: number, right: number) =>
    `tree main = Sequence { Drive (left <- 9, right <- 9, ms <- 50)\n Drive (left <- ${left}, right <- ${right}) }`;
  await run();
  expect([...percent("D3", "D4", "D5"), board.frequency("D3")]).toEqual([5, 0, 30, 50]);
  await run(after(-100, -30));
  expect(percent("D3", "D4", "D5")).toEqual([10, 30, 0]);
  await set(rig, { trimLeft: 8 });
  await run(after(0, 0));
  expect(percent("D3", "D4", "D5")).toEqual([7.3, 100, 100]);
  expect(board.boardCalls).toEqual([]);
});

test("named inputs and outputs, four sonars in turn, and a tree that runs once", async () => {
  const sonar = (n: number, optional = false) => ({
    trigger: `D${n}`,
    echo: `D${n + 1}`,
    maxMm: 2000,
    optional,
  });
  const config: Config = {
    ...defaultConfig(),
    once: true,
    pingGapMs: 50,
    sonars: { a: sonar(10), b: sonar(12), c: sonar(14), d: sonar(16, true) },
    inputs: {
      bumper: { type: "digital", pin: "D7", pull: "up", invert: true },
      battery: { type: "analog", pin: "D26", min: -100, max: 9900 },
    },
    outputs: {
      lamp: { type: "digital", pin: "D8", invert: true },
      fan: { type: "pwm", pin: "D20", safe: 10 },
      arm: { type: "servo", pin: "D22", safe: 0 },
    },
  };
  const tree = `tree main = ReactiveFallback {
    bumper
    ReactiveSequence { lamp = d.dead\n fan = battery / 100\n arm = b / 10\n Drive (left <- 50, right <- 50) }
  }`;
  const { percent, run, rig, board } = await flashed(config, tree);
  const sonars = [
    rig.sonar,
    board.attachSonar("D12", "D13", 1800),
    board.attachSonar("D14", "D15", Infinity),
  ];
  const pins = () => percent("D8", "D20", "D22", "D2");
  board.setAnalog("D26", 0.5).run(500);
  expect(pins()).toEqual([100, 10, 3, 0]);
  await run();
  expect(pins()).toEqual([0, 49, 12, 50]);
  const readings = (await rig.status()).words.slice(Slot.FirstReading);
  expect([0, 2, 4, 6, 8, 9].map((place) => readings[place])).toEqual([
    1000, 1800, 2000, 2000, 0, 4900,
  ]);
  const turns = sonars.flatMap(({ pings }, i) =>
    pings.slice(-2).map((at) => [Math.round(at / 50) % 4, i]),
  );
  expect(turns.map(([slot, i]) => (slot - i + 4) % 4)).toEqual(
    Array(6).fill((turns[0][0] + 4) % 4),
  );

  board.setInput("D7", false).run(40);
  expect(pins()).toEqual([100, 10, 3, 0]);
  expect(await rig.powerCycle().status()).toMatchObject({ fault: undefined });
});

test("an analog reading that noise takes below 0 stays within its channel's range", async () => {
  const { rig, board, project } = await flashed(
    {
      ...defaultConfig(),
      inputs: { battery: { type: "analog", pin: "D26", min: 0, max: 9900 } },
      devices: { line: { type: "analog-line", pins: ["D27", "D28"], invert: true } },
    },
    "tree main = Stop",
  );
  for (const pin of ["D26", "D27", "D28"]) board.setAnalog(pin, -0.004);
  board.run(100);
  const { words } = await rig.status();
  const { sensors } = project.shape;
  const read = (name: string) => words[sensors.find((each) => each.name === name)!.slot];
  expect(["battery", rawChannel("line", 0)].map(read)).toEqual([0, 1000]);
});
