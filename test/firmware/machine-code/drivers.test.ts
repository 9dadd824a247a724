import { describe, expect, test } from "vitest";
import { readSensors } from "../../../src/link/status.js";
import type { Config } from "../../../src/robot/config.js";
import { Drivers } from "../../../src/runtime/abi.js";
import { describeOnEach, MICROBIT, onBattery, PICO, RP2040 } from "../../support/board-kinds.js";
import type { EmulatedBoard } from "../../support/boards/index.js";
import { configuredRig } from "../../support/configured-rig.js";
import type { Rig } from "../../support/rig.js";
import { set } from "../../support/suites/uploading-suite.js";

// One suite for the drivers in machine code and those in JavaScript, with the same expectations.

/** Pins that can do each job at once. No servo shares a timer with other PWM. */
// prettier-ignore
const PINS = {
  rp2040: {
    pwm: ["D2", "D3", "D4", "D5"], servo: ["D16", "D19"], analog: ["D26", "D28"],
    plain: ["D8", "D9", "D20", "D21"], sonar: ["D10", "D11", "D12", "D13"],
  },
  pico: {
    pwm: ["A6", "A7", "B13", "B10"], servo: ["B8", "B9"], analog: ["A0", "B1"],
    plain: ["B3", "B5", "A4", "A8"], sonar: ["B4", "B14", "A10", "B15"],
  },
  microbit2: {
    pwm: ["D12", "D13", "D14", "D15"], servo: ["D19", "D4"], analog: ["D1", "D2"],
    plain: ["D3", "D7", "D1", "D2"], sonar: ["D3", "D1", "D7", "D2"],
  },
};

type RealRig = Rig<EmulatedBoard>;

/** The share of the time that each pin is high, in percent, from its edges. */
function expectDuties({ board }: RealRig, pins: string[], wanted: number[], within = 0.6): void {
  const duties = board.run(60).measureDuty(pins, 100);
  const seen = duties.map((duty, i) =>
    Math.abs(100 * duty - wanted[i]) <= within ? wanted[i] : 100 * duty,
  );
  expect(seen).toEqual(wanted);
}

/** It moves the wheels first, so that a rest is one that the tree asks for. */
const driving = (left: number, right: number) => `tree main = Sequence {
  Drive (left <- 9, right <- -9, ms <- 20)
  Drive (left <- ${left}, right <- ${right})
}`;

async function expectDrives(rig: RealRig, pins: string[], cases: number[][][], within?: number) {
  for (const [[left, right], duties] of cases) {
    await rig.upload(driving(left, right), { save: false });
    expectDuties(rig, pins, duties, within);
  }
}

async function expectAllLowOnStop(rig: RealRig, pins: string[]): Promise<void> {
  rig.press();
  const low = pins.map(() => 0);
  expectDuties(rig, pins, low, 0);
  expect(pins.filter((pin) => !rig.board.isOutput(pin))).toEqual([]);
}

const readings = (rig: RealRig) =>
  rig.talk(async (client) => {
    const sensors = readSensors((await client.info()).parts, await client.status());
    return sensors.map(({ text }) => text);
  });

