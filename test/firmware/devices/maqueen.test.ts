import { expect, test } from "vitest";
import { stopForCertain } from "../../../src/link/stop.js";
import { call, code } from "../../../src/link/scripts/call.js";
import { turnWheels } from "../../../src/link/scripts/minified.js";
import { Event } from "../../../src/runtime/protocol.js";
import { describeOnEach, MICROBIT, onBattery } from "../../support/board-kinds.js";
import { busPinsOn, i2cBenches, KINDS_OF_BUS, usesOwnBus } from "../../support/i2c-chips/bench.js";
import { Mpu6050 } from "../../support/i2c-chips/gyros.js";
import { MaqueenChip } from "../../support/i2c-chips/maqueen.js";

const LEAVES = `
  import { condition } from "espalier";
  declare const global: { mishap?: string };
  export const Sound = condition({
    test() {
      if (global.mishap === "throw") throw Error("oops");
      while (global.mishap === "hang") global.mishap = "hang";
      return true;
    },
  });`;
const TREE = "Sound\n Drive (left <- 50, right <- 80)";
/** With the left wheel's least duty, and the right wheel's trim and inversion. */
const DRIVING = [60, -72];
const STILL = [0, 0];

describeOnEach(KINDS_OF_BUS, "the Maqueen's motors", (kind) => {
  const motor = { driver: "maqueen", ...busPinsOn(kind) } as const;
  const motors = {
    left: { ...motor, minDuty: 20 },
    right: { ...motor, invert: true, trim: -10 },
  };
  const benchWith = i2cBenches(kind, { motors }, TREE, LEAVES);

  function switchedOn(duties = STILL) {
    const bench = benchWith(() => Object.assign(new MaqueenChip(), { duties }));
    const { rig, board, chip } = bench;
    const isStill = () => chip.duties.every((duty) => duty === 0);
    function drive(): void {
      rig.press();
      board.runUntil(() => chip.duties.every(Boolean), 1000);
      expect(chip.wheels).toEqual(DRIVING);
    }
    return { ...bench, isStill, drive };
  }

  test("stop at boot, at the button, on a fault and at `reset()`, though writes are missed", async () => {
    const { rig, board, chip, isStill, drive } = switchedOn([200, 200]);
    rig.boot();
    expect(chip.duties).toEqual(STILL);

    drive();
    board.setInput(rig.pins.button, false).runUntil(isStill, kind.stopMs + 40);
    board.setInput(rig.pins.button, undefined).run(100);

    drive();
    chip.misses = Infinity;
    await rig.talk((client) => client.stop());
    chip.misses = 0;
    board.runUntil(isStill, 60);

    drive();
    rig.type('mishap="throw"\n').runUntil(isStill, 200);
    expect((await rig.status()).fault).toMatchObject({ message: "Error: oops" });

    rig.type("mishap=0\n").run(100);
    drive();
    rig.type("reset()\n").runUntil(isStill, 300);
    expect(chip.nonsense).toEqual([]);
  });

  test("stay still under --no-motors, and turn one at a time for `doctor`", async () => {
    const { rig, board, chip, expectCpuAsEstimated } = switchedOn();
    rig.boot();
    await rig.talk((client) => client.start({ motors: false }));
    board.run(200);
    expect((await rig.status()).ticks).toBeGreaterThan(5);
    expect(chip.history.flat().filter(Boolean)).toEqual([]);
    expectCpuAsEstimated();

    await rig.talk(async (client) => {
      await client.run(`handle(${Event.Test})`);
      await client.run(call(turnWheels, code("handle"), code("robot"), -100, 0, 400));
    });
    expect(chip.wheels).toEqual([-100, 0]);
    board.run(400);
    expect(chip.wheels).toEqual(STILL);
  });

  test("are held and named while their chip is away, and are not left driving", async () => {
    const bench = switchedOn();
    const { rig, board, chip, isStill, drive, report, diagnose, unplug, plugIn } = bench;
    rig.boot();
    drive();
    for (const line of ["scl", "sda"] as const) {
      bench.shortBetweenTicks(line);
      board.run(200);
      expect(await report()).toMatch(/holds the motors.*motors\.chip +dead: no answer/s);
      chip.history.length = 0;
      bench.shortBetweenTicks(line, false);
      board.run(150);
      // The hold comes first, and then the tree's command.
      expect(chip.history[0]).toContain(0);
      expect(chip.wheels).toEqual(DRIVING);
    }

    unplug();
    expect(await diagnose()).toEqual([
      expect.stringMatching(/^Motor driver motors\.chip does not answer\. Switch the Maqueen on/),
    ]);
    expect(chip.wheels).toEqual(DRIVING);
    await expect(rig.talk(stopForCertain)).rejects.toThrow(/chip does not answer/);
    plugIn();
    board.runUntil(isStill, 60);
    await rig.talk(stopForCertain);
    expect(await rig.status()).toMatchObject({ fault: undefined });
  });

  test("stop when a leaf hangs: by the lease, or else once the board has been reset", () => {
    const { rig, board, chip, isStill, drive } = switchedOn();
    rig.boot();
    drive();
    rig.type('mishap="hang"\n').run(50);
    if (usesOwnBus(kind)) {
      chip.misses = 6;
      board.runUntil(isStill, 160);
    } else board.runUntil(isStill, kind.watchdogMs + kind.bootMs);
    expect(board.watchdogResets).toBe(usesOwnBus(kind) ? 0 : 1);
  });

  test("are stopped by the boot code and by `flash`, with no firmware to help", async () => {
    const { rig, board, chip } = switchedOn();
    rig.boot().type('require("Storage").erase("espalier.js")\n').run(300);
    board.powerCycle();
    chip.duties = [200, 200];
    rig.boot();
    expect(chip.duties).toEqual(STILL);

    chip.duties = [200, 200];
    const enough = new Error("The firmware is on its way");
    const flashing = rig.flash("tree main = Stop", rig.port(), () => {
      throw enough;
    });
    await expect(flashing).rejects.toBe(enough);
    expect(chip.duties).toEqual(STILL);
  });
});

describeOnEach([onBattery(MICROBIT)], "the Maqueen's motors, with a gyro on their bus", (kind) => {
  const motor = { driver: "maqueen" } as const;
  const devices = { gyro: { type: "mpu6050", ...busPinsOn(kind) } } as const;
  const config = { motors: { left: motor, right: motor }, devices };
  const benchWith = i2cBenches(kind, config, "Drive (left <- 50, right <- 50)");

  test("stop at a press that comes at any moment of a tick, and garble no message", async () => {
    const { rig, board, chip, chips, read } = benchWith(() => new MaqueenChip());
    const gyro = new Mpu6050(board).powerUp();
    chips.set(gyro.address, gyro);
    rig.boot().board.run(1000);
    for (let phaseMs = 0; phaseMs < 20; phaseMs++) {
      rig.press(50);
      const writes = chip.history.length;
      board.runUntil(() => chip.history.length > writes, 100, 0.25);
      expect(chip.wheels).toEqual([50, 50]);
      board.run(phaseMs).setInput(rig.pins.button, false).run(45);
      expect(chip.duties).toEqual(STILL);
      board.setInput(rig.pins.button, undefined).run(50);
    }
    expect(chip.nonsense).toEqual([]);
    expect(Math.abs(await read("gyro.fine"))).toBeLessThan(200);
  });
});
