import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/node/package-path.js";
import { cpuShare } from "../../../src/robot/cpu-share.js";
import { Drivers, Slot } from "../../../src/runtime/abi.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import { configuredRig } from "../../support/configured-rig.js";
import { poolReader } from "../../support/rig.js";

const TREE = readFileSync(packagePath("bench/line-follower/main.btc"), "utf8");

/** Left, middle and right. */
const LINE_PINS = {
  rp2040: ["D26", "D27", "D28"],
  pico: ["A0", "A1", "A2"],
  microbit2: ["D0", "D1", "D2"],
};
/** It has only three analogue pins, which the test robot has given other jobs. */
const microbit = {
  ...MICROBIT,
  pins: { ...MICROBIT.pins, button: "D7", trigger: "D3", echo: "D4" },
};

describeOnEach([RP2040, onBattery(PICO), onBattery(microbit)], "the line follower", (kind) => {
  test("drives through machine code at 1,000 ticks a second", async () => {
    const pins = LINE_PINS[kind.id];
    const [lineLeft, lineMiddle, lineRight] = pins.map((pin) => ({ type: "analog" as const, pin }));
    const { trigger, echo, lamp } = kind.pins;
    const rig = await configuredRig(kind, {
      tickMs: 1,
      sonars: { front: { trigger, echo, echoVolts: 3.3 } },
      inputs: { lineLeft, lineMiddle, lineRight },
      statusLed: lamp,
    });
    const { board } = rig;
    const show = (...percent: number[]) =>
      pins.forEach((pin, place) => board.setAnalog(pin, percent[place] / 100));
    await rig.flash(TREE);
    expect(rig.firmware.inJavaScript).toEqual([]);
    show(20, 60, 20);
    rig.powerCycle().drive();
    const word = await poolReader(rig);
    // Within 250 ms of a cable's use, the Pico spends two ticks looking for the host.
    board.run(300);

    const before = { ticks: word(Slot.Ticks), late: word(Slot.Late), cycles: board.busyCycles };
    for (let turn = 0; turn < 500; turn++) {
      const sway = (turn % 15) - 7;
      show(40 - 5 * sway, 20, 40 + 5 * sway);
      board.run(2);
      expect(rig.wheels, `turn ${turn}`).toEqual([50 + 4 * sway, 50 - 4 * sway]);
    }
    expect(Math.abs(word(Slot.Ticks) - before.ticks - 1000)).toBeLessThanOrEqual(10);
    expect(word(Slot.Late)).toBe(before.late);
    if (kind === RP2040) {
      const measured = (board.busyCycles - before.cycles) / (1000 * 125_000);
      const { busiest } = cpuShare(rig.project, rig.firmware, rig.tree(TREE));
      expect(busiest / measured, "what `build` estimates").toBeCloseTo(1, 0.5);
    }

    rig.sonar.mm = 150;
    board.runUntil(() => rig.motorsLow, 65);
    rig.sonar.mm = 900;
    board.runUntil(() => !rig.motorsLow, 130);
    show(5, 5, 5);
    board.runUntil(() => rig.motorsLow, 2, 0.1);
    expect(board.level(lamp)).toBe(true);
    expect(await rig.status()).toMatchObject({ drivers: Drivers.MachineCode, fault: undefined });
    expect(board.watchdogResets).toBe(0);
  });
});

describeOnEach([onBattery(PICO)], "a robot with 1,000 ticks a second", (kind) => {
  test("finds its host soon after the cable goes in, at any phase of the tick", async () => {
    const rig = await (await configuredRig(kind, { tickMs: 1 })).flash("tree main = true");
    for (let phase = 0; phase < 10; phase++) {
      const from = rig.board.run(300.1).ms;
      expect(rig.board.plugIn().openPort().ms - from).toBeLessThan(300);
      rig.hangUp();
    }
  });
});
