import { expect, test } from "vitest";
import { checksum } from "../../../src/base/checksum.js";
import { examine } from "../../../src/link/doctor.js";
import { reportStatus } from "../../../src/link/status.js";
import { Op, RunMode, State } from "../../../src/runtime/protocol.js";
import { driveAt, TICK_MS, type Rig } from "../rig.js";
import { atEachFlashWrite, expectStop, faultOf, underWay, watchWheels } from "./stopping-suite.js";

/** Long enough for a command to get in first, over any line. */
export const START_AFTER_MS = 4500;

function expectStill(rig: Rig, ms = START_AFTER_MS + 500): void {
  for (let passed = 0; passed < ms; passed += 100) {
    expect(rig.board.run(100) && rig.wheels, `after ${passed} ms`).toEqual([0, 0]);
  }
}

/** Starts and stops that no countdown comes into. */
export function startingSuite(newRig: () => Rig): void {
  test("is stopped by its button while `doctor` turns a wheel, and turns no other", async () => {
    const rig = newRig();
    const seen = watchWheels(rig);
    let safeAfterPress = false;
    function pressOnceTurning() {
      const { board, pins } = rig;
      if (rig.motorsLow) return board.after(10, pressOnceTurning);
      board.setInput(pins.button, false);
      board.after(rig.kind.stopMs, () => (safeAfterPress = rig.motorsLow));
      board.after(100, () => board.setInput(pins.button, undefined));
    }
    pressOnceTurning();
    const talk = { say() {}, ask: async () => "y" };
    const { unconfirmed } = await rig.talk((client) => examine(client, rig.project, talk));
    expect([safeAfterPress, ...seen]).toEqual([true, "0,0", "60,0"]);
    expect(unconfirmed).toMatch(/the test was stopped on the robot/);
    expect(await rig.status()).toMatchObject({ state: State.Stopped });
  });

  test.each([true, false])("has a fault when a leaf's `end` throws for an upload", async (save) => {
    const rig = await underWay(newRig());
    await rig.talk((client) => client.run('global.log={concat:function(){throw "jammed"}}'));
    const image = await rig.upload(driveAt(40), { save });
    expectStop(rig, 0);
    // Its node was the old tree's, so no line of the new one is blamed.
    expect([await faultOf(rig), (await rig.status()).image]).toEqual(["jammed", image]);
    expect(rig.drive().wheels).toEqual([40, 40]);
  });

  test("has no fault after load() while it ran", async () => {
    const rig = newRig().drive();
    rig.type("\x10load()\n").run(1000);
    expect(await rig.status()).toMatchObject({ state: State.Stopped, fault: undefined });
  });

  test("is not started by a button that is down at boot", () => {
    const rig = newRig();
    rig.board.setInput(rig.pins.button, false);
    rig.powerCycle().board.setInput(rig.pins.button, undefined);
    expectStill(rig, 500);
    expect(rig.drive().wheels).toEqual([70, 70]);
  });

  test("is not started by a request to start in the stopped mode", () => {
    const rig = newRig();
    const frame = [9, Op.Start, 0, btoa(`${RunMode.Stopped}`)];
    rig.type(`\x10$E(${checksum(frame.join())},${JSON.stringify(frame)})\n`);
    expectStill(rig, 500);
    expect(rig.board.read()).toContain("[0,null]");
  });
}

/** For a robot whose config has `startAfterMs: START_AFTER_MS`. */
export function delayedStartSuite(newRig: () => Rig): void {
  test("starts after the delay, on a clean power-up", async () => {
    const rig = newRig();
    expect(await rig.talk(reportStatus)).toMatch(/State +counting down to a start/);
    rig.board.runUntil(() => !rig.motorsLow, START_AFTER_MS, 10);
    expect(rig.board.ms).toBeGreaterThanOrEqual(START_AFTER_MS);
  });

  test("stays stopped after losing power while it ran, and starts the time after", () => {
    const rig = newRig();
    expect(rig.board.run(START_AFTER_MS) && rig.wheels).toEqual([70, 70]);
    expectStill(rig.powerCycle());
    expect(rig.powerCycle().board.run(START_AFTER_MS) && rig.wheels).toEqual([70, 70]);
  });

  test.each([
    ["while it ran", (rig: Rig) => rig.talk((client) => client.start())],
    ["even if it was stopped before", (rig: Rig) => rig.talk((client) => client.stop())],
  ])("stays stopped after the watchdog, %s", async (_, before) => {
    const rig = newRig();
    await before(rig);
    await rig.talk((client) => client.run("clearInterval()"));
    rig.board.run(rig.kind.watchdogMs + TICK_MS);
    expectStill(rig.boot());
    expect(rig.board.watchdogResets).toBe(1);
  });

  test.each([
    ["the button", (rig: Rig) => rig.press()],
    ["a stop", (rig: Rig) => rig.talk((client) => client.stop())],
    ["an upload", (rig: Rig) => rig.upload(driveAt(40))],
    ["a flash", (rig: Rig) => rig.flash()],
  ])("does not start after %s during the delay, until the next power-up", async (_, interfere) => {
    const rig = newRig();
    await interfere(rig);
    expectStill(rig);
    expect(await rig.status()).toMatchObject({ state: State.Stopped, fault: undefined });
    expect(rig.powerCycle().board.run(START_AFTER_MS) && rig.motorsLow).toBe(false);
  });

  test("stays stopped, and keeps the fault, when a timer throws during the delay", async () => {
    const rig = newRig();
    await rig.talk((client) => client.run('setTimeout(function(){throw Error("no gyro")},100)'));
    expectStill(rig);
    expect(await faultOf(rig)).toBe("Error: no gyro");
  });

  test.each(["load()", "reset() load()", "E.reboot()"])(
    "stays stopped after a stop and then %s",
    async (commands) => {
      const rig = newRig();
      await rig.talk((client) => client.stop());
      for (const command of commands.split(" ")) rig.type(`\x10${command}\n`).run(300);
      rig.hangUp();
      expectStill(rig.boot());
      expect(await rig.status()).toMatchObject({ state: State.Stopped, fault: undefined });
    },
  );

  test("has stopped the wheels when it notes in flash that it is restarting", async () => {
    const rig = newRig();
    await rig.talk((client) => client.start());
    expect(rig.board.run(100) && rig.wheels).toEqual([70, 70]);
    const wheels = atEachFlashWrite(rig, () => rig.wheels.join());
    rig.type("\x10load()\n").run(500);
    expect(new Set(wheels)).toEqual(new Set(["0,0"]));
  });

  test("keeps the wheels still for a start without motors just before the delay ends", async () => {
    const timed = newRig();
    timed.board.runUntil(() => !timed.motorsLow, START_AFTER_MS);
    const frame = [9, Op.Start, 0, btoa(`${RunMode.WheelsStill}`)];
    const line = `\x10$E(${checksum(frame.join())},${JSON.stringify(frame)})\n`;
    let heededInTime = 0;
    // The request arrives at times from well before the end until after it.
    for (let earlyMs = 105; earlyMs >= 0; earlyMs -= earlyMs > 25 ? 20 : 10) {
      const rig = newRig();
      rig.hangUp().run(timed.board.ms - 500 - rig.board.ms);
      rig.type("").run(timed.board.ms - earlyMs - rig.board.ms);
      rig.type(line).runUntil(() => rig.board.read().includes("@"));
      heededInTime += Number(rig.board.ms < timed.board.ms);
      expectStill(rig, 200);
    }
    expect(heededInTime).toBeGreaterThan(0);
  });
}
