import { describe, expect, test } from "vitest";
import { examine } from "../../../src/link/doctor.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import { configuredRig } from "../../support/configured-rig.js";
import { busPinsOn, i2cBenches } from "../../support/i2c-chips/bench.js";
import { MaqueenChip } from "../../support/i2c-chips/maqueen.js";

/** D0 is where a Maqueen has its buzzer. */
const PINS = { rp2040: "D16", pico: "B8", microbit2: "D0" };
const microbit = { ...MICROBIT, pins: { ...MICROBIT.pins, button: "D7" } };

/** Among them are the motors' and the servos' own frequencies. */
const TUNE = [1000, 0, 50, 4999, 0, 1000, 262];
const NOTE_MS = 200;
const notes = TUNE.map(
  (hz, place) =>
    `horn = ${hz}\nDrive (left <- ${place % 2 ? -30 : 30}, right <- 70, ms <- ${NOTE_MS})`,
);
const TREE = `tree main = Sequence {\n${notes.join("\n")}\n}`;

describeOnEach([RP2040, onBattery(PICO), onBattery(microbit)], "a buzzer", (kind) => {
  const pin = PINS[kind.id];

  describe.each(["thumb", "js"] as const)("beside drivers for %s", (emitter) => {
    test("plays each pitch, leaves the wheels alone, and is silent after a stop", async () => {
      const rig = await configuredRig(kind, {
        emitter,
        devices: { horn: { type: "buzzer", pin } },
      });
      const { board, pins } = await rig.flash(TREE);
      expect(board.measureDuty([pin], 20)).toEqual([0]);
      rig.press(50).board.runUntil(() => !rig.motorsLow);
      const wheelHz = board.frequency(pins.rightIn1);
      expect(wheelHz).toBeGreaterThan(900);

      TUNE.forEach((hz, place) => {
        const left = place % 2 ? -30 : 30;
        board.runUntil(() => rig.wheels[0] === left);
        board.run(40);
        let rises = 0;
        const stopCounting = board.onEdge(pin, (high) => (rises += Number(high)));
        const [share] = board.measureDuty([pin], 100);
        stopCounting();
        expect(Math.abs(rises - hz / 10), `${hz} Hz`).toBeLessThanOrEqual(1 + hz / 1000);
        expect(share).toBeCloseTo(hz ? 0.5 : 0, 1);
        expect(rig.wheels).toEqual([left, 70]);
        const turning = [left > 0 ? pins.leftIn1 : pins.leftIn2, pins.rightIn1];
        expect(turning.map((each) => board.frequency(each))).toEqual([wheelHz, wheelHz]);
      });

      rig.press().board.run(kind.stopMs);
      expect(board.measureDuty([pin], 20)).toEqual([0]);
      expect(board.isOutput(pin)).toBe(true);
    });
  });

  test("is sounded by `doctor`, which says what to check if nobody heard it", async () => {
    const rig = await configuredRig(kind, { devices: { horn: { type: "buzzer", pin } } });
    const { board } = await rig.flash(TREE);
    let edges = 0;
    board.onEdge(pin, () => edges++);
    const talk = { say() {}, ask: async () => "n" };
    const { problems } = await rig.talk((client) => examine(client, rig.project, talk));
    expect(problems).toEqual([expect.stringContaining(`Check its ground, and its wire to ${pin}`)]);
    expect(edges / 2 / 880).toBeCloseTo(0.8, 1);
    expect(board.measureDuty([pin], 20)).toEqual([0]);
  });
});

const BRITTLE = `
  import { condition } from "espalier";
  declare const global: { isBroken?: boolean };
  export const Whole = condition({
    test() {
      if (global.isBroken) throw Error("oops");
      return true;
    },
  });`;

describeOnEach([onBattery(microbit)], "a Maqueen's buzzer", (kind) => {
  const pin = PINS.microbit2;
  const motor = { driver: "maqueen", ...busPinsOn(kind) } as const;
  const config = {
    motors: { left: motor, right: motor },
    devices: { horn: { type: "buzzer", pin } },
  } as const;
  const nodes = "Whole\n horn = 523\n Drive (left <- 50, right <- 80)";
  const benchWith = i2cBenches(kind, config, nodes, BRITTLE);

  test("sounds while the wheels turn, and is silenced by a fault", () => {
    const { rig, board, chip } = benchWith(() => new MaqueenChip());
    rig.boot().press().board.run(100);
    expect(board.frequency(pin)).toBeCloseTo(523, 0);
    expect([board.duty(pin).toFixed(2), ...chip.wheels]).toEqual(["0.50", 50, 80]);
    rig.type("isBroken=1\n").run(200);
    expect([...board.measureDuty([pin], 20), ...chip.duties]).toEqual([0, 0, 0]);
  });
});
