import { beforeAll, describe, expect, test } from "vitest";
import { describeOnRp2040 } from "../support/firmware-suites.js";
import { BUMPER, flashedRigs, RP2040, testRobotFolder, TICK_MS, type Rig } from "../support/rig.js";
import type { Rp2040Board } from "../support/boards/index.js";
import {
  delayedStartSuite,
  expectStop,
  faultOf,
  START_AFTER_MS,
  stoppingSuite,
  underWay,
  WATCHDOG_MS,
} from "../support/stopping-suite.js";

const folder = testRobotFolder();

describeOnRp2040("stopping, on the real firmware", () => {
  let newRig: () => Rig<Rp2040Board>;
  beforeAll(async () => void (newRig = await flashedRigs(RP2040, folder)));

  stoppingSuite(() => newRig());

  // On this port Ctrl-C interrupts a tick only from the debugger.
  test.each([
    ["Ctrl-C interrupts a tick", "debug", "the tick was interrupted"],
    ["a leaf uses up the memory", "hoard", "the board ran out of memory"],
  ])("stops when %s, and can be started again", async (_, how, fault) => {
    const rig = newRig();
    await underWay(rig, how);
    rig.board
      .openPort()
      .setInput(BUMPER, false)
      .run(2 * TICK_MS);
    if (how === "debug") rig.board.write("\x03");
    expectStop(rig, how === "debug" ? 2 * TICK_MS : WATCHDOG_MS);
    expect(await faultOf(rig)).toContain(`main.btc:5:9: Misbehave: ${fault}`);
    rig.board.run(2 * WATCHDOG_MS);
    expect([rig.board.watchdogResets, ...rig.drive().wheels]).toEqual([0, 70, 70]);
  });

  test.each([
    ["the debugger", "\x10setTimeout(function(){debugger;},0)\n"],
    ["a print that nobody reads", '\x10print("x".repeat(2000))\n'],
  ])("is stopped by the watchdog when %s freezes the console", async (_, line) => {
    const rig = newRig();
    await underWay(rig);
    rig.board.write(line).stallPort();
    expectStop(rig, WATCHDOG_MS + TICK_MS);
    expect(rig.board.watchdogResets).toBe(1);
  });

  test("stops on E.reboot()", async () => {
    const rig = newRig();
    await underWay(rig);
    rig.board.write("\x10E.reboot()\n");
    expectStop(rig);
  });

  test("ticks on with a port that is open but unread, and on a battery", () => {
    const rig = newRig().drive();
    rig.board.openPort().stallPort();
    rig.board.run(WATCHDOG_MS + 200);
    rig.sonar.mm = 100;
    expect(rig.board.run(150) && rig.wheels).toEqual([-50, -50]);
    rig.board.powerCycle({ usb: false }).run(400);
    expect(rig.drive().board.run(10_000) && rig.wheels).toEqual([-50, -50]);
    expect(rig.board.watchdogResets).toBe(0);
  });

  test("counts a late tick, and replays neither ticks nor pings", async () => {
    const rig = newRig().drive();
    await rig.talk(async (client) => {
      const before = await client.status();
      await client.run("for(var end=getTime()+0.2;getTime()<end;);");
      await client.events(TICK_MS);
      const after = await client.status();
      expect(after.lateTicks - before.lateTicks).toBe(1);
      expect(after.ticks - before.ticks).toBeLessThan(
        (after.runningMs - before.runningMs - 150) / TICK_MS,
      );
    });
    const { pings } = rig.sonar;
    expect(Math.min(...pings.slice(1).map((at, i) => at - pings[i]))).toBeGreaterThan(30);
  });

  test("keeps time and its sonar when the clock is set forwards and back", async () => {
    const rig = newRig();
    await rig.upload(
      "tree main = Sequence { Drive (left <- 20, right <- 20, ms <- 1500)\n Drive (left <- 60, right <- 60) }",
    );
    rig.drive();
    const started = rig.board.ms;
    for (const seconds of [1.8e9, 5]) {
      rig.board.evaluate(`setTime(${seconds})`);
      expect(rig.board.run(500) && rig.wheels).toEqual([20, 20]);
    }
    rig.board.runUntil(() => rig.wheels[0] === 60, 1000, 5);
    expect(rig.board.ms - started).toBeGreaterThan(1400);
  });

  describe("with a start after a delay", () => {
    let newDelayedRig: () => Rig;
    beforeAll(
      async () =>
        void (newDelayedRig = await flashedRigs(RP2040, folder, { startAfterMs: START_AFTER_MS })),
    );
    delayedStartSuite(() => newDelayedRig());
  });
});
