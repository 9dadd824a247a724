import { expect, test } from "vitest";
import { describeOnEach } from "../../support/board-kinds.js";
import { busPinsOn, i2cBenches, KINDS_OF_BUS, ON_TIME_MS } from "../../support/i2c-chips/bench.js";
import { Vl53l0x } from "../../support/i2c-chips/vl53l0x.js";

const TREE = "front > 200\n Drive (left <- 50, right <- 50)";
const SET_UP_MS = 1800;

describeOnEach(KINDS_OF_BUS, "a VL53L0X", (kind) => {
  const devices = { front: { type: "vl53l0x", ...busPinsOn(kind) } } as const;
  const benchWith = i2cBenches(kind, { devices }, TREE);
  const switchedOn = () => benchWith((board) => new Vl53l0x(board).powerUp());

  test("is read like a sonar, and is set up again after a loss of power", async () => {
    const { rig, board, chip, read, report, unplug, plugIn, expectCpuAsEstimated } = switchedOn();
    rig.boot().board.run(SET_UP_MS);
    expect([chip.starts, chip.complaints]).toEqual([1, []]);
    rig.drive();
    expectCpuAsEstimated();
    expect(await read("front")).toBe(500);
    chip.mm = 150;
    board.runUntil(() => rig.motorsLow, 100);
    chip.mm = 3000;
    board.runUntil(() => !rig.motorsLow, 200);
    expect(await report()).toMatch(/front +nothing in range/);

    unplug();
    expect(board.runUntil(() => rig.motorsLow, 300)).toBeGreaterThan(100);
    expect(await report()).toMatch(/a dead sensor holds the motors.*front +dead: no answer/s);
    chip.powerUp().mm = 777;
    plugIn();
    board.runUntil(() => !rig.motorsLow, 400 + SET_UP_MS);
    expect([await read("front"), chip.starts, chip.complaints]).toEqual([777, 2, []]);

    // The chip says that its laser has failed.
    chip.verdict = 2;
    board.runUntil(() => rig.motorsLow, 350);
    expect(await rig.status()).toMatchObject({ fault: undefined });
  });

  test("that is missing or stuck is named, and one that is half set up starts afresh", async () => {
    const bench = switchedOn();
    const { rig, board, chip, bus, diagnose, longestGap, unplug, plugIn } = bench;
    unplug();
    bus.short("sda");
    rig.boot();
    bus.short("sda", false);
    bench.shortBetweenTicks("scl");
    expect(await diagnose()).toEqual([
      expect.stringMatching(/^Laser front does not answer.*XSHUT/),
    ]);
    bus.short("scl", false);
    plugIn();
    rig.press().board.run(400);
    chip.powerUp();
    const gap = longestGap(() => board.runUntil(() => !rig.motorsLow, 400 + 2 * SET_UP_MS));
    expect(gap).toBeLessThan(ON_TIME_MS);
    expect([chip.starts, chip.complaints]).toEqual([1, []]);
    expect(await rig.status()).toMatchObject({ fault: undefined });
  });
});
