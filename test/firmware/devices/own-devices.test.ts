import { beforeAll, expect, test } from "vitest";
import { examine } from "../../../src/link/doctor.js";
import { reportStatus } from "../../../src/link/status.js";
import { buildFirmware } from "../../../src/node/build/firmware.js";
import { loadProject } from "../../../src/node/project.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import { attachI2c } from "../../support/boards/i2c.js";
import { Rig, testRobotFolder } from "../../support/rig.js";

const countOf = (lux: number) => [(lux * 1.2) >> 8, (lux * 1.2) & 255];

describeOnEach([RP2040, onBattery(PICO), MICROBIT], "a project's own devices", (kind) => {
  const { trigger: scl, echo: sda, hooter: coil, bumper: jam, lamp } = kind.pins;
  const folder = testRobotFolder(kind, "own-devices");
  let project, firmware, flash;

  function wired() {
    const light = { written: [], answer: countOf(100) };
    const glare = { written: [], answer: countOf(5000) };
    const targets = new Map([
      [0x23, light],
      [0x5c, glare],
    ]);
    const rig = new Rig(kind, project, firmware, flash);
    rig.sonar.connected = false;
    attachI2c(rig.board, scl, sda, targets);
    return { rig: rig.boot(), light, glare, targets };
  }

  const statusOf = (rig: Rig) => rig.talk((client) => reportStatus(client, project));

  beforeAll(async () => {
    project = await loadProject({ from: folder });
    firmware = await buildFirmware(project);
    flash = (await wired().rig.flash()).board.saveFlash();
  });

  test("share a bus, and take the robot to the light", async () => {
    const { rig, light, glare } = wired();
    expect([light.written, glare.written]).toEqual([[0x13], [0x13]]);
    rig.press().board.run(200);
    expect([rig.wheels, rig.board.level(coil)]).toEqual([[50, 50], false]);
    light.answer = countOf(500);
    rig.board.run(200);
    expect([rig.motorsLow, rig.board.level(coil)]).toEqual([true, true]);
    expect(await statusOf(rig)).toMatch(/light +500 lx\nglare +5000 lx\nhand\.grabs +1/);
    rig.press();
    expect(rig.board.level(coil)).toBe(false);
  });

  test("hold the motors while one is unplugged, and `status` and `doctor` name it", async () => {
    const { rig, glare, targets } = wired();
    rig.press().board.run(200);
    targets.delete(0x5c);
    expect(rig.board.runUntil(() => rig.motorsLow, 350)).toBeGreaterThan(100);
    expect(await statusOf(rig)).toMatch(/a dead sensor holds the motors.*glare +dead: no answer/s);
    targets.set(0x5c, glare);
    rig.board.run(200);
    expect(rig.wheels).toEqual([50, 50]);

    targets.delete(0x5c);
    const talk = { say() {}, ask: async () => undefined };
    expect((await rig.talk((client) => examine(client, project, talk))).problems).toEqual([
      "Light sensor glare does not answer. Check its 3.3 V, and that ADDR matches its `address`.",
    ]);
  });

  test("stop the robot when `sense` throws on every tick, and do not reset the board", async () => {
    const { rig, light } = wired();
    await rig.upload(
      "tree main = ReactiveSequence { hand.closed = light > 400\n Drive (left <- 50, right <- 50) }",
    );
    rig.press().board.run(200);
    expect(rig.wheels).toEqual([50, 50]);
    for (const lux of [500, 100, 500, 100, 500]) {
      light.answer = countOf(lux);
      rig.board.run(200);
    }
    expect(rig.board.measureDuty(rig.motorPins, 3000)).toEqual([0, 0, 0, 0]);
    expect(rig.board.watchdogResets).toBe(0);
    expect((await rig.status()).fault).toMatchObject({ message: "Error: the claw is worn out" });
  });

  test("lose no stop when an output throws, and leave the other outputs safe", async () => {
    const { rig } = wired();
    rig.press().board.run(200);
    expect([rig.wheels, rig.board.level(lamp)]).toEqual([[50, 50], true]);
    rig.board.setInput(jam, false);
    rig.press();
    expect([rig.motorsLow, rig.board.level(lamp)]).toEqual([true, false]);
    expect(rig.board.measureDuty(rig.motorPins, 500)).toEqual([0, 0, 0, 0]);
    expect(await rig.status()).toMatchObject({
      mode: 0,
      fault: { message: "Error: the claw is jammed" },
    });
  });
});
