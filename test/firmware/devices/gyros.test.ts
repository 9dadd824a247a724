import { describe, expect, test } from "vitest";
import { describeOnEach, RP2040 } from "../../support/board-kinds.js";
import {
  busPinsOn,
  i2cBenches,
  KINDS_OF_BUS,
  ON_TIME_MS,
  usesOwnBus,
} from "../../support/i2c-chips/bench.js";
import { Lsm6dso, Mpu6050 } from "../../support/i2c-chips/gyros.js";

const DRIVE = "Drive (left <- 50, right <- 50)";
const GYROS = { mpu6050: Mpu6050, lsm6dso: Lsm6dso };
/** For it to wake, and to have its bias measured. */
const READY_MS = 1300;

describeOnEach(KINDS_OF_BUS, "a gyro", (kind) => {
  for (const type of ["mpu6050", "lsm6dso"] as const) {
    describe(type, () => {
      const devices = { gyro: { type, ...busPinsOn(kind) } };
      const benchWith = i2cBenches(kind, { devices }, DRIVE);
      const switchedOn = () => benchWith((board) => new GYROS[type](board).powerUp());

      test("follows turns, holds the motors while it is away, and comes back with no jump", async () => {
        const bench = switchedOn();
        const { rig, board, chip, bus, read, report, unplug, plugIn } = bench;
        const degrees = async () => (await read("gyro.fine")) / 1000;
        rig.boot().board.run(READY_MS);
        rig.drive();
        bench.expectCpuAsEstimated();
        board.run(chip.turn(90, 200));
        expect(Math.abs((await degrees()) - 90)).toBeLessThan(0.3);
        expect(await report()).toMatch(/gyro +90 deg\ngyro\.rate +0 deg\/s/);
        board.run(chip.turn(-450, 700));
        const before = await degrees();
        expect(Math.abs(before + 360)).toBeLessThan(1);
        if (usesOwnBus(kind)) {
          expect(bus.shortest.low).toBeGreaterThan(0.0047);
          expect(bus.shortest.high).toBeGreaterThan(0.004);
        }

        unplug();
        expect(board.runUntil(() => rig.motorsLow, 200)).toBeGreaterThan(50);
        expect(await report()).toMatch(/a dead sensor holds the motors.*gyro +dead: no answer/s);
        board.run(chip.turn(30, 200));
        chip.powerUp();
        plugIn();
        board.runUntil(() => !rig.motorsLow, 400);
        expect(Math.abs((await degrees()) - before)).toBeLessThan(0.2);

        // A loss of power that no tick sees.
        chip.powerUp();
        board.run(400).run(chip.turn(45, 200));
        expect(Math.abs((await degrees()) - before - 45)).toBeLessThan(0.5);
        expect(await rig.status()).toMatchObject({ fault: undefined, held: false });
      });

      if (type === "lsm6dso") return;

      test("that is missing or stuck from power-up is named, and makes no tick late", async () => {
        const { rig, board, bus, report, diagnose, longestGap, unplug, plugIn } = switchedOn();
        unplug();
        bus.short("scl");
        rig.boot().press();
        const gap = longestGap(() => {
          for (const line of ["scl", "sda"] as const) {
            bus.short(line);
            expect(board.measureDuty(rig.motorPins, 100)).toEqual([0, 0, 0, 0]);
            bus.short(line, false);
            board.run(100);
          }
        });
        expect(gap).toBeLessThan(ON_TIME_MS);
        expect(await report()).toMatch(/holds the motors.*gyro +dead: it has never answered/s);
        expect(await diagnose()).toEqual([
          expect.stringMatching(/^Gyro does not answer\..* AD0 pin is low .* 0x68\.$/),
        ]);
        plugIn();
        rig.press().board.runUntil(() => !rig.motorsLow, READY_MS);
        expect(board.watchdogResets).toBe(0);
      });

      test("takes no bias from being handled at power-up, nor from a slow turn", async () => {
        const { rig, board, chip, read } = switchedOn();
        chip.rateAt = (ms) => 8 * Math.sin(ms / 700);
        rig.boot().press();
        expect(board.measureDuty(rig.motorPins, 1500)).toEqual([0, 0, 0, 0]);
        chip.rateAt = () => 0;
        board.runUntil(() => !rig.motorsLow, 2 * READY_MS);
        rig.press();
        board.run(chip.turn(1.25, 0.5, 1));
        expect(Math.abs((await read("gyro.fine")) - 1250)).toBeLessThan(150);
      });

      test("frees a chip that a reset of the board cut off in mid byte", () => {
        const { rig, board, bus } = switchedOn();
        rig.boot();
        board.runUntil(() => bus.isHeldByChip, 100, 0.005);
        rig.powerCycle().press();
        expect(board.runUntil(() => !rig.motorsLow, READY_MS)).toBeLessThan(READY_MS);
      });

      if (!usesOwnBus(kind)) return;

      test("loses no tick and no degree to a fault at any bit of a reading", async () => {
        const { rig, board, bus, read, longestGap, unplug, plugIn } = switchedOn();
        rig.boot().board.run(READY_MS);
        rig.drive();
        const faults = [
          (isOn: boolean) => bus.short("scl", isOn),
          (isOn: boolean) => bus.short("sda", isOn),
          (isOn: boolean) => (isOn ? unplug() : plugIn()),
        ];
        for (const fault of faults) {
          for (const atClock of [3, 14, 29, 31, 34, 40]) {
            let clocks = 0;
            bus.onClock = () => ++clocks === atClock && board.after(0, () => fault(true));
            expect(longestGap(() => board.run(45))).toBeLessThan(ON_TIME_MS);
            bus.onClock = undefined;
            fault(false);
            board.run(50);
          }
        }
        expect(Math.abs(await read("gyro.fine"))).toBeLessThan(200);
        expect(await rig.status()).toMatchObject({ lapses: 0, fault: undefined });
        expect(rig.wheels).toEqual([50, 50]);
      });
    });
  }
});

describeOnEach([RP2040], "an optional gyro, upside down at its other address", (kind) => {
  const gyro = { address: 0x6a, upsideDown: true, optional: true, fullTurn: 369 } as const;
  const devices = { gyro: { type: "lsm6dso", ...gyro, ...busPinsOn(kind) } } as const;
  const benchWith = i2cBenches(kind, { devices }, DRIVE);

  test("lets the wheels turn, and takes no steady arc for its bias", async () => {
    const { rig, board, chip, read, report } = benchWith((board) =>
      Object.assign(new Lsm6dso(board).powerUp(), { address: 0x6a, rateAt: () => 3 }),
    );
    rig.boot().drive().board.run(READY_MS);
    expect(await report()).toMatch(/State +running\n.*gyro +dead: it has never answered/s);
    chip.rateAt = () => 0;
    rig.press().board.run(READY_MS);
    board.run(chip.turn(-369, 500));
    expect(await read("gyro")).toBe(360);
  });
});