describeOnEach([RP2040, onBattery(PICO), onBattery(MICROBIT)], "the drivers", (kind) => {
  const { pwm, servo, analog, plain, sonar } = PINS[kind.id];
  const twoInput = {
    left: { driver: "two-input", in1: pwm[0], in2: pwm[1] },
    right: { driver: "two-input", in1: pwm[2], in2: pwm[3] },
  } as const;

  describe.each([
    ["machine code", "thumb", Drivers.MachineCode],
    ["JavaScript", "js", undefined],
  ] as const)("in %s", (_, emitter, drivers) => {
    async function started(config: Partial<Config>, tree = driving(0, 0)): Promise<RealRig> {
      const rig = await configuredRig(kind, { emitter, motors: twoInput, ...config });
      rig.sonar.connected = false;
      await rig.flash(tree);
      expect(await rig.status()).toMatchObject({ drivers });
      expect(rig.firmware.inJavaScript.length > 0).toBe(emitter === "js");
      return rig.press();
    }

    test("drive two-input motors, with invert, least duty, trim and brake", async () => {
      const left = { ...twoInput.left, minDuty: 34, idle: "brake" } as const;
      const right = { ...twoInput.right, invert: true, trim: -20 };
      const rig = await started({ motors: { left, right } });
      // prettier-ignore
      await expectDrives(rig, pwm, [
        [[1, 50], [34, 0, 0, 40]],
        [[-100, -100], [0, 100, 80, 0]],
        [[0, 0], [100, 100, 0, 0]],
        [[50, 1], [66.7, 0, 0, 0.8]],
      ]);
      await set(rig, { trimLeft: 20, trimRight: 50 });
      await expectDrives(rig, pwm, [
        [
          [50, -90],
          [73.3, 0, 100, 0],
        ],
      ]);
      await expectAllLowOnStop(rig, pwm);
    });

    test("take back, at a stop, a motor's pin that something else has set", async () => {
      const rig = await started({}, driving(50, 50));
      await rig.talk((client) => client.run(`digitalWrite(${pwm[1]},1)`));
      await expectAllLowOnStop(rig, pwm);
      expectDuties(rig.press(), pwm, [50, 0, 50, 0]);
    });

    test("drive a three-pin and a direction motor", async () => {
      const pins = [plain[0], plain[1], pwm[0], plain[2], pwm[2]];
      const rig = await started({
        motors: {
          left: { driver: "three-pin", in1: pins[0], in2: pins[1], pwm: pins[2], idle: "brake" },
          right: { driver: "direction-pwm", direction: pins[3], pwm: pins[4], invert: true },
        },
      });
      // prettier-ignore
      await expectDrives(rig, pins, [
        [[30, 50], [100, 0, 30, 100, 50]],
        [[-100, -100], [0, 100, 100, 0, 100]],
        [[0, 0], [100, 100, 100, 0, 0]],
      ]);
      await expectAllLowOnStop(rig, pins);
    });

    test("drive servo wheels, whose trim moves the centre", async () => {
      const rig = await started({
        motors: {
          left: { driver: "servo", pin: servo[0], invert: true, idle: "brake", trim: 8 },
          right: { driver: "servo", pin: servo[1] },
        },
      });
      // prettier-ignore
      await expectDrives(rig, servo, [
        [[92, 100], [5, 10]],
        [[-48, -40], [8.5, 6.5]],
        [[0, 0], [7.3, 0]],
      ], 0.05);
      await expectAllLowOnStop(rig, servo);
    });

    test("carry inputs to the tree, and its values to outputs", async () => {
      const tree = `tree main = Forever { Sequence {
        lamp = bumper\n fan = level / 100 + 1\n arm = 2 * falling
      } }`;
      const config = {
        motors: {
          ...twoInput,
          right: { driver: "direction-pwm", direction: pwm[2], pwm: pwm[3] },
        },
        inputs: {
          bumper: { type: "digital", pin: plain[1], pull: "up", invert: true },
          level: { type: "analog", pin: analog[0], min: -100, max: 9900 },
          falling: { type: "analog", pin: analog[1], min: 90, max: 0 },
        },
        outputs: {
          lamp: { type: "digital", pin: plain[0], invert: true },
          fan: { type: "pwm", pin: kind.id === "microbit2" ? servo[1] : sonar[1], safe: 10 },
          arm: { type: "servo", pin: servo[0], safe: 0 },
        },
      } as const;
      const rig = await started(config, tree);
      const outputs = Object.values(config.outputs).map(({ pin }) => pin);
      for (const [isDown, level, falling, duties] of [
        [true, 0.505, 0, [0, 50, 12]],
        [false, 0.005, 0.5, [100, 1, 7.5]],
        [true, 0.995, 1, [0, 99, 3]],
      ] as const) {
        rig.board.setInput(plain[1], isDown ? false : undefined);
        rig.board.setAnalog(analog[0], level).setAnalog(analog[1], falling);
        expectDuties(rig, outputs, [...duties], 0.2);
      }
      rig.press();
      expectDuties(rig, outputs, [100, 10, 3], 0.2);
    });

    test("ping two sonars in turn, and read each to within a hundredth and 6 mm", async () => {
      const rig = await started({
        pingGapMs: 50,
        sonars: {
          a: { trigger: sonar[0], echo: sonar[1], echoVolts: 3.3 },
          b: { trigger: sonar[2], echo: sonar[3], echoVolts: 3.3, maxMm: 2000 },
        },
      });
      const { board } = rig;
      const [a, b] = [0, 2].map((at) => board.attachSonar(sonar[at], sonar[at + 1]));
      for (const [mm, wanted] of [
        [30, [30, 30]],
        [1234, [1234, 1234]],
        [3900, [3900, 2000]],
        [Infinity, [4000, 2000]],
      ] as const) {
        a.mm = b.mm = mm;
        board.run(400);
        const texts = await readings(rig);
        expect(texts.join()).not.toContain("dead");
        const errors = texts.map(
          (text, i) => Math.abs((parseInt(text) || [4000, 2000][i]) - wanted[i]) - wanted[i] / 100,
        );
        expect(Math.max(...errors), `${mm} mm`).toBeLessThanOrEqual(6);
      }
      board.run(2000);
      const [last, before] = [a.pings.at(-1)!, a.pings.at(-11)!];
      expect(Math.abs(last - before - 1000)).toBeLessThan(15);
      expect(Math.abs(Math.abs(last - b.pings.at(-1)!) - 50)).toBeLessThan(5);
    });
  });
});
